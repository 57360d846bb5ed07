"""Writes small simulated inputs for the jobs that the demo has none for: simulate.py FOLDER SET

RandomState is used because NumPy keeps its stream fixed. Everything is rounded, so no last bit of a sine gets out.
"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np

random = np.random.RandomState(7)
STAGE_BITS = (0, 0x4000, 0xC000)
STAGE_PEDESTALS = (2500, 13500, 14000)
STAGE_GAINS = (41, -1.439, -0.1145)


def write(path, values, dtype="uint16", exposure=None):
    if np.issubdtype(dtype, np.integer):
        values = np.rint(values)
    with h5py.File(path, "w") as file:
        file.create_group("entry").attrs["simulated"] = "true"
        file["/entry/data/data"] = np.asarray(values).astype(dtype)
        if exposure is not None:
            file["/entry/instrument/detector/count_time"] = exposure
            file["/entry/instrument/detector/count_time"].attrs["units"] = "s"


class Camera:
    """An integrating detector of 2 ADU a photon, with a hot pixel and a dead one."""

    def __init__(self, shape):
        self.shape = shape
        self.dark = 100 + random.normal(0, 2, shape)
        self.flat = 1 + random.normal(0, 0.02, shape)
        self.dark[5, 9] = 900
        self.flat[11, 3] = 0

    def expose(self, frames, photons=0, bend=0):
        signal = 2.0 * random.poisson(photons * self.flat, (frames, *self.shape))
        return self.dark + signal * (1 - bend * signal) + random.normal(0, 3, signal.shape)


def levels(folder, shape):
    camera = Camera(shape)
    write(folder / "level-darks.h5", camera.expose(6), exposure=0.1)
    for level in range(1, 7):
        write(folder / f"level-{level}.h5", camera.expose(4, 3000 * level, bend=1e-6), exposure=0.1 * level)
    for seconds in (1, 4, 9):
        write(folder / f"dark-{seconds}s.h5", camera.expose(4, 20 * seconds), exposure=seconds)


def jungfrau(folder, shape):
    pedestals = random.normal(np.array(STAGE_PEDESTALS)[:, None, None], 100, (3, *shape))
    for stage, bits in enumerate(STAGE_BITS):
        write(folder / f"g{stage}.h5", bits + pedestals[stage] + random.normal(0, 8, (3, *shape)))
    gains = np.array(STAGE_GAINS)[:, None, None] * random.normal(1, 0.03, (3, *shape)).round(3)
    with h5py.File(folder / "gains.h5", "w") as file:
        file["gains"] = gains
    stage = random.choice(3, (2, *shape), p=(0.9, 0.07, 0.03))
    energy = 12.4 * random.poisson(np.array([4, 200, 3000])[stage])
    words = np.array(STAGE_BITS)[stage] + np.choose(stage, pedestals) + np.choose(stage, gains) * energy
    words[0, 3, 4:7] = 0xFFFF, 0x4000, 0xC000
    write(folder / "jungfrau.h5", words)


def holes(folder, shape):
    """A square grid of holes, 16 pixels apart, under a barrel distortion."""
    rows, columns = np.indices(shape) + 0.5
    y, x = 2 * rows / shape[0] - 1, 2 * columns / shape[1] - 1
    row_shift, column_shift = 2 * y * (x * x + y * y) + 0.7 * x, 2 * x * (x * x + y * y) + x * y
    off = np.hypot((rows + row_shift + 3) % 16 - 8, (columns + column_shift + 5) % 16 - 8)
    write(folder / "holes.h5", random.poisson(20 + 3000 / (1 + np.exp((off - 2.5) / 0.5))))
    write(folder / "row-shift.h5", row_shift.round(3), "float32")
    write(folder / "column-shift.h5", column_shift.round(3), "float32")


def counting(folder, shape):
    """Photon counts with a gap of -1, an error of -2 and a pixel at 70,000."""
    frames = random.poisson(3, (6, *shape))
    frames[:, 20:23] = -1
    frames[:, 4, 6] = -2
    frames[2, 9, 9] = 70_000
    write(folder / "counts.h5", frames, "int32")
    write(folder / "floats.h5", np.where(frames < 0, np.nan, frames * 0.75), "float32")


def for_digests(folder):
    demo_shape = (480, 600)
    levels(folder, (48, 64))
    jungfrau(folder, (512, 1024))
    holes(folder, demo_shape)
    counting(folder, (48, 64))
    write(folder / "dark-variance.h5", random.randint(4, 12, demo_shape) / 16, "float32")
    write(folder / "flat-variance.h5", random.randint(4, 12, demo_shape) / 2**16, "float32")


def lab6_photons(shape, distance):
    """LaB6 at 0.5 Å on pixels of 200 µm. The lower half of the detector lies 0.3 pixels to the side."""
    rows, columns = np.indices(shape) + 0.5
    radius = 0.2 * np.hypot(rows - 44.3, columns + 0.3 * (rows > shape[0] / 2) - 60.6)
    lines = [2 * np.arcsin(0.5 * np.sqrt(n) / (2 * 4.156826)) for n in range(1, 23) if n not in (7, 15)]
    away = (np.arctan2(radius, distance)[..., None] - lines) * distance / 0.2
    return 10 + 400 * np.exp(-0.5 * (away / 0.8) ** 2).sum(-1)


def for_fixtures(folder):
    shape = (96, 112)
    camera = Camera(shape)
    write(folder / "darks.h5", camera.expose(5), exposure=0.1)
    write(folder / "flats.h5", camera.expose(3, 2000), exposure=0.1)
    write(folder / "rings.h5", camera.expose(1, lab6_photons(shape, 36)), exposure=0.1)
    write(folder / "sample.h5", camera.expose(4, 30 + np.indices(shape)[1] / 4), exposure=0.1)
    mask = np.zeros(shape)
    mask[40:49, 56:65] = 1
    write(folder / "mask.h5", mask, "uint8")
    levels(folder, (24, 32))
    jungfrau(folder, (24, 32))
    counting(folder, (24, 32))
    holes(folder, shape)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    {"digests": for_digests, "fixtures": for_fixtures}[sys.argv[2]](folder)
    print(json.dumps(sorted(path.name for path in folder.iterdir())))
