"""What pyFAI makes of a scan on a goniometer: its merged pattern, and how far that puts the peaks from their lines."""

import bz2
import json
import sys
from pathlib import Path

import h5py
import numpy as np
from pyFAI.calibrant import get_calibrant
from pyFAI.goniometer import Goniometer


def frames_in(path):
    if Path(path).is_dir():
        files = sorted(Path(path).glob("*.bz2"))
        return [np.frombuffer(bz2.decompress(file.read_bytes()), "<i4").reshape(195, 1475) for file in files]
    with h5py.File(path) as file:
        return list(file["entry/data/data"][()])


def merged(goniometer, frames, positions, low, high, bins):
    """The sums of all frames, divided by the solid angle."""
    loaded = Goniometer.sload(goniometer)
    signal, divisor = np.zeros(bins), np.zeros(bins)
    for frame, position in zip(frames, positions, strict=True):
        integrator = loaded.get_ai(position)
        method = ("bbox", "histogram", "cython")
        part = integrator.integrate1d(
            frame, bins, unit="2th_deg", radial_range=(low, high), mask=frame < 0, method=method
        )
        signal += part.sum_signal
        divisor += part.sum_normalization
    with np.errstate(invalid="ignore"):
        return signal / divisor


def misses(pattern, low, high, wavelength):
    """In degrees, from each line of LaB6 to the centroid of the upper half of its peak."""
    centres = low + (np.arange(pattern.size) + 0.5) * (high - low) / pattern.size
    found = []
    for spacing in get_calibrant("LaB6").dspacing[:9]:
        line = 2 * np.degrees(np.arcsin(wavelength / (2 * spacing)))
        near = np.abs(centres - line) < 0.15
        above = np.clip(pattern[near] - (pattern[near].max() + pattern[near].min()) / 2, 0, None)
        found.append(abs(np.average(centres[near], weights=above) - line))
    return {"median": np.median(found), "largest": max(found)}


def main(request):
    low, high = request["range"]
    with h5py.File(request["patterns"]) as file:
        ours = file["entry/data/intensity"][0]
    theirs = merged(request["goniometer"], frames_in(request["frames"]), request["positions"], low, high, ours.size)
    if "wavelength" in request:
        return {
            name: misses(each, low, high, request["wavelength"]) for name, each in (("ours", ours), ("theirs", theirs))
        }
    inner = slice(1, -1)
    return {"error": float(np.nanmax(np.abs(ours / theirs - 1)[inner])), "filled": int(np.isfinite(theirs).sum())}


print(json.dumps(main(json.loads(sys.argv[1]))))
