"""Simulates series with planted values, and judges the maps made from them: maps_cases.py ACTION FOLDER ARGUMENT..."""

import json
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

DEAD, WEAK, HOT, NOISY, STUCK, CLUSTER, LINE = (1 << bit for bit in range(1, 8))
random = np.random.default_rng(11)


def write(path, frames, exposure=None, **detector):
    with h5py.File(path, "w") as file:
        file["/entry/data/data"] = frames
        for name, value in detector.items():
            file[f"/entry/instrument/detector/{name}"] = value
        if exposure is not None:
            file["/entry/instrument/detector/count_time"] = exposure
            file["/entry/instrument/detector/count_time"].attrs["units"] = "s"


def read(path):
    with h5py.File(path) as file:
        return {name: item[()] for name, item in file["/entry/data"].items()}


def plant(shape, each, kinds):
    planted = np.zeros(shape, np.uint32)
    planted.flat[random.choice(planted.size, each * len(kinds), replace=False)] = np.repeat(kinds, each)
    return planted


def with_cosmics(frames, rate, least):
    hit = random.random(frames.shape) < rate
    frames[hit] += least * (1 + random.exponential(5, hit.sum()))
    return frames


def double_area(shape):
    return np.outer(*(1 + np.isin(np.arange(length), (255, 256)) for length in shape))


def beam(shape):
    rows, columns = np.indices(shape)
    return np.exp(-((rows - 120) ** 2 + (columns - 200) ** 2) / (2 * 170**2))


def integrating(folder):
    """Four chips with their own offsets and columns, double pixels between them, and a beam with a shape."""
    shape, frames, gain = (300, 400), 24, 2.0
    rows, columns = np.indices(shape)
    area = double_area(shape)
    planted = plant(shape, 100, [DEAD, WEAK, HOT, NOISY, STUCK])
    planted[:, 77] = HOT
    planted[190, :] = DEAD
    planted[40:43, 330:333] = planted[100:130, 10:40] = DEAD
    column_offsets = random.normal(0, 6, (2, shape[1]))[(rows > 255) * 1, columns]
    dark = 300 + 80 * (rows > 255) - 50 * (columns > 255) + 0.2 * rows + column_offsets + 30 * area
    dark += random.normal(0, 2, shape) + (planted == HOT) * random.uniform(80, 2000, shape)
    noise = 4 * np.sqrt(area) * np.where(planted == NOISY, 5, 1)
    response = random.normal(1, 0.02, shape) * area
    response *= np.select([planted == DEAD, planted == WEAK], [0, random.uniform(0.3, 0.7, shape)], 1)

    def expose(photons):
        flicker = random.normal(1, 0.01, (frames, 1, 1))
        signal = gain * random.poisson(photons * response * beam(shape) * flicker)
        stack = with_cosmics(dark + signal + noise * random.normal(size=signal.shape), 1e-3, 100 + photons)
        stack[:, planted == STUCK] = 340
        return np.round(stack).clip(0, 60000).astype(np.uint16)

    write(folder / "darks.h5", expose(0), 0.1)
    write(folder / "flats.h5", expose(3000), 0.1)
    np.savez(folder / "truth.npz", planted=planted, dark=dark, noise=noise, response=response, light=beam(shape))


def counting(folder):
    """0.01 counts a pixel in the dark, where every median and MAD is zero."""
    shape, frames = (280, 300), 100
    area = double_area(shape)
    planted = plant(shape, 100, [DEAD, WEAK, HOT])
    dark = np.where(planted == HOT, random.uniform(0.3, 30, shape), 0.01 * area) * (planted != DEAD)
    response = random.normal(1, 0.01, shape) * area * np.select([planted == DEAD, planted == WEAK], [0, 0.5], 1)
    darks = with_cosmics(random.poisson(dark, (frames, *shape)).astype(float), 1e-4, 100)
    write(folder / "darks.h5", darks.astype(np.uint32))
    write(folder / "flats.h5", random.poisson(dark + 40 * response, (20, *shape)).astype(np.uint32))
    np.savez(folder / "truth.npz", planted=planted, dark=dark, noise=np.sqrt(dark), response=response, light=1)


def judge(folder, result, shape_removed="no"):
    truth, maps = np.load(folder / "truth.npz"), read(result)
    planted, mask = truth["planted"], maps["pixel_mask"]
    sound = (planted == 0) & (mask == 0)
    flat = truth["response"] * (1 if shape_removed == "yes" else truth["light"])
    flat /= np.median(flat[sound])
    dark_error, flat_error = (maps["dark"] - truth["dark"])[sound], (maps["flat"] - flat)[sound]
    names = {"dead": DEAD, "weak": WEAK, "hot": HOT, "noisy": NOISY, "stuck": STUCK}
    return {
        "found": {name: np.mean(mask[planted == bit] & bit > 0) for name, bit in names.items() if bit in planted},
        "falseShare": np.mean(mask[planted == 0] > 0),
        "clusterFound": bool(np.all(mask[40:43, 330:333] & CLUSTER)),
        "darkRatio": maps["dark"][sound].mean(dtype=float) / truth["dark"][sound].mean(),
        "worstDarkError": np.abs(dark_error).max(),
        "darkVarianceRatio": np.mean(dark_error**2) / maps["dark_variance"][sound].mean(dtype=float),
        "noiseRatio": np.sqrt(np.mean(maps["noise"][sound].astype(float) ** 2) / np.mean(truth["noise"][sound] ** 2)),
        "flatMedian": float(np.median(maps["flat"][mask == 0])),
        "flatError": np.sqrt(np.mean((flat_error / flat[sound]) ** 2)),
        "flatVarianceRatio": np.mean(flat_error**2) / maps["flat_variance"][sound].mean(dtype=float),
    }


def transfer(folder, bend):
    """Gain 2.5, read noise 6 and a well of 50,000 ADU, under uneven and unsteady light. s·(1 + bend·s) is linear."""
    shape, bend = (160, 200), float(bend)
    dark = random.normal(400, 10, shape)
    light = random.normal(1, 0.01, shape) * np.linspace(0.97, 1.03, shape[1])

    def expose(photons, frames):
        flicker = 1 + 0.002 * np.resize([1, -1], (frames, 1, 1))
        linear = 2.5 * random.poisson(photons * light * flicker)
        signal = np.minimum(2 * linear / (1 + np.sqrt(1 + 4 * bend * linear)), 50_000)
        stack = with_cosmics(dark + signal + random.normal(0, 6, signal.shape), 2e-4, 2000)
        return np.round(stack).clip(0, 65000).astype(np.uint16)

    write(folder / "darks.h5", expose(0, 10))
    exposures = np.linspace(0.05, 1.2, 20)
    pairs = [expose(20_000 * exposure, 2) for exposure in exposures]
    for level, (exposure, pair) in enumerate(zip(exposures, pairs, strict=True)):
        write(folder / f"level_{level}.h5", pair, exposure)
    write(folder / "pairs.h5", np.concatenate(pairs))


def dark_current(folder):
    shape = (60, 80)
    offset, current = random.normal(200, 5, shape), random.uniform(20, 60, shape)
    for exposure in (0.5, 2, 8):
        frames = offset + random.poisson(current * exposure, (20, *shape)) + random.normal(0, 3, (20, *shape))
        write(folder / f"dark_{exposure}.h5", with_cosmics(frames, 1e-3, 500).astype(np.float32), exposure)
    np.savez(folder / "truth.npz", dark_offset=offset, dark_current=current, dark=offset + 4 * current)


def judge_dark_current(folder, result):
    """The errors in units of their stated uncertainty."""
    maps = read(result)
    errors = {name: maps[name] - truth for name, truth in np.load(folder / "truth.npz").items()}
    scaled = {name: error / np.sqrt(maps[f"{name}_variance"].mean()) for name, error in errors.items()}
    return {name: {"mean": error.mean(), "spread": error.std()} for name, error in scaled.items()}


def linked(folder):
    """Three linked files of five frames, valued 10, 20 and 60, of which the second is gone."""
    with h5py.File(folder / "run_master.h5", "w") as master:
        for number, value in enumerate((10, 20, 60), 1):
            write(folder / f"run_data_{number:06}.h5", np.full((5, 2, 2), value, np.uint16))
            master[f"/entry/data/data_{number:06}"] = h5py.ExternalLink(f"run_data_{number:06}.h5", "/entry/data/data")
    (folder / "run_data_000002.h5").unlink()


def overloaded(folder):
    """The first pixel is always 65535 and in the file's mask. The second is 65535 once."""
    frames = np.full((3, 2, 2), 10, np.uint16)
    frames[:, 0, 0] = frames[1, 0, 1] = 65535
    write(folder / "overloaded.h5", frames, pixel_mask=np.array([[8, 0], [0, 0]], np.uint32))


def long(folder):
    """20,000 frames of 256 × 256: the first 120 are 0, and the rest 100."""
    with h5py.File(folder / "long.h5", "w") as file:
        data = file.create_dataset("/frames", (20_000, 256, 256), "u2", chunks=(1, 256, 256), **hdf5plugin.Bitshuffle())
        data[0], data[120] = 0, 100
        dim, lit = (data.id.read_direct_chunk((index, 0, 0))[1] for index in (0, 120))
        for index in range(20_000):
            data.id.write_direct_chunk((index, 0, 0), dim if index < 120 else lit)


def distinct(_, result):
    return {name: np.unique(values).tolist() for name, values in read(result).items()}


def faulty(folder):
    """Small series that maps must refuse or warn of."""

    def noise(level, sigma, shape=(8, 40, 50)):
        return random.normal(level, sigma, shape).round().astype(np.uint16)

    write(folder / "darks.h5", noise(100, 3), 0.1)
    write(folder / "one.h5", noise(100, 3)[:1])
    write(folder / "unlit.h5", noise(100, 3))
    write(folder / "narrow.h5", noise(3000, 50, (8, 50, 40)))
    write(folder / "overloaded.h5", np.where(np.arange(50) < 20, 65535, noise(60000, 200)).astype(np.uint16))
    write(folder / "clipped.h5", np.minimum(noise(4080, 60), 4095))
    write(folder / "longer.h5", noise(3000, 50), 0.5, flatfield_applied=1)
    write(folder / "beam_loss.h5", np.where(np.arange(8)[:, None, None] == 5, noise(100, 3), noise(3000, 50)))


def same_bits(_, first, second):
    a, b = read(first), read(second)
    return {name: name in b and a[name].tobytes() == b[name].tobytes() for name in a}


if __name__ == "__main__":
    action, folder, *arguments = sys.argv[1:]
    print(json.dumps(globals()[action](Path(folder), *arguments)))
