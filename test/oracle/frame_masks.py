"""Writes simulated files with a mask for each frame, or with unwritten frames: frame_masks.py FOLDER."""

import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

folder = Path(sys.argv[1])
DATA, DETECTOR = "/entry/data/data", "/entry/instrument/detector/"
MASK, SHAPE = DETECTOR + "pixel_mask", (20, 30)


def write(name, items, **storage):
    (folder / name).parent.mkdir(exist_ok=True)
    with h5py.File(folder / name, "w") as file:
        for path, value in items.items():
            if isinstance(value, h5py.VirtualLayout):
                file.create_virtual_dataset(path, value)
            elif isinstance(value, np.ndarray):
                file.create_dataset(path, data=value, **storage)
            else:
                file[path] = value


def masks(*leading, first=0):
    """Image n rules out pixel first + n."""
    images = np.zeros((int(np.prod(leading)), SHAPE[0] * SHAPE[1]), "uint32")
    images[np.arange(len(images)), first + np.arange(len(images))] = 2
    return images.reshape(*leading, *SHAPE)


def tens(*leading):
    return np.full((*leading, *SHAPE), 10, "uint16")


packed = {"chunks": (1, *SHAPE), **hdf5plugin.Bitshuffle()}
write("packed.h5", {DATA: np.where(masks(5), 9999, tens(5)), MASK: masks(5) | 1 << 31}, **packed)
gap = masks(first=50)
thresholds = {f"{DETECTOR}threshold_{at + 1}_channel/pixel_mask": masks(first=at) | gap for at in range(2)}
write("thresholds.h5", {DATA: tens(3, 2), **thresholds})
write("alike.h5", {DATA: tens(3, 2), **dict.fromkeys(thresholds, gap)})
named = {"/entry/data/channel": ["threshold_1", "threshold_2"]}
write("each.h5", {DATA: tens(3, 2), MASK: masks(3, 2), **named})
write("moments.h5", {DATA: tens(3, 2), MASK: masks(3), **named})
write("channels.h5", {DATA: tens(3, 2), MASK: masks(2), **named})
write("miscounted.h5", {DATA: tens(5), MASK: masks(3)})
for number in range(66):
    write(f"long/frame_{number}.h5", {DATA: tens(), MASK: masks(first=number)})
for number in range(3):
    write(f"files/frame_{number}.h5", {DATA: tens(1), MASK: masks(first=number) | gap})
    write(f"same/frame_{number}.h5", {DATA: tens(1), MASK: gap})
    write(f"scan_data_{number + 1:06}.h5", {DATA: tens(2)})
links = {f"/entry/data/data_{n:06}": h5py.ExternalLink(f"scan_data_{n:06}.h5", DATA) for n in (1, 2, 3)}
write("scan_master.h5", {**links, MASK: masks(6)})
interleaved = h5py.VirtualLayout((6, *SHAPE), "uint16")
for number in range(3):
    interleaved[number::3] = h5py.VirtualSource(f"scan_data_{number + 1:06}.h5", DATA, (2, *SHAPE))
write("virtual.h5", {DATA: interleaved, MASK: masks(6)})
(folder / "scan_data_000002.h5").unlink()

levels = 100 * np.arange(3, dtype="uint16")[:, None, None, None] + np.arange(4, dtype="uint16")[:, None, None]
write("modules.h5", {DATA: tens(3, 4) + levels, MASK: masks(4)})
write("modules_each.h5", {DATA: tens(3, 4) + levels, MASK: masks(3, 4)})
write("modules_dark.h5", {DATA: tens(4) + levels[0]})

random = np.random.default_rng(1)


def in_part(name, frames, written, values, dtype="uint16", shape=SHAPE, **storage):
    with h5py.File(folder / name, "w") as file:
        dataset = file.create_dataset(DATA, (frames, *shape), dtype, **storage)
        for frame in written:
            dataset[frame] = random.poisson(values, shape) if isinstance(values, float) else values


in_part("stopped.h5", 10, range(6), 100)
in_part("swapped.h5", 10, range(6), 100, ">f8")
in_part("filled.h5", 10, range(2, 6), 100, "int32", fillvalue=7)
in_part("skipped.h5", 10, [0, 1, 4, 5, 6, 7, 8, 9], 0.5)
in_part("faint.h5", 10, range(6), 0.01, shape=(100, 100))
in_part("chunked.h5", 12, range(6), 100, chunks=(4, 10, 10), compression="gzip")
in_part("many.h5", 3000, range(2500), 100)
in_part("shutter.h5", 10, range(2, 10), 100)
in_part("sparse.h5", 40, range(39), 0.002)
in_part("hits.h5", 10, [0, 3, 4, 8], 0.01, shape=(100, 100))
in_part("zeros.h5", 10, range(10), 0)
print("{}")
