"""Writes one stack in many file layouts with h5py and tifffile: layouts.py FOLDER [DTYPE...]."""

import json
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import tifffile

# 67 × 131 pixels are no multiple of 8, and fill more than one bitshuffle block.
SHAPE = (3, 67, 131)
FRAME = (1, *SHAPE[1:])
DTYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "int64", "float64"]
BITSHUFFLE = hdf5plugin.Bitshuffle(cname="lz4")

HDF5_LAYOUTS = {
    "contiguous": {},
    "chunked": {"chunks": FRAME},
    "gzip": {"chunks": FRAME, "compression": "gzip"},
    "shuffle": {"chunks": FRAME, "shuffle": True},
    "shuffle-gzip": {"chunks": FRAME, "compression": "gzip", "shuffle": True},
    "gzip-checksum": {"chunks": FRAME, "compression": "gzip", "fletcher32": True},
    "gzip-tiles": {"chunks": (2, 16, 50), "compression": "gzip"},
    "bitshuffle": {"chunks": FRAME, **BITSHUFFLE},
    "bitshuffle-small-blocks": {"chunks": FRAME, **hdf5plugin.Bitshuffle(nelems=64, cname="lz4")},
    "bitshuffle-zstd": {"chunks": FRAME, **hdf5plugin.Bitshuffle(cname="zstd")},
    "lz4": {"chunks": FRAME, **hdf5plugin.LZ4(nbytes=4096)},
    "lz4-tiles": {"chunks": (2, 15, 51), "shuffle": True, **hdf5plugin.LZ4()},
    "lzf": {"chunks": FRAME, "compression": "lzf", "shuffle": True},
    "lzf-tiles": {"chunks": (2, 15, 51), "compression": "lzf"},
    "zstd": {"chunks": FRAME, **hdf5plugin.Zstd()},
    "bitshuffle-tiles": {"chunks": (2, 15, 51), **BITSHUFFLE},
}
TIFF_LAYOUTS = {
    "plain": {},
    "strips": {"rowsperstrip": 10},
    "deflate": {"compression": "zlib", "rowsperstrip": 10},
    "tiles": {"tile": (32, 48)},
    "big-endian": {"byteorder": ">"},
    "big-endian-deflate": {"byteorder": ">", "compression": "zlib"},
    "bigtiff": {"bigtiff": True},
}


def make_stack(dtype, shape=SHAPE):
    random = np.random.default_rng(5)
    if dtype.startswith("float"):
        return random.normal(0, 1e3, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return np.where(
        random.random(shape) < 0.1,
        random.integers(limits.min, limits.max, shape, dtype, endpoint=True),
        random.integers(0, 5, shape, dtype),
    )


def main(folder, dtypes):
    written = []

    def add(name, stack):
        stack.tofile(folder / f"{name}.expected")
        written.append({"name": name, "dtype": stack.dtype.name, "shape": stack.shape})
        return folder / name

    def hdf5(name, stack, stored=None, file_options=None, **options):
        with h5py.File(add(f"{name}.h5", stack), "w", **(file_options or {})) as file:
            file.create_dataset("/entry/data/data", data=stack if stored is None else stored, **options)

    for dtype in dtypes:
        stack = make_stack(dtype)
        for name, options in HDF5_LAYOUTS.items():
            hdf5(f"{dtype}-{name}", stack, **options)
        for name, options in TIFF_LAYOUTS.items():
            tifffile.imwrite(add(f"{dtype}-{name}.tif", stack), stack, photometric="minisblack", **options)

    stack = make_stack("uint32")
    hdf5("big-endian", stack, stack.astype(">u4"), chunks=FRAME, **BITSHUFFLE)
    hdf5("user-block", stack, file_options={"userblock_size": 1024}, chunks=FRAME, **BITSHUFFLE)
    hdf5("user-block-contiguous", stack, file_options={"userblock_size": 1024})
    hdf5("one-channel", stack, stack[:, None], chunks=(1, *FRAME), **BITSHUFFLE)
    hdf5("two-axes", stack[:1], stack[0], chunks=SHAPE[1:], **BITSHUFFLE)
    hdf5("a name with spaces, é and 名", stack)
    for columns in range(1, 18):
        hdf5(f"{columns}-pixels", make_stack("uint16", (2, 1, columns)), chunks=(1, 1, columns), **BITSHUFFLE)
    with h5py.File(add("skipped-filter.h5", stack), "w") as file:
        dataset = file.create_dataset("frames", data=stack, chunks=FRAME, **BITSHUFFLE)
        dataset.id.write_direct_chunk((1, 0, 0), stack[1].tobytes(), filter_mask=1)
    json.dump(written, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or DTYPES)
