"""Writes simulated series with their right results, by float64 NumPy and by pyFAI: device_cases.py FOLDER."""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
import pyFAI
import reference
from pyFAI.containers import ErrorModel
from pyFAI.engines.preproc import preproc

DTYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32"]
ALL = ("mask", "dark", "flat", "variances", "solid_angle", "polarization")
FACTOR, OFFSET = 0.95, 0.1


def make_frames(random, dtype, shape, level):
    """Noise over the type's whole range, or counts around `level`, with every special value sprinkled in."""
    if dtype == "float32":
        frames = random.normal(level or 0, 1e4 if level is None else 10, shape).astype(dtype)
        special = [np.nan, np.inf, -np.inf, 0, -1, 0.5, 1.5, 3e9, -3e9]
    else:
        limits = np.iinfo(dtype)
        if level is None:
            frames = random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        else:
            frames = (level + random.integers(-50, 50, shape)).astype(dtype)
        edges = [limits.min, limits.max, limits.max - 1, limits.max - 2, -2, -1, 0, 1, 2**31 - 1, 2**31]
        special = [value for value in edges if limits.min <= value <= limits.max]
    chosen = random.random(shape) < 0.05
    frames[chosen] = random.choice(np.array(special, dtype), chosen.sum())
    return frames


def make_maps(random, shape, level, wanted):
    maps = {}
    if "mask" in wanted:
        maps["mask"] = (random.random(shape) < 0.1) * random.integers(1, 256, shape, np.uint8)
    if "dark" in wanted:
        maps["dark"] = random.normal(level or 20, 5, shape).astype(np.float32)
        maps["dark"][random.random(shape) < 0.01] = np.nan
    if "flat" in wanted:
        maps["flat"] = random.uniform(0.5, 2, shape).astype(np.float32)
        chosen = random.random(shape) < 0.03
        maps["flat"][chosen] = random.choice([0, np.nan, np.inf, -1.5], chosen.sum())
    if "variances" in wanted:
        maps["dark_variance"] = random.uniform(0, 4, shape).astype(np.float32)
        maps["flat_variance"] = random.uniform(0, 1e-3, shape).astype(np.float32)
    return maps


def make_geometry(shape, orientation):
    pixel = 0.04 / max(shape)
    return {
        **{"distance": 0.05, "poni1": 0.008, "poni2": 0.013, "rot1": 0.1, "rot2": -0.2, "rot3": 0.3},
        **{"wavelength": 1e-10, "pixel1": pixel, "pixel2": 0.75 * pixel, "orientation": orientation},
        **{"orientationSource": "stated", "detector": None, "shape": shape, "sensor": None, "parallax": False},
        "source": "a test",
    }


def by_pyfai(frames, classes, maps, geometry, wanted):
    """pyFAI's own geometry and preprocessing. It knows no markers, so they go into its mask."""
    shape = frames.shape[1:]
    config = {name: geometry[name] for name in ("pixel1", "pixel2", "orientation")} | {"max_shape": shape}
    integrator = pyFAI.load(
        {name: geometry[name] for name in ("distance", "poni1", "poni2", "rot1", "rot2", "rot3", "wavelength")}
        | {"poni_version": 2.1, "detector": "Detector", "detector_config": config}
    )
    arguments = {
        "dark": maps.get("dark"),
        "flat": None if "flat" not in maps else np.where(np.isinf(maps["flat"]), np.nan, maps["flat"]),
        "solidangle": integrator.solidAngleArray(shape) if "solid_angle" in wanted else None,
        "polarization": integrator.polarization(shape, FACTOR, OFFSET) if "polarization" in wanted else None,
        "error_model": ErrorModel.POISSON,
        "split_result": 4,
        "dtype": np.float64,
    }
    parts = np.array([preproc(frame, mask=bad != 0, **arguments) for frame, bad in zip(frames, classes, strict=True)])
    with np.errstate(all="ignore"):
        return parts[..., 0] / parts[..., 2], parts[..., 1] / parts[..., 2] ** 2


def write_case(folder, name, dtype, shape=(7, 37, 53), wanted=ALL, level=None, orientation=3, rules=None, noise=None):
    rules, noise = rules or {}, noise or {}
    folder = folder / name.replace(" ", "-")
    folder.mkdir()
    random = np.random.default_rng(list(name.encode()))
    frames = make_frames(random, dtype, shape, level)
    maps = make_maps(random, shape[1:], level, wanted)
    geometry = make_geometry(shape[1:], orientation)
    with h5py.File(folder / "input.h5", "w") as file:
        for key, array in {"frames": frames, **maps}.items():
            file[key] = array

    def dataset(key):
        return f"input.h5::/{key}" if key in maps else None

    recipe = {
        "version": 1,
        "series": {"files": ["input.h5::/frames"]},
        "geometry": geometry,
        "mask": {"file": dataset("mask")},
        "markers": "auto" if rules.get("markers", True) else "none",
        "dummy": {"enabled": "dummy" in rules, "value": rules.get("dummy", 0), "delta": rules.get("delta", 0)},
        "saturation": {"enabled": "saturation" in rules, "value": rules.get("saturation", 0)},
        "dark": {"enabled": "dark" in maps, "file": dataset("dark"), "variance": dataset("dark_variance")},
        "flat": {"enabled": "flat" in maps, "file": dataset("flat"), "variance": dataset("flat_variance")},
        "solidAngle": {"enabled": "solid_angle" in wanted},
        "polarization": {"enabled": "polarization" in wanted, "factor": FACTOR, "axisOffset": OFFSET},
        "noise": {
            "model": "pyfai" if noise.get("pyfai_model") else "poisson",
            "gain": noise.get("gain", 1),
            "readNoise": noise.get("read_noise", 0),
        },
    }
    (folder / "recipe.json").write_text(json.dumps(recipe))

    divisors = reference.geometry_maps(geometry, shape[1:], FACTOR, OFFSET)
    maps |= {key: array for key, array in zip(("solid_angle", "polarization"), divisors, strict=True) if key in wanted}
    classes = reference.classify(frames, maps.get("mask"), **rules)
    int32_classes = reference.classify(frames, maps.get("mask"), **rules, as_int32=True)
    expected = dict(zip(("value", "variance", "flags"), reference.correct(frames, classes, maps, **noise), strict=True))
    expected["counts"] = reference.counts(frames, int32_classes)
    expected["pyfai-value"], pyfai_variance = by_pyfai(frames, classes, maps, geometry, wanted)
    # With a dark, pyFAI's own back ends disagree on the variance.
    compares_variance = bool(noise.get("pyfai_model")) and "dark" not in maps
    if compares_variance:
        expected["pyfai-variance"] = pyfai_variance
    for key, array in expected.items():
        array.astype(np.float64).tofile(folder / f"{key}.f64")
    return {
        "name": name,
        "folder": str(folder),
        "comparesVariance": compares_variance,
        "statistics": reference.statistics(frames, classes),
        "int32Statistics": reference.statistics(frames, int32_classes),
    }


def main(folder):
    noise = {"gain": 2.5, "read_noise": 3}
    rules = {"dummy": 40, "delta": 1.5, "saturation": 100}
    cases = [{"name": f"{dtype} with every correction", "dtype": dtype, "noise": noise} for dtype in DTYPES]
    cases += [
        {"name": f"{dtype} with dummy and saturation", "dtype": dtype, "level": 60, "rules": rules} for dtype in DTYPES
    ]
    cases += [{"name": f"orientation {n}", "dtype": "uint32", "level": 100, "orientation": n} for n in (1, 2, 4)]
    cases += [{"name": f"only {key}", "dtype": "uint32", "wanted": (key,)} for key in ALL if key != "variances"]
    cases += [
        {"name": "no correction", "dtype": "uint32", "wanted": ()},
        {"name": "no markers", "dtype": "int32", "level": 0, "rules": {"markers": False}},
        {"name": "an exact dummy", "dtype": "float32", "level": 60, "rules": {"dummy": 0.5}},
        {"name": "negative counts as data", "dtype": "int32", "level": 10},
        {"name": "a dark that cancels counts above 2^24", "dtype": "uint32", "level": 3_000_000_000},
        {"name": "the same below -2^24", "dtype": "int32", "level": -2_000_000_000},
        {"name": "read noise alone", "dtype": "uint16", "noise": {"gain": 0, "read_noise": 4}},
        {"name": "pyFAI errors", "dtype": "int16", "level": 0, "wanted": ALL[4:], "noise": {"pyfai_model": True}},
        {"name": "pyFAI errors with a dark", "dtype": "int16", "level": 0, "noise": {"pyfai_model": True}},
        {"name": "no valid pixel", "dtype": "uint16", "rules": {"dummy": 0, "delta": 1e6}},
        {"name": "one pixel", "dtype": "uint16", "shape": (3, 1, 1), "wanted": ()},
        {"name": "one column", "dtype": "uint8", "shape": (1, 131, 1)},
        {"name": "more frames than the ring holds", "dtype": "uint16", "shape": (211, 9, 15)},
        {"name": "a sum above 2^53", "dtype": "uint32", "shape": (1, 1501, 1999), "level": 4e9, "wanted": ("mask",)},
        {"name": "many tiles", "dtype": "float32", "shape": (5, 301, 703)},
    ]
    json.dump([write_case(folder, **case) for case in cases], sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
