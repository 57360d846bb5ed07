"""Asks h5py, fabio and pyFAI about files: ask.py QUESTION ARGUMENT..."""

import gc
import hashlib
import json
import sys

import fabio
import h5py
import hdf5plugin  # noqa: F401 (registers the filters)
import numpy as np


def datasets(path):
    """What lies under /entry/data, flattened. What is not finite becomes text."""
    with h5py.File(path) as file:
        return {
            name: {
                "dtype": item.dtype.name,
                "shape": item.shape,
                "values": [value if np.isfinite(value) else str(value) for value in item[()].ravel().tolist()],
            }
            for name, item in file["/entry/data"].items()
        }


def digest(path, dataset=None):
    if dataset:
        with h5py.File(path) as file:
            array = file[dataset][()]
    else:
        array = fabio.open(path).data
    return {"dtype": array.dtype.name, "size": array.size, "sha256": hashlib.sha256(array.tobytes()).hexdigest()}


def mask(path):
    array = fabio.open(path).data
    return {"shape": array.shape, "values": np.unique(array).tolist(), "bad": np.flatnonzero(array).tolist()}


def geometries(requests):
    """For each [file, shape], pyFAI's parameters, and its angles at three corners."""
    import pyFAI.integrator.azimuthal

    # pyFAI collects garbage at every change of a geometry, which takes long with all of the modules to look through.
    gc.freeze()
    answers = []
    for path, (rows, columns) in json.loads(requests):
        geometry = pyFAI.load(path)
        detector = geometry.detector
        parallax = geometry.parallax is not None
        geometry.enable_parallax(False)
        if detector.shape is None:
            detector.max_shape = detector.shape = (rows, columns)
        corners = np.array([0, rows - 1, 0]), np.array([0, 0, columns - 1])
        answers.append(
            {
                **{name: getattr(geometry, name) for name in ("poni1", "poni2", "rot1", "rot2", "rot3", "wavelength")},
                **{"distance": geometry.dist, "pixel1": detector.pixel1, "pixel2": detector.pixel2},
                "orientation": int(detector.orientation) or 3,
                "shape": list(detector.shape),
                "sensor": detector.sensor and detector.sensor.as_dict(),
                "parallax": parallax,
                "twoTheta": geometry.tth(*corners).tolist(),
                "chi": geometry.chi(*corners).tolist(),
            }
        )
    return answers


def detectors(names):
    from pyFAI.detectors import detector_factory

    answers = {}
    for name in json.loads(names):
        detector = detector_factory(name)
        # pyFAI's CdTe classes also mask the seam inside each module. The rule they inherit gives the gaps alone.
        between_modules = (
            super(type(detector).__base__, detector).calc_mask() if "CdTe" in name else detector.calc_mask()
        )
        gaps = hashlib.sha256((between_modules != 0).astype(np.uint8).tobytes()).hexdigest()
        answers[name] = {"shape": detector.max_shape, "pixelSize": detector.pixel1, "gaps": gaps}
    return answers


def ring_offsets(poni, mask_file, image_file):
    """How far, in pixels, pyFAI finds the first CeO2 rings from where they belong, in each of eight sectors."""
    import pyFAI
    from pyFAI.calibrant import get_calibrant

    integrator = pyFAI.load(poni)
    gc.freeze()
    image = fabio.open(image_file).data
    bad = (fabio.open(mask_file).data != 0) | (image < 0)
    cake = integrator.integrate2d(image, 2000, 8, unit="2th_rad", mask=bad, method=("no", "histogram", "cython"))
    pixel = integrator.pixel1 / integrator.dist
    offsets = []
    for ring in get_calibrant("CeO2", integrator.wavelength).get_2th()[:3]:
        near = np.abs(cake.radial - ring) < 12 * pixel
        offsets += [(cake.radial[near][sector[near].argmax()] - ring) / pixel for sector in cake.intensity]
    return offsets


def demo_measurements(folder):
    """The planted values, measured again from the simulated frames."""
    import pyFAI
    from pyFAI.calibrant import get_calibrant

    def read(name, dataset="data"):
        with h5py.File(f"{folder}/{name}.h5") as file:
            return file[f"/entry/data/{dataset}"][()].astype(np.float64)

    dark, flat, good = (
        read("planted-maps", "dark"),
        read("planted-maps", "flat"),
        read("planted-maps", "pixel_mask") == 0,
    )
    darks, floods = read("simulated-dark"), read("simulated-flat")
    integrator = pyFAI.load(f"{folder}/planted.poni")
    pattern = integrator.integrate1d(read("simulated-powder")[0], 2000, unit="2th_rad", dark=dark, mask=~good)
    return {
        "darkError": (darks.mean(0) - dark).mean(),
        "readNoise": np.sqrt(darks.var(0, ddof=1).mean()),
        "gain": floods.var(0, ddof=1)[good].mean() / (floods.mean(0) - dark)[good].mean(),
        "flatCorrelation": np.corrcoef((floods.mean(0) - dark).ravel(), flat.ravel())[0, 1],
        "strongestRing": float(pattern.radial[pattern.intensity.argmax()]),
        "firstRing": get_calibrant("CeO2", integrator.wavelength).get_2th()[0],
    }


QUESTIONS = [datasets, digest, mask, geometries, detectors, ring_offsets, demo_measurements]

if __name__ == "__main__":
    json.dump({question.__name__: question for question in QUESTIONS}[sys.argv[1]](*sys.argv[2:]), sys.stdout)
