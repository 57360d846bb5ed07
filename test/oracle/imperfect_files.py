"""Writes series with headers, holes and damage: imperfect_files.py FOLDER."""

import struct
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import tifffile

SHAPE = (6, 8)
DATA = "/entry/data/data"


def constant(frames, value, dtype="uint16"):
    return np.full((frames, *SHAPE), value, dtype)


def write(path, datasets, **options):
    with h5py.File(path, "w") as file:
        for name, data in datasets.items():
            file.create_dataset(name, data=data, **options)


def write_linked(folder):
    """Three data files of five frames, valued 10, 20 and 60, behind a master and a virtual dataset."""
    folder.mkdir()
    with h5py.File(folder / "scan_master.h5", "w") as master:
        for number, value in enumerate((10, 20, 60), 1):
            name = f"scan_data_{number:06}.h5"
            write(folder / name, {DATA: constant(5, value)})
            master[f"/entry/data/data_{number:06}"] = h5py.ExternalLink(name, DATA)
        detector = master.create_group("/entry/instrument/detector")
        detector["detectorSpecific/nimages"] = 15
        mask = np.zeros(SHAPE, "uint32")
        mask[0, :3] = [1, 1 << 8, 1 << 31]
        detector["detectorSpecific/pixel_mask"] = mask
        detector["flatfield_correction_applied"] = 1
        detector["count_time"] = 100.0
        detector["count_time"].attrs["units"] = "ms"
        detector["x_pixel_size"] = 75.0
    with h5py.File(folder.parent / "virtual.h5", "w") as file:
        layout = h5py.VirtualLayout((16, *SHAPE), "uint16")
        for number in (1, 2, 3):
            source = h5py.VirtualSource(f"{folder.name}/scan_data_{number:06}.h5", DATA, (5, *SHAPE))
            layout[5 * number - 5 : 5 * number] = source
        file.create_virtual_dataset(DATA, layout)


def write_damaged(folder):
    noise = np.random.default_rng(2).integers(0, 50, (40, 64, 64), "uint32")
    codecs = {"bitshuffle": hdf5plugin.Bitshuffle(cname="lz4"), "gzip": {"compression": "gzip"}}
    for name, options in codecs.items():
        for tiles, chunk in (("", (1, 64, 64)), ("-tiles", (1, 32, 64))):
            path = folder / f"corrupt-{name}{tiles}.h5"
            write(path, {DATA: noise}, chunks=chunk, **options)
            with h5py.File(path, "r+") as file:
                _, packed = file[DATA].id.read_direct_chunk((37, 0, 0))
                file[DATA].id.write_direct_chunk((37, 0, 0), packed[: len(packed) // 2])
    write(folder / "short-chunk.h5", {DATA: noise}, chunks=(1, 32, 64), **codecs["bitshuffle"])
    write(folder / "small.h5", {DATA: noise[:1, :8]}, chunks=(1, 8, 64), **codecs["bitshuffle"])
    with h5py.File(folder / "short-chunk.h5", "r+") as file, h5py.File(folder / "small.h5") as small:
        file[DATA].id.write_direct_chunk((37, 0, 0), small[DATA].id.read_direct_chunk((0, 0, 0))[1])

    write(folder / "whole.h5", {DATA: noise})
    tifffile.imwrite(folder / "whole.tif", noise[0])
    tifffile.imwrite(folder / "pages.tif", noise, photometric="minisblack")
    for name in ("whole.h5", "whole.tif", "pages.tif"):
        content = (folder / name).read_bytes()
        (folder / f"cut-{name}").write_bytes(content[: len(content) * 2 // 3])

    # Four rows of pixels, then a directory that claims five.
    tags = {256: 8, 257: 5, 258: 8, 259: 1, 262: 1, 273: 8, 278: 5, 279: 32}
    directory = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    (folder / "tall.tif").write_bytes(b"II*\0" + struct.pack("<I32xH", 40, len(tags)) + directory + bytes(4))

    tifffile.imwrite(folder / "bad-tag.tif", constant(1, 7, "uint32")[0], extratags=[(65000, "I", 4, [1] * 4, True)])
    content = bytearray((folder / "bad-tag.tif").read_bytes())
    struct.pack_into("<I", content, content.index(struct.pack("<HHI", 65000, 4, 4)) + 8, 1 << 30)
    (folder / "bad-tag.tif").write_bytes(content)


def main(folder):
    write_linked(folder / "linked")
    write_damaged(folder)
    with h5py.File(folder / "unwritten.h5", "w") as file:
        frames = file.create_dataset(DATA, (4, *SHAPE), "uint16", chunks=(1, 3, 8))
        frames[0] = frames[3] = 5
        frames[2, :3] = 5
    with h5py.File(folder / "huge.h5", "w") as file:
        file.create_dataset(DATA, (1, 10**6, 10**6), "uint16", chunks=(1, 10, 10))
    write(folder / "zfp.h5", {DATA: constant(2, 1).astype("float32")}, **hdf5plugin.Zfp())
    write(folder / "two-datasets.h5", {"a": constant(1, 1), "b/c": constant(2, 2)})
    write(
        folder / "with-extras.h5", {"scan": np.full((2, 12, 12), 3, "u2"), "dark": np.ones((12, 12)), "UB": np.eye(3)}
    )
    write(folder / "no-images.h5", {"line": np.arange(5)})
    write(folder / "float64.h5", {DATA: constant(1, 1, "float64")})
    write(folder / "bool-mask.h5", {"mask": np.eye(*SHAPE, dtype=bool)})
    write(folder / "dark-1s.h5", {DATA: constant(1, 1), "/entry/instrument/detector/count_time": 1.0})
    with h5py.File(folder / "dark-1s.h5", "r+") as file:
        file["/entry/instrument/detector/count_time"].attrs["units"] = "s"
    tifffile.imwrite(folder / "colour.tif", np.zeros((*SHAPE, 3), "uint8"), photometric="rgb")
    print("null")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
