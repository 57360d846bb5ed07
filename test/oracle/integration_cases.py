"""Writes simulated series with their patterns, by float64 NumPy and by pyFAI: integration_cases.py FOLDER."""

import copy
import json
import sys
from pathlib import Path

import h5py
import hdf5plugin
import integration_reference
import numpy as np
import pyFAI
import reference
from pyFAI.detectors.sensors import SensorConfig

FACTOR = 0.95
MODULE = {"top": 40, "left": 70, "height": 43, "width": 80, "shiftRow": 1.7, "shiftColumn": -2.4}


class WithShiftedModule:
    """pyFAI's positions, taken inside MODULE from a detector that is shifted as a whole."""

    def __init__(self, geometry):
        self.plain, self.shifted = geometry, copy.deepcopy(geometry)
        self.shifted.poni1 -= MODULE["shiftRow"] * geometry.pixel1
        self.shifted.poni2 -= MODULE["shiftColumn"] * geometry.pixel2

    def __getattr__(self, method):
        def combined(*arguments, **options):
            plain, shifted = (getattr(each, method)(*arguments, **options) for each in (self.plain, self.shifted))
            rows, columns = np.indices(plain.shape)
            return np.where((rows >= MODULE["top"]) & (columns >= MODULE["left"]), shifted, plain)

        return combined


def write_frames(file, raw, block_pixels):
    """Plain, or in bitshuffle-LZ4 chunks with a copy beside them in which a block of frame 9 is damaged."""
    if not block_pixels:
        file["frames"] = raw
        return
    for name in ("frames", "damaged"):
        stack = file.create_dataset(name, data=raw, chunks=(1, *raw.shape[1:]), **hdf5plugin.Bitshuffle(block_pixels))
    file.flush()
    chunk = stack.id.read_direct_chunk((9, 0, 0))[1]
    stack.id.write_direct_chunk((9, 0, 0), chunk[:16] + bytes(40) + chunk[56:])


def make_case(folder, name, frames=3, shape=(83, 150), dtype="int32", orientation=3, beam=(0.008, 0.013), **settings):
    """`bare` leaves every correction off. Keywords that are not taken out here are the integration's settings."""
    bare, clip = settings.pop("bare", False), settings.pop("clip", None)
    block_pixels, has_module, parallax = (settings.pop(key, False) for key in ("block_pixels", "module", "parallax"))
    settings = {"unit": "2th_deg", "bins": 120, "split": "bbox"} | settings
    random = np.random.default_rng(list(name.encode()))
    values = {"distance": 0.05, "poni1": beam[0], "poni2": beam[1], "rot1": 0.05, "rot2": -0.03, "rot3": 0.3}
    detector = {"pixel1": 3e-4, "pixel2": 2.5e-4, "orientation": orientation}
    values["wavelength"] = 1e-10
    peer = pyFAI.load(
        values | {"poni_version": 2.1, "detector": "Detector", "detector_config": detector | {"max_shape": shape}}
    )
    geometry = values | detector | {"orientationSource": "stated", "detector": None, "shape": shape}
    geometry |= {"sensor": None, "parallax": False, "source": "a test"}
    if has_module:
        geometry["modules"] = [MODULE | {"rotation": 0, "shiftNormal": 0}]
        peer = WithShiftedModule(peer)
    if parallax:
        geometry |= {"sensor": {"material": "Si", "thickness": 1e-3}, "parallax": True}
        peer.detector.sensor = SensorConfig.from_dict(geometry["sensor"])
        peer.enable_parallax(True)

    # Rings whose strength changes round them and from frame to frame, with spots and dead pixels.
    rings = np.cos(peer.center_array(shape, "2th_deg")) ** 8 * (1.5 + np.sin(peer.center_array(shape, "chi_rad") + 1))
    raw = random.poisson(100 + 2000 * rings * random.uniform(0.5, 1, (frames, 1, 1)))
    raw = (raw + 20000 * (random.random(raw.shape) < 0.002)).astype(dtype)
    raw[random.random(raw.shape) < 0.002] = {"int32": -2, "uint16": 65535, "float32": np.nan}[dtype]
    mask = random.random(shape) < 0.05
    mask[32:64, 64:128] = True
    maps = {"dark": random.normal(20, 2, shape), "flat": random.uniform(0.8, 1.2, shape)}
    maps = {} if bare else {key: plane.astype(np.float32) for key, plane in maps.items()}

    folder.mkdir()
    with h5py.File(folder / "input.h5", "w") as file:
        file.update(maps | {"mask": mask.astype(np.uint8)})
        write_frames(file, raw, block_pixels)
    recipe = {
        "version": 1,
        "series": {"files": ["input.h5::/frames"]},
        "geometry": geometry,
        "mask": {"file": "input.h5::/mask"},
        **{key: {"enabled": True, "file": f"input.h5::/{key}"} for key in maps},
        "solidAngle": {"enabled": not bare},
        "polarization": {"enabled": not bare, "factor": FACTOR},
        "noise": {"model": "pyfai"},
        "integration": settings | {"clip": {"enabled": bool(clip), "sigma": clip or 3}},
    }
    (folder / "recipe.json").write_text(json.dumps(recipe))

    invalid = reference.classify(raw, mask) != 0
    signal = np.where(invalid, np.nan, raw.astype(float) - maps.get("dark", 0))
    divisor = np.ones(shape) if bare else maps["flat"] * np.prod(reference.geometry_maps(geometry, shape, FACTOR), 0)
    matrix, edges = integration_reference.share_matrix(peer, mask, settings)
    results = [
        integration_reference.integrate(matrix, one, np.maximum(counts, 1.0), divisor, clip)
        for one, counts in zip(signal, raw, strict=True)
    ]
    for key, planes in zip(("intensity", "sigma", "count"), zip(*results, strict=True), strict=True):
        np.array(planes).tofile(folder / f"{key}.f64")

    # pyFAI takes a pixel that touches a sector whole, and cannot take one across ±180°.
    has_peer = not clip and not has_module and not settings.get("azimuthRange")
    if has_peer:
        corrections = {} if bare else maps | {"correctSolidAngle": True, "polarization_factor": FACTOR}
        image = np.where(invalid[0], np.nan, raw[0]).astype(np.float32)
        theirs = integration_reference.by_pyfai(peer, image, settings, mask=mask, **corrections)
        for key in ("intensity", "sigma", "radial"):
            getattr(theirs, key).astype(float).tofile(folder / f"pyfai-{key}.f64")
    return {"name": name, "folder": str(folder), "range": edges, "hasPeer": has_peer}


CASES = {
    **{f"orientation {n}": {"orientation": n} for n in (1, 2, 3, 4)},
    **{f"2D in orientation {n}": {"orientation": n, "bins": 30, "azimuthBins": 8} for n in (1, 2, 3, 4)},
    **{f"in {unit}": {"unit": unit} for unit in ("q_nm^-1", "q_A^-1", "r_mm")},
    "without splitting": {"split": "none"},
    "2D without splitting": {"split": "none", "bins": 30, "azimuthBins": 8, "unit": "q_A^-1"},
    "a range": {"range": [5, 25], "bins": 250},
    "a range without splitting": {"range": [1, 4], "bins": 250, "split": "none", "unit": "q_A^-1"},
    "a sector across the seam": {"azimuthRange": [150, -120]},
    "a full turn from zero": {"azimuthRange": [0, 360], "bins": 30, "azimuthBins": 12},
    "the beam off the detector": {"beam": (-0.01, -0.004), "bins": 30, "azimuthBins": 6},
    "bins finer than pixels": {"bins": 600},
    "one bin": {"bins": 1},
    "no corrections": {"bare": True, "dtype": "uint16", "frames": 11},
    "a shifted module": {"module": True, "bare": True, "bins": 30, "azimuthBins": 8},
    "parallax": {"parallax": True, "bare": True},
    "bitshuffle blocks across the bands": {"block_pixels": 1000, "frames": 11},
    "one bitshuffle block a frame": {"block_pixels": 16384, "frames": 11},
    "floats": {"dtype": "float32", "frames": 1},
    "clipping": {"clip": 3, "bins": 60, "frames": 11},
    "2D clipping without splitting": {"clip": 2.5, "split": "none", "bins": 20, "azimuthBins": 4},
    "more frames than the ring holds": {"frames": 211, "shape": (40, 70), "bins": 50},
}

if __name__ == "__main__":
    made = [make_case(Path(sys.argv[1], str(i)), name, **options) for i, (name, options) in enumerate(CASES.items())]
    json.dump(made, sys.stdout)
