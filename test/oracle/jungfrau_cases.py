"""JUNGFRAU inputs, and Fiducial's results beside aare's: jungfrau_cases.py ACTION FOLDER ARGUMENT..."""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
from maps_cases import read, write

MODULE = (512, 1024)
BITS = np.array([0, 0x4000, 0xC000], np.uint16)
random = np.random.default_rng(31)


def gain_file(path, scale=1):
    gains = scale * np.array([41, -1.439, -0.1145, 100])[:, None, None] * random.normal(1, 0.03, (4, *MODULE))
    gains.tofile(path)
    return gains


def worst(ours, theirs):
    return float(np.max(np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1)))


def darks(folder):
    """Four frames in each stage. One pixel never switches, and another fails to once."""
    pedestals = random.normal(np.array([2500, 13500, 14000])[:, None, None], 150, (3, *MODULE))
    runs = np.rint(pedestals[:, None] + random.normal(0, 10, (3, 4, *MODULE))).astype(np.uint16)
    runs |= BITS[:, None, None, None]
    runs[1, :, 5, 7] = runs[0, :, 5, 7]
    runs[2, 1, 9, 9] = runs[0, 0, 9, 9]
    for stage, run in enumerate(runs):
        write(folder / f"g{stage}.h5", run)


def pedestals_beside_aare(folder, result, master=None):
    """aare sorts every sample by its own gain bits, so each run goes to it alone."""
    import aare

    ours = read(result)
    if master:
        with aare.RawFile(master) as file:
            runs = [file.read()[1]]
    else:
        runs = [read(folder / f"g{stage}.h5")["data"] for stage in range(3)]
    answers = []
    for stage, run in enumerate(runs):
        theirs = aare.calculate_pedestal(run, n_threads=1)[stage]
        is_right = (run & 0xC000) == BITS[stage]
        known, is_whole = is_right.any(0), is_right.all(0)
        answers.append(
            {
                "pedestal": worst(ours["pedestal"][stage][known], theirs[known]),
                "noise": worst(ours["noise"][stage][is_whole], run.std(0, ddof=1)[is_whole]),
                "unknown": np.argwhere(np.isnan(ours["pedestal"][stage])).tolist(),
                "countsWrongGain": bool(np.array_equal(ours["wrong_gain_count"][stage], (~is_right).sum(0))),
            }
        )
    return {"stages": answers, "neverSwitches": int(ours["pixel_mask"][5, 7])}


def gains(folder):
    with h5py.File(folder / "gains.h5", "w") as file:
        file["gains"] = gain_file(folder / "gains.bin")


def conversion_beside_aare(folder, result, psi, high_gain="no"):
    import aare

    raw = np.fromfile(f"{psi}/mod5_raw0.bin", "<u2").reshape(1, *MODULE)
    pedestals = np.stack([np.fromfile(f"{psi}/mod5_pedeG{stage}.bin", "<f4").reshape(MODULE) for stage in range(3)])
    calibration = aare.load_calibration(folder / "gains.bin", hg0=high_gain == "yes")
    theirs = aare.apply_calibration(raw, pd=pedestals.astype(float), cal=calibration, n_threads=1)
    ours = read(result)["data"]
    stage = np.minimum(raw >> 14, 2)
    is_invalid = np.isin(raw, (0x4000, 0xC000, 0xFFFF)) | (np.choose(stage, pedestals) == 0)
    return {
        "worst": worst(ours[~is_invalid], theirs[~is_invalid]),
        "invalidAgree": bool(np.array_equal(np.isnan(ours), is_invalid)),
        "stages": np.bincount(stage[~is_invalid]).tolist(),
    }


def modules(folder):
    """Two modules, one above the other, evenly lit with 4 and with 8 photons of 10 keV for each pixel's area."""
    rows, columns = np.isin(np.arange(512), (255, 256)), np.isin(np.arange(1024), (255, 256, 511, 512, 767, 768))
    area = np.outer(1 + rows, 1 + columns)
    for module, gain in enumerate((40, 20)):
        (np.array([gain, -1.4, -0.1])[:, None, None] * np.ones(MODULE)).tofile(folder / f"gain_{module}.bin")
    np.full((3, 1024, 1024), 1000, "<f4").tofile(folder / "pedestals.bin")
    write(folder / "lit.h5", np.tile(1000 + 1600 * area, (2, 2, 1)).astype(np.uint16))


def describe(_, result, name="data"):
    """The first frame's distinct values, with how often each occurs, and the value in its top right corner."""
    image = read(result)[name]
    image = image.reshape(-1, *image.shape[-2:])[0].round(3)
    values, counts = np.unique(image, return_counts=True)
    counted = {f"{value:g}": int(count) for value, count in zip(values, counts, strict=True)}
    return {"shape": image.shape, "counts": counted, "topRight": float(image[0, -1])}


if __name__ == "__main__":
    action, folder, *arguments = sys.argv[1:]
    print(json.dumps(globals()[action](Path(folder), *arguments)))
