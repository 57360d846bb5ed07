"""Writes one stack through HDF5's filters in many orders: filter_pipelines.py FOLDER.

Beside each file goes what h5py reads from it, or for JPEG what Pillow does.
"""

import io
import json
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
from layouts import FRAME, SHAPE, make_stack
from PIL import Image

JPEG = 32019
PLUGINS = {
    "blosc": hdf5plugin.Blosc(),
    "blosc_bits": hdf5plugin.Blosc("zstd", shuffle=hdf5plugin.Blosc.BITSHUFFLE),
    "blosc_snappy": hdf5plugin.Blosc("snappy"),
    "blosc_zlib": hdf5plugin.Blosc("zlib", shuffle=hdf5plugin.Blosc.NOSHUFFLE),
    "blosc_lz": hdf5plugin.Blosc("blosclz"),
    "blosc2": hdf5plugin.Blosc2(),
    "blosc2_bits": hdf5plugin.Blosc2("zstd", filters=hdf5plugin.Blosc2.BITSHUFFLE),
    "blosc2_delta": hdf5plugin.Blosc2("lz4", filters=hdf5plugin.Blosc2.DELTA),
    "bits": hdf5plugin.Bitshuffle(cname="none"),
    "bits_small": hdf5plugin.Bitshuffle(nelems=72, cname="none"),
    "bitshuffle": hdf5plugin.Bitshuffle(cname="lz4"),
    "bzip2": hdf5plugin.BZip2(),
    "lz4": hdf5plugin.LZ4(),
    "zstd": hdf5plugin.Zstd(),
}
BUILT_IN = {
    "checksum": lambda creation: creation.set_fletcher32(),
    "shuffle": lambda creation: creation.set_shuffle(),
    "gzip": lambda creation: creation.set_deflate(1),
    "lzf": lambda creation: creation.set_filter(h5py.h5z.FILTER_LZF, h5py.h5z.FLAG_OPTIONAL),
    "offset": lambda creation: creation.set_scaleoffset(h5py.h5z.SO_INT, 0),
}
COMPRESSIONS = ["gzip", "lzf", "lz4", "zstd", "bzip2", "blosc", "blosc2", "bitshuffle"]
PIPELINES = [
    *([name] for name in [*PLUGINS, "checksum"]),
    *(["checksum", name] for name in COMPRESSIONS),
    *([name, "checksum"] for name in COMPRESSIONS),
    *(["bits", name] for name in ("gzip", "lz4", "zstd")),
    ["checksum", "shuffle", "lz4", "checksum"],
    ["shuffle", "checksum", "blosc"],
    ["lz4", "gzip"],
    ["gzip", "lz4", "shuffle"],
    ["zstd", "lzf", "blosc"],
    ["offset", "lz4"],
]
written = []


def add(path, expected, suffix=""):
    expected.tofile(f"{path}.expected")
    written.append({"name": path.name, "suffix": suffix})


def write(path, stack, chunks, pipeline):
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_chunk(chunks)
    for name in pipeline:
        if name in BUILT_IN:
            BUILT_IN[name](creation)
        else:
            creation.set_filter(PLUGINS[name].filter_id, h5py.h5z.FLAG_OPTIONAL, PLUGINS[name].filter_options)
    with h5py.File(path, "w") as file:
        space = h5py.h5s.create_simple(stack.shape)
        h5py.Dataset(h5py.h5d.create(file.id, b"data", h5py.h5t.py_create(stack.dtype), space, creation))[...] = stack
    with h5py.File(path) as file:
        assert np.array_equal(file["data"], stack), path
    add(path, stack.astype(stack.dtype.newbyteorder("=")))


def write_jpeg(path, stack):
    """As areaDetector does, which hands HDF5 chunks that are compressed already."""
    decoded = []
    with h5py.File(path, "w") as file:
        options = {"compression": JPEG, "allow_unknown_filter": True, "chunks": (1, *stack.shape[1:])}
        settings = (90, stack.shape[2], stack.shape[1], int(stack.ndim > 3))
        dataset = file.create_dataset("data", stack.shape, "uint8", compression_opts=settings, **options)
        for index, frame in enumerate(stack):
            Image.fromarray(frame).save(chunk := io.BytesIO(), "JPEG", quality=90)
            dataset.id.write_direct_chunk((index, *[0] * frame.ndim), chunk.getvalue())
            decoded.append(np.array(Image.open(chunk)))
    return np.array(decoded)


def write_damaged(folder, stack):
    """Frame 1 has one wrong bit, or is a sound chunk of too few pixels."""
    for name, pipeline in {"before": ["checksum", "lz4"], "after": ["bitshuffle", "checksum"]}.items():
        write(path := folder / f"wrong-bit-{name}.h5", stack, FRAME, pipeline)
        with h5py.File(path, "r+") as file:
            chunk = bytearray(file["data"].id.read_direct_chunk((1, 0, 0))[1])
            chunk[-1] ^= 1
            file["data"].id.write_direct_chunk((1, 0, 0), chunk)
    for name in ("blosc", "blosc2", "bzip2", "bits"):
        write(folder / "small.h5", stack[:, :20, :20] % 5, (1, 20, 20), [name])
        for kind, chunks in {"frames": FRAME, "tiles": (1, 30, 50)}.items():
            write(path := folder / f"short-{name}-{kind}.h5", stack, chunks, [name])
            with h5py.File(folder / "small.h5") as small, h5py.File(path, "r+") as file:
                file["data"].id.write_direct_chunk((1, 0, 0), small["data"].id.read_direct_chunk((1, 0, 0))[1])


def main(folder):
    stack = make_stack("uint16")
    write_damaged(folder, stack)
    written.clear()
    for pipeline in PIPELINES:
        for kind, chunks in {"frames": FRAME, "tiles": (2, 30, 51)}.items():
            write(folder / f"{'-'.join(pipeline)}-{kind}.h5", stack, chunks, pipeline)
    for dtype in ("uint8", "int32", "float64", ">u4"):
        for pipeline in (["blosc"], ["blosc2"], ["bits"], ["checksum", "shuffle", "gzip"]):
            other = make_stack(np.dtype(dtype).name).astype(dtype)
            write(folder / f"{'-'.join(pipeline)}-{dtype.strip('>')}.h5", other, FRAME, pipeline)
    noise = np.random.default_rng(1).integers(0, 65536, SHAPE, "uint16")
    large = np.full((2, 1100, 1001), 65535, "uint16")
    for name, pixels in {"noise": noise, "zeros": 0 * noise, "large": large}.items():
        for pipeline in (["blosc", "checksum"], ["blosc2"], ["checksum", "lzf"]):
            write(folder / f"{'-'.join(pipeline)}-{name}.h5", pixels, (1, *pixels.shape[1:]), pipeline)

    # Side by side, so that libhdf5 reads the sources, whose chunks have a size that our filters are not told.
    sources = ["checksum-lzf-large", "blosc2-large"]
    layout = h5py.VirtualLayout((2, 1100, 2002), "uint16")
    for index, name in enumerate(sources):
        layout[:, :, 1001 * index : 1001 * (index + 1)] = h5py.VirtualSource(f"{name}.h5", "data", large.shape)
    with h5py.File(folder / "virtual.h5", "w") as file:
        file.create_virtual_dataset("data", layout)
    add(folder / "virtual.h5", np.concatenate([large, large], axis=2))

    colour = np.random.default_rng(2).integers(0, 256, (*SHAPE, 3), "uint8")
    add(folder / "jpeg.h5", write_jpeg(folder / "jpeg.h5", colour[..., 0]))
    add(folder / "jpeg-rgb.h5", write_jpeg(folder / "jpeg-rgb.h5", colour)[..., 1], "::component=green")
    write_jpeg(folder / "cut-jpeg.h5", colour[..., 0])
    with h5py.File(folder / "cut-jpeg.h5", "r+") as file:
        file["data"].id.write_direct_chunk((1, 0, 0), file["data"].id.read_direct_chunk((1, 0, 0))[1][:3000])
    json.dump(written, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
