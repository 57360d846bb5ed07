"""What pyFAI and NumPy make of geometry files. Takes a JSON file of [question, arguments], and answers each in turn.

Positions are up, across and along the beam, in metres.
"""

import gc
import json
import logging
import sys

import h5py
import numpy as np
import pyFAI.integrator.azimuthal
from pyFAI.detectors import ALL_DETECTORS, Detector, detector_factory
from pyFAI.goniometer import ExtendedTransformation, GeometryTransformation, Goniometer
from scipy.spatial.transform import Rotation

logging.disable(logging.WARNING)
# pyFAI collects garbage at every change of a geometry, which takes long with all of the modules to look through.
gc.freeze()


def probed(geometry, shape=None):
    """Pixels at the ends, at the first joints between chips, and at random."""
    random = np.random.default_rng(1)
    rows, columns = (
        np.concatenate(
            [np.clip([0, size, *range(79, 81), *range(255, 257)], 0, size - 1), random.integers(0, size, 20)]
        )
        for size in shape or geometry.detector.shape
    )
    along, up, across = geometry.calc_pos_zyx(None, rows.astype(float), columns.astype(float))
    return {
        "shape": [int(size) for size in shape or geometry.detector.shape],
        "pixel": min(geometry.detector.pixel1, geometry.detector.pixel2),
        "probes": np.stack([rows, columns], 1).tolist(),
        "positions": np.stack([up, across, along], 1).tolist(),
        "twoTheta": geometry.tth(rows.astype(float), columns.astype(float)).tolist(),
    }


def poni(path):
    return probed(pyFAI.load(path))


def goniometer(path, positions):
    loaded = Goniometer.sload(path)
    return [probed(loaded.get_ai(each if len(each) > 1 else each[0])) for each in positions]


def names():
    kinds = {kind.__name__: kind for kind in ALL_DETECTORS.values() if kind is not Detector}
    return {name: [alias for alias, each in ALL_DETECTORS.items() if each is kind] for name, kind in kinds.items()}


def save_detector(name, config, path):
    detector_factory(name, config).save(path)


def save_goniometer(path, detector, parameters, positions, formulas):
    kind = ExtendedTransformation if "wavelength_expr" in formulas else GeometryTransformation
    transformation = kind(param_names=list(parameters), pos_names=positions, **formulas)
    Goniometer(parameters, transformation, detector=detector, wavelength=1e-10).save(path)


def save_nxmx(path):
    """Two banks of two modules, in mixed units, on an arm that has an angle for each of three frames.

    Gives the corners of each module's first and last pixels, for the last frame.
    """

    def link(group, name, kind, values, units, vector, depends_on, offset=(0, 0, 0), **more):
        group[name] = values
        group[name].attrs.update(transformation_type=kind, units=units, vector=vector, depends_on=depends_on)
        group[name].attrs.update(offset=offset, offset_units="mm", **more)
        amount = np.ravel(values)[-1] * {"mm": 1e-3, "um": 1e-6, "m": 1, "deg": np.pi / 180, "rad": 1}[units]
        matrix = np.eye(4)
        matrix[:3, 3] = np.multiply(offset, 1e-3) + (np.multiply(vector, amount) if kind == "translation" else 0)
        if kind == "rotation":
            matrix[:3, :3] = Rotation.from_rotvec(np.multiply(vector, amount)).as_matrix()
        return matrix

    def group(parent, name, kind):
        made = parent.create_group(name)
        made.attrs["NX_class"] = np.bytes_(kind)
        return made

    corners = []
    with h5py.File(path, "w") as file:
        instrument = group(group(file, "entry", "NXentry"), "instrument", "NXinstrument")
        group(instrument, "beam", "NXbeam").create_dataset("incident_wavelength", data=0.12).attrs["units"] = "nm"
        detector = group(instrument, "detector", "NXdetector")
        axes = group(detector, "transformations", "NXtransformations")
        whole = link(axes, "roll", "rotation", 0.1, "rad", [0, 0, 1], ".")
        whole = whole @ link(axes, "two_theta", "rotation", [10, 20, 100], "deg", [-1, 0, 0], "roll")
        whole = whole @ link(axes, "rail", "translation", 120, "mm", [0, 0, 1], "./two_theta")
        for bank, side in enumerate([-1, 1]):
            name = f"bank_{bank}"
            turned = link(axes, name, "rotation", 15 * side, "deg", [0, 1, 0], "rail", (20 * side, 1, 0))
            for at in range(2):
                module = group(detector, f"module_{bank}_{at}", "NXdetector_module")
                module["data_origin"], module["data_size"] = [20 * at, 30 * bank], [20, 30]
                own = link(module, "module_offset", "translation", 5 * at, "mm", [0, -1, 0], f"{axes.name}/{name}")
                fast = link(module, "fast_pixel_direction", "translation", 75, "um", [-1, 0, 0], "module_offset")
                slow = link(module, "slow_pixel_direction", "translation", 1e-4, "m", [0, -1, 0], "module_offset")
                for row, column in [(0, 0), (19, 29)]:
                    local = np.append((row + 0.5) * slow[:3, 3] + (column + 0.5) * fast[:3, 3], 1)
                    x, y, z, _ = whole @ turned @ own @ local
                    corners.append([[20 * at + row, 30 * bank + column], [y, -x, z]])
    return {"shape": [40, 60], "pixel": 75e-6, "probes": [c[0] for c in corners], "positions": [c[1] for c in corners]}


def hexrd_two_theta(instrument, name, probes):
    """By HEXRD's definitions, for an instrument as its YAML reads."""
    panel, vector = instrument["detectors"][name], instrument["beam"]["vector"]
    pixels, transform = panel["pixels"], panel["transform"]
    rows, columns = np.transpose(probes) + 0.5
    x, y = (columns - pixels["columns"] / 2) * pixels["size"][1], (pixels["rows"] / 2 - rows) * pixels["size"][0]
    radius = panel.get("radius")
    local = [radius * np.sin(x / radius), y, radius * (1 - np.cos(x / radius))] if radius else [x, y, 0 * x]
    rays = Rotation.from_rotvec(transform["tilt"]).apply(np.transpose(local)) + transform["translation"]
    rays -= instrument["oscillation_stage"]["translation"]
    azimuth, polar = np.radians([vector["azimuth"], vector["polar_angle"]])
    beam = -np.array([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)])
    return np.arccos(rays @ beam / np.linalg.norm(rays, axis=1)).tolist()


QUESTIONS = [poni, goniometer, names, save_detector, save_goniometer, save_nxmx, hexrd_two_theta]

with open(sys.argv[1]) as asked:
    known = {question.__name__: question for question in QUESTIONS}
    json.dump([known[name](*arguments) for name, *arguments in json.load(asked)], sys.stdout)
