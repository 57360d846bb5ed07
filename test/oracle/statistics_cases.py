"""Simulated series with their statistics by NumPy and exact fractions: statistics_cases.py FOLDER"""

import json
import sys
from fractions import Fraction
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

SHAPE = (19, 59)
random = np.random.default_rng(4)


def expected(frames, valid, sigmas):
    """One pixel at a time, in rational arithmetic."""
    results = {name: np.full(SHAPE, np.nan) for name in ("mean", "variance", "min", "max", "median", "clipped")}
    is_whole = frames.dtype.kind != "f"
    for pixel in np.ndindex(SHAPE):
        samples = np.sort(frames[(slice(None), *pixel)][valid[(slice(None), *pixel)]]).astype(np.float64)
        if samples.size == 0:
            continue
        # Scaled to whole numbers, which Python adds and squares without error.
        ratios = [value.as_integer_ratio() for value in samples.tolist()]
        unit = max(denominator for _, denominator in ratios)
        whole = [numerator * (unit // denominator) for numerator, denominator in ratios]
        n, total, squares = len(whole), sum(whole), sum(value * value for value in whole)
        results["mean"][pixel] = Fraction(total, n * unit)
        if n > 1:
            results["variance"][pixel] = Fraction(n * squares - total * total, n * (n - 1) * unit * unit)
        results["min"][pixel], results["max"][pixel] = samples[0], samples[-1]
        results["median"][pixel] = median = np.median(samples)
        distances = np.abs(samples - samples[(n - 1) // 2])
        if frames.dtype == np.float32:
            distances = distances.astype(np.float32).astype(np.float64)
        reach = sigmas * (1.4826 * (np.median(distances) + 0.5 * is_whole))
        low, high = min(median - reach, samples[(n - 1) // 2]), max(median + reach, samples[n // 2])
        results["clipped"][pixel] = samples[(samples >= low) & (samples <= high)].mean()
    return results


def write(folder, name, frames, compression=None):
    """Plants invalid samples, and leaves a few pixels with no, one or two valid ones."""
    dtype = frames.dtype
    invalid = random.random(frames.shape) < np.where(np.arange(SHAPE[1]) < 20, 0.1, 0)
    for count in range(3):
        invalid[:, 0, count] = np.arange(len(frames)) >= count
    is_error = invalid & (random.random(frames.shape) < 0.5)
    if dtype.kind == "f":
        error, overload = np.nan, np.inf
    elif dtype == np.uint32:
        error, overload, is_error = 2**32 - 2, 0, invalid
    elif dtype.kind == "u":
        error, overload, is_error = 0, np.iinfo(dtype).max, np.zeros_like(invalid)
    else:
        error, overload = np.iinfo(dtype).min, np.iinfo(dtype).max
    frames[invalid] = overload
    frames[is_error] = error
    folder = folder / name
    folder.mkdir()
    with h5py.File(folder / "series.h5", "w") as file:
        file.create_dataset("/entry/data/data", data=frames, chunks=(1, *SHAPE), **(compression or {}))
    counts = {"count": ~invalid, "error": is_error, "saturated": invalid & ~is_error}
    planes = expected(frames, ~invalid, 3) | {key: value.sum(0) for key, value in counts.items()}
    for key, plane in planes.items():
        plane.astype(np.float64).tofile(folder / f"{key}.f64")
    return {"name": name, "folder": str(folder), "isWhole": dtype.kind != "f"}


def noise(frames, level, sigma):
    return random.normal(level, sigma, (frames, *SHAPE))


def main(folder):
    anywhere = random.integers(0, 2**32 - 2, (70, *SHAPE), dtype=np.uint32)
    anywhere[:, 5:9] = 2**32 - 9 + random.integers(0, 6, (70, 4, SHAPE[1]))
    spiky = noise(133, 3000, 9)
    spiky[random.random(spiky.shape) < 0.02] = 60000
    cases = [
        write(folder, "uint32 whose squares fill 128 bits", anywhere, hdf5plugin.Bitshuffle()),
        write(folder, "uint16 with spikes", spiky.astype(np.uint16)),
        write(folder, "int32 of both signs", noise(20, 0, 1e7).astype(np.int32)),
        write(folder, "int8", noise(9, -20, 12).astype(np.int8)),
        write(folder, "int64", noise(12, 1e12, 1e9).astype(np.int64)),
        write(folder, "float32 about zero", noise(68, 0, 1).astype(np.float32)),
        write(folder, "float64 with a large offset", noise(30, 1e9, 1)),
    ]
    print(json.dumps(cases))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
