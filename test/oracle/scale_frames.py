"""Multiplies a file's frames in place, and puts its time back: scale_frames.py FILE FACTOR FIRST"""

import json
import os
import sys

import h5py

path, factor, first = sys.argv[1], float(sys.argv[2]), int(sys.argv[3])
before = os.stat(path)
with h5py.File(path, "r+") as file:
    data = file["gains" if "gains" in file else "/entry/data/data"]
    data[first:] = (data[first:] * factor).astype(data.dtype)
os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
print(json.dumps(None))
