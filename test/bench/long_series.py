"""Writes simulated series of 1 and of 20,000 frames: long_series.py FOLDER. Repeated files are hard links."""

import json
import os
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import tifffile

FRAMES = 20_000
FRAMES_IN_DATA_FILE = 100
DATA = "/entry/data/data"


def write_stack(path, frame, count):
    with h5py.File(path, "w") as file:
        options = {"chunks": (1, *frame.shape), **hdf5plugin.Bitshuffle()}
        stack = file.create_dataset(DATA, (count, *frame.shape), frame.dtype, **options)
        stack[0] = frame
        _, chunk = stack.id.read_direct_chunk((0, 0, 0))
        for index in range(1, count):
            stack.id.write_direct_chunk((index, 0, 0), chunk)
    return path


def write_master(folder, frame, files, frames_each):
    folder.mkdir()
    data = write_stack(folder / "stack", frame, frames_each)
    with h5py.File(folder / "scan_master.h5", "w") as master:
        for number in range(1, files + 1):
            os.link(data, folder / f"scan_data_{number:06}.h5")
            master[f"/entry/data/data_{number:06}"] = h5py.ExternalLink(f"scan_data_{number:06}.h5", DATA)
    return folder / "scan_master.h5"


def write_folder(folder, frame, count):
    folder.mkdir()
    tifffile.imwrite(folder / "frame_00000.tif", frame)
    for number in range(1, count):
        os.link(folder / "frame_00000.tif", folder / f"frame_{number:05}.tif")
    return folder


def cases(folder):
    for name, shape, dtype in [("256 × 256", (256, 256), "uint16"), ("4M", (2162, 2068), "uint32")]:
        frame = np.random.default_rng(1).poisson(0.3, shape).astype(dtype)
        one, many = (folder / f"{dtype}-{count}" for count in (1, FRAMES))
        if name != "4M":
            yield "one file", name, write_stack(f"{one}.h5", frame, 1), write_stack(f"{many}.h5", frame, FRAMES)
        files = FRAMES // FRAMES_IN_DATA_FILE
        masters = write_master(one, frame, 1, 1), write_master(many, frame, files, FRAMES_IN_DATA_FILE)
        yield f"a master of {files} files", name, *masters
        yield (
            "a folder of TIFFs",
            name,
            write_folder(Path(f"{one}-tif"), frame, 1),
            write_folder(Path(f"{many}-tif"), frame, FRAMES),
        )


json.dump([[str(item) for item in case] for case in cases(Path(sys.argv[1]))], sys.stdout)
