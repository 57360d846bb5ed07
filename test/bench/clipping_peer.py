"""Times pyFAI's sigma clipping of a frame that is in memory: clipping_peer.py FILE PONI BINS.

pyFAI clips without splitting pixels. Its Cython engine uses all cores.
"""

import json
import statistics
import sys
import time

import h5py
import hdf5plugin  # noqa: F401 (registers the filters)
import pyFAI

frame = h5py.File(sys.argv[1], "r")["entry/data/data"][0]
geometry = pyFAI.load(sys.argv[2])
options = {
    "mask": frame >= 2**32 - 2,
    "unit": "2th_deg",
    "method": ("no", "csr", "cython"),
    "polarization_factor": 0.99,
}


def seconds():
    began = time.perf_counter()
    geometry.sigma_clip(frame, int(sys.argv[3]), thres=3, max_iter=5, error_model="azimuthal", **options)
    return time.perf_counter() - began


seconds()
json.dump({"version": pyFAI.version, "secondsPerFrame": statistics.median(seconds() for _ in range(9))}, sys.stdout)
