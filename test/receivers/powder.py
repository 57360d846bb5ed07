"""pyFAI, Dioptas, fabio for FIT2D, and cfelpyutils for CrystFEL. See answer.py."""

import importlib.util
import json
import os
import sys
import tomllib

import fabio
import h5py
import numpy as np
import pyFAI
import pyFAI.geometry.fit2d
from answer import assemble, digest, panel_of, serve


def positions(geometry, shape, pixels):
    along, up, across = np.moveaxis(geometry.position_array(tuple(shape), corners=False, dtype=np.float64), -1, 0)
    return [[up[i, j], across[i, j], along[i, j]] for i, j in pixels]


def pyfai(export):
    files, shape = export["files"], export["shape"]
    integrator = pyFAI.load(files["geometry"])
    if integrator.detector.shape is None:
        integrator.detector.shape = tuple(shape)
    rows, columns = np.array(export["probes"]).T
    answer = {
        "version": pyFAI.version,
        "wavelength": integrator.wavelength,
        "positions": positions(integrator, shape, export["probes"]),
        "twoTheta": integrator.center_array(tuple(shape), "2th_rad")[rows, columns],
        "chi": integrator.center_array(tuple(shape), "chi_rad")[rows, columns],
    }
    images = {role: fabio.open(files[role]).data for role in ("mask", "dark", "flat") if role in files}
    answer |= {role: images[role][rows, columns] for role in ("dark", "flat") if role in images}
    if "mask" in images:
        answer["mask"] = digest(images["mask"])
    if "solidAngle" in files:
        answer["solidAngle"] = fabio.open(files["solidAngle"]).data[rows, columns]
        answer["ownSolidAngle"] = integrator.solidAngleArray(tuple(shape))[rows, columns]
        answer["builtInMask"] = digest(integrator.detector.mask)
    if "image" in export:
        result = integrator.integrate1d(fabio.open(export["image"]).data, 1, correctSolidAngle=False, **images)
        answer["mean"] = float(result.intensity[0])
    return answer


def dioptas_models():
    """The package's own __init__ builds the window, so only what the models take from it is set."""
    package = sys.modules["dioptas"] = importlib.util.module_from_spec(importlib.util.find_spec("dioptas"))
    paths = importlib.import_module("dioptas.paths")
    vars(package).update(vars(paths) | vars(package), __version__="0", _dioptrin_available=False)
    return importlib.import_module("dioptas.model")


def dioptas(export):
    """Each pixel of the image holds its own index, so Dioptas itself shows where it puts that pixel."""
    models = sys.modules.get("dioptas.model") or dioptas_models()
    files, shape = export["files"], tuple(export["shape"])
    image = models.ImgModel()
    calibration = models.CalibrationModel(image)
    image.load(export["indices"])
    calibration.load(files["geometry"])
    if "spline" in files:
        calibration.load_distortion(files["spline"])
    if export.get("integrate"):
        calibration.integrate_1d(num_points=10)
    place = np.argsort(image.img_data, axis=None).reshape(shape)
    pixels = [np.unravel_index(place[i, j], shape) for i, j in export["probes"]]
    geometry = calibration.pattern_geometry
    answer = {"positions": positions(geometry, shape, pixels), "poni1": geometry.poni1, "rot2": geometry.rot2}
    answer["wavelength"] = geometry.wavelength
    if "mask" in files:
        mask = models.MaskModel(shape)
        assert mask.load_mask(files["mask"])
        answer |= {"mask": digest(mask.get_mask().ravel()[place]), "ownMask": digest(mask.get_mask())}
    return answer


def fit2d(export):
    files, shape = export["files"], export["shape"]
    with open(files["geometry"], "rb") as file:
        values = tomllib.load(file)
    if "splineFile" in values:
        values["splineFile"] = os.path.join(os.path.dirname(files["geometry"]), values["splineFile"])
    geometry = pyFAI.load(pyFAI.geometry.fit2d.convert_from_Fit2d(values))
    rows = slice(None, None, -1 if export["settings"].get("flipRows") else 1)
    pixels = [(range(shape[0])[rows][i], j) for i, j in export["probes"]]
    answer = {"positions": positions(geometry, shape, pixels), "wavelength": geometry.wavelength}
    if "mask" in files:
        bad = fabio.open(files["mask"]).data
        answer |= {"mask": digest(bad[rows]), "ownMask": digest(bad)}
    return answer


def crystfel(export):
    from cfelpyutils.geometry import load_crystfel_geometry

    detector, beam, _ = load_crystfel_geometry(export["files"]["geometry"])
    panels = list(detector["panels"].values())
    boxes = [(p["orig_min_ss"], p["orig_min_fs"], p["h"], p["w"]) for p in panels]

    def position(row, column):
        index, ss, fs = panel_of(boxes, row, column)
        p = panels[index]
        corner = {"x": p["cnx"], "y": p["cny"], "z": (p["clen"] + p["coffset"]) * p["res"]}
        x, y, z = ((corner[a] + (fs + 0.5) * p["fs" + a] + (ss + 0.5) * p["ss" + a]) / p["res"] for a in "xyz")
        return [y, -x, z]

    def bad(p, top, left, height, width):
        with h5py.File(p["mask0_file"]) as file:
            bits = file[p["mask0_data"]][top : top + height, left : left + width]
        return (bits & p["mask0_goodbits"] != p["mask0_goodbits"]) | (bits & p["mask0_badbits"] != 0)

    keys = "cnx", "cny", "res", "fsx", "ssy", "data", "dim_structure"
    answer = {"positions": [position(*probe) for probe in export["probes"]], "boxes": boxes}
    answer |= {"wavelength": 1.2398419843320026e-6 / beam["photon_energy"], **{key: panels[0][key] for key in keys}}
    if panels[0]["mask0_file"]:
        answer["mask"] = assemble(export["shape"], boxes, [bad(p, *box) for p, box in zip(panels, boxes, strict=True)])
    return answer


def jungfrau(export):
    rows, columns = np.array(export["probes"]).T
    with h5py.File(export["files"]["pedestals"]) as file:
        planes = {name: file[name][()] for name in ("gains", "gainsRMS") if name in file}
        answer = {"mask": digest(file["/pixel_mask"][()]), "shape": planes["gains"].shape}
        answer["maskType"] = str(file["/pixel_mask"].dtype)
    at_probes = {name: values[:, rows, columns].T.astype(object) for name, values in planes.items()}
    return answer | {name: np.where(values != values, None, values) for name, values in at_probes.items()}


def worker(export):
    """Saves the given settings as pyFAI does, and integrates the image with that file."""
    from pyFAI.io.integration_config import WorkerConfig
    from pyFAI.worker import Worker

    with open(export["written"]) as file:
        config = WorkerConfig.from_dict(json.load(file))
    config.save(export["saved"])
    integrating = Worker()
    integrating.set_config(WorkerConfig.from_file(export["saved"]))
    integrating.output = "raw"
    result = integrating.process(fabio.open(export["image"]).data)
    return {"x": result.radial, "y": result.intensity}


def pattern(export):
    from xypattern import Pattern

    read = Pattern.from_file(export["file"])
    return {"x": read.x, "y": read.y}


serve({each.__name__: each for each in (pyfai, dioptas, fit2d, crystfel, jungfrau, worker, pattern)})
