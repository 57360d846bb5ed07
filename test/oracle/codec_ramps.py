"""`write FOLDER` stores one ramp with each codec and with one that nobody has. `check FILE...` looks for it."""

import json
import sys

import h5py
import hdf5plugin
import numpy as np

ramp = np.arange(3 * 37 * 53, dtype=np.uint32).reshape(3, 37, 53)
codecs = {
    "raw": {},
    "gzip": {"compression": "gzip"},
    "lz4": hdf5plugin.LZ4(),
    "bitshuffle": hdf5plugin.Bitshuffle(cname="lz4"),
    "blosc": hdf5plugin.Blosc(),
    "blosc2": hdf5plugin.Blosc2(),
    "unknown": {"compression": 40123, "allow_unknown_filter": True},
}


def write(folder):
    files = {name: f"{folder}/{name}.h5" for name in codecs}
    for name, options in codecs.items():
        with h5py.File(files[name], "w") as file:
            data = file.create_dataset("/entry/data/data", ramp.shape, ramp.dtype, chunks=(1, 37, 53), **options)
            for index, frame in enumerate(ramp):
                if name == "unknown":
                    data.id.write_direct_chunk((index, 0, 0), frame.tobytes())
                else:
                    data[index] = frame
    return files


def check(*files):
    return [np.array_equal(h5py.File(file)["/entry/data/data"], ramp) for file in files]


print(json.dumps({"write": write, "check": check}[sys.argv[1]](*sys.argv[2:])))
