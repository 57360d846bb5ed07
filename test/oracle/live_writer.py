"""Appends a frame to a file for each line that it reads: live_writer.py FILE MODE.

Frame n is filled with n + 1. It prints the number of frames once they are written. The modes are: reopen, which
opens the file for each frame; held and held-latest, which keep it open in the oldest or the newest file format;
and swmr, which also makes room for the next frame.
"""

import sys

import h5py

path, mode = sys.argv[1:]
file = h5py.File(path, "w", libver="latest" if mode in ("swmr", "held-latest") else "earliest")
file.create_dataset("/entry/data/data", (0, 40, 50), "uint16", maxshape=(None, 40, 50), chunks=(1, 40, 50))
if mode == "swmr":
    file.swmr_mode = True
for count, _ in enumerate(sys.stdin, 1):
    file = file or h5py.File(path, "r+")
    frames = file["/entry/data/data"]
    frames.resize(count + (mode == "swmr"), 0)
    frames[count - 1] = count
    file.flush()
    if mode == "reopen":
        file.close()
    print(count, flush=True)
file.close()
