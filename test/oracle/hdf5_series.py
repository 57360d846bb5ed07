"""Writes HDF5 series with channels, virtual datasets and many data files: hdf5_series.py FOLDER.

Each image is filled with one value, so that a test can tell where it came from.
"""

import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
from h5py import h5d, h5p, h5s, h5t

SHAPE = (6, 8)
DATA = "/entry/data/data"


def write(path, values, shape=SHAPE, **options):
    values = np.array(values, "uint16")
    with h5py.File(path, "w") as file:
        file.create_dataset(DATA, data=values[..., None, None] * np.ones(shape, "uint16"), **options)


def virtual(path, shape, parts):
    """Each part is where it goes, its file, that file's shape, and what it takes from there."""
    layout = h5py.VirtualLayout(shape, "uint16")
    for target, name, source_shape, taken in parts:
        layout[target] = h5py.VirtualSource(name, DATA, source_shape)[taken]
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset(DATA, layout, fillvalue=999)


def unlimited(path, mappings):
    """Each mapping is a file's name, and the start, stride, count and block of frames in the target and the source."""

    def frames(start, stride, count, block):
        space = h5s.create_simple((1 if count > 1 else block, *SHAPE), (h5s.UNLIMITED, *SHAPE))
        space.select_hyperslab((start, 0, 0), (count, 1, 1), (stride, 1, 1), (block, *SHAPE))
        return space

    creation = h5p.create(h5p.DATASET_CREATE)
    for name, target, source in mappings:
        creation.set_virtual(frames(*target), name.encode(), DATA.encode(), frames(*source))
    with h5py.File(path, "w") as file:
        h5d.create(file.id, b"data", h5t.NATIVE_UINT16, frames(0, 1, h5s.UNLIMITED, 1), creation)


def write_virtual(folder):
    s = np.s_
    write(folder / "top.h5", [1, 2, 3], (2, 8))
    write(folder / "bottom.h5", [4, 5], (2, 8), compression="lzf")
    modules = [(s[:, :2], "top.h5", (3, 2, 8), ...), (s[:, 4:], "bottom.h5", (3, 2, 8), s[:3])]
    virtual(folder / "modules.h5", (3, *SHAPE), modules)
    virtual(folder / "ragged.h5", (3, *SHAPE), [modules[0], (s[1:, 4:], "bottom.h5", (2, 2, 8), ...)])
    write(folder / "even.h5", [10, 12, 14], maxshape=(None, *SHAPE))
    write(folder / "odd.h5", [11], maxshape=(None, *SHAPE))
    turns = [(s[::2], "even.h5", (3, *SHAPE), ...), (s[1::2], "absent.h5", (3, *SHAPE), ...)]
    virtual(folder / "turns.h5", (6, *SHAPE), turns)
    virtual(folder / "picked.h5", (2, *SHAPE), [(..., "even.h5", (3, *SHAPE), s[::2])])
    with h5py.File(folder / "own-links.h5", "w") as file:
        file["link"] = h5py.ExternalLink("even.h5", DATA)
        layout = h5py.VirtualLayout((3, *SHAPE), "uint16")
        layout[...] = h5py.VirtualSource(".", "link", (3, *SHAPE))
        file.create_virtual_dataset(DATA, layout)
    every = (0, 1, h5s.UNLIMITED, 1)
    unlimited(
        folder / "unlimited.h5",
        [(f"{name}.h5", (n, 2, h5s.UNLIMITED, 1), every) for n, name in enumerate(["even", "odd"])],
    )
    for block in (0, 2):
        write(folder / f"block{block}.h5", [20 + 2 * block, 21 + 2 * block])
    unlimited(folder / "numbered.h5", [("block%b.h5", (0, 2, h5s.UNLIMITED, 2), (0, 1, 1, 2))])


def write_channels(folder):
    values = 10 * np.arange(1, 8)[:, None] + np.arange(2)
    write(folder / "dual_data_000001.h5", values, chunks=(1, 1, *SHAPE), **hdf5plugin.Bitshuffle())
    virtual(folder / "dual_master.h5", (7, 2, *SHAPE), [(..., "dual_data_000001.h5", (7, 2, *SHAPE), ...)])
    with h5py.File(folder / "dual_master.h5", "r+") as file:
        file["/entry/data/channel"] = ["threshold_1", "threshold_2"]
        detector = file.create_group("/entry/instrument/detector")
        for number in (1, 2):
            detector[f"threshold_{number}_channel/pixel_mask"] = (np.arange(48) < number).reshape(SHAPE).astype("u4")
        for name, value, unit in [
            ("module/fast_pixel_direction", 0.075, "mm"),
            ("beam_center_x", 1.5, "mm"),
            ("/entry/instrument/beam/incident_energy", 12.398419843, "keV"),
        ]:
            detector[name] = value
            detector[name].attrs["units"] = unit
    write(folder / "scan.h5", np.arange(12).reshape(2, 6), chunks=(1, 1, *SHAPE), compression="gzip")


def write_long(folder):
    """Thirty data files of three frames, but the tenth has two and the twentieth an unwritten one."""
    with h5py.File(folder / "long_master.h5", "w") as master:
        for number in range(1, 31):
            name = f"long_data_{number:06}.h5"
            write(
                folder / name, [number] * (2 if number in (10, 20) else 3), maxshape=(None, *SHAPE), chunks=(1, *SHAPE)
            )
            master[f"/entry/data/data_{number:06}"] = h5py.ExternalLink(name, DATA)
    with h5py.File(folder / "long_data_000020.h5", "r+") as file:
        file[DATA].resize(3, 0)
    write(folder / "growing_data_000001.h5", [7], (40, 50))
    with h5py.File(folder / "growing_master.h5", "w") as master:
        for number in ("000001", "000002"):
            master[f"/entry/data/data_{number}"] = h5py.ExternalLink(f"growing_data_{number}.h5", DATA)
    with h5py.File(folder / "holes.h5", "w") as file:
        frames = file.create_dataset(DATA, (2000, *SHAPE), "uint16", chunks=(1, *SHAPE))
        frames[2:1500] = frames[1502:] = 1


if __name__ == "__main__":
    for each in (write_virtual, write_channels, write_long):
        each(Path(sys.argv[1]))
    print("null")
