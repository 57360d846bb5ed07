"""Writes the same simulated frames with each codec: codec_series.py FOLDER."""

import json
import sys
from pathlib import Path

import fabio
import h5py
import hdf5plugin
import numpy as np

folder = Path(sys.argv[1])
frames = np.random.default_rng(1).poisson(2, (16, 1062, 1028)).astype("int32")
CODECS = {
    "uncompressed": {},
    "gzip": {"compression": "gzip", "compression_opts": 1},
    "LZF": {"compression": "lzf"},
    "LZ4": hdf5plugin.LZ4(),
    "bitshuffle-LZ4": hdf5plugin.Bitshuffle(),
    "bitshuffle-Zstandard": hdf5plugin.Bitshuffle(cname="zstd"),
}

inputs = {}
for name, options in CODECS.items():
    inputs[f"HDF5, {name}"] = str(folder / f"{name}.h5")
    with h5py.File(folder / f"{name}.h5", "w") as file:
        file.create_dataset("data", data=frames, chunks=(1, *frames.shape[1:]), **options)
inputs["CBF, with its MD5 sum"] = str(folder / "cbf")
(folder / "cbf").mkdir()
for index, frame in enumerate(frames):
    fabio.cbfimage.CbfImage(data=frame).write(str(folder / "cbf" / f"{index}.cbf"))
json.dump({"inputs": inputs, "sum": int(frames.sum())}, sys.stdout)
