"""Writes simulated series with their patterns, by float64 NumPy and by pyFAI: integration_cases.py FOLDER."""

import json
import sys
from pathlib import Path

import h5py
import integration_reference
import numpy as np
import pyFAI
import reference

FACTOR = 0.95


def make_case(folder, name, frames=3, shape=(83, 150), dtype="int32", orientation=3, beam=(0.008, 0.013), **settings):
    """`bare` leaves every correction off; the other keywords are the recipe's integration settings."""
    bare, clip = settings.pop("bare", False), settings.pop("clip", None)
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
        file.update(maps | {"frames": raw, "mask": mask.astype(np.uint8)})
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
    has_peer = not clip and not settings.get("azimuthRange")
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
    "floats": {"dtype": "float32", "frames": 1},
    "clipping": {"clip": 3, "bins": 60, "frames": 11},
    "2D clipping without splitting": {"clip": 2.5, "split": "none", "bins": 20, "azimuthBins": 4},
    "more frames than the ring holds": {"frames": 211, "shape": (40, 70), "bins": 50},
}

if __name__ == "__main__":
    made = [make_case(Path(sys.argv[1], str(i)), name, **options) for i, (name, options) in enumerate(CASES.items())]
    json.dump(made, sys.stdout)
