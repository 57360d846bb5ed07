"""What NumPy, SciPy and pyFAI make of masks: masks.py QUESTION ARGUMENT..."""

import json
import sys

import h5py
import numpy as np
import pyFAI
from PIL import Image
from scipy import ndimage


def masked_in(corrected):
    """The flat indices without a value, in each frame that `fiducial correct` wrote."""
    with h5py.File(corrected) as file:
        return [np.flatnonzero(np.isnan(frame)).tolist() for frame in file["/entry/data/data"]]


def morphology(path, radius):
    with h5py.File(path) as file:
        mask = file["/entry/data/data"][()] != 0
    rows, columns = np.mgrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    disc = np.hypot(rows, columns) < int(radius) + 0.5
    return {
        "grow": np.flatnonzero(ndimage.binary_dilation(mask, disc)).tolist(),
        "shrink": np.flatnonzero(ndimage.binary_erosion(mask, disc, border_value=1)).tolist(),
    }


def ranges(poni, shape, wanted):
    """For each range, the pixels inside it and those so near an end that rounding decides."""
    geometry = pyFAI.load(poni)
    # Without a shape, pyFAI leaves the orientation out.
    geometry.detector.shape = geometry.detector.max_shape = tuple(json.loads(shape))
    results = []
    for unit, low, high in json.loads(wanted):
        values = geometry.center_array(unit=unit)
        near = np.isclose(values, low, rtol=1e-6, atol=0) | np.isclose(values, high, rtol=1e-6, atol=0)
        inside = (values >= low) & (values <= high) & ~near
        results.append({"inside": np.flatnonzero(inside).tolist(), "near": np.flatnonzero(near).tolist()})
    return results


def coloured_in(png, colour):
    pixels = np.asarray(Image.open(png).convert("RGB"))
    return np.flatnonzero((pixels == list(bytes.fromhex(colour))).all(axis=2)).tolist()


def write_two_panels(path):
    """Two panels of 40 x 40 pixels, with a gap of two columns in the file's own mask."""
    gap = np.zeros((40, 82), np.uint32)
    gap[:, 40:42] = 1
    with h5py.File(path, "w") as file:
        file["/entry/data/data"] = np.full((1, 40, 82), 10, np.uint16)
        file["/entry/instrument/detector/pixel_mask"] = gap


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*sys.argv[2:]), sys.stdout)
