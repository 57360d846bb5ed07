"""Writes a long simulated series: simulate_series.py KIND FOLDER FRAMES DISTINCT_FRAMES.

The distinct frames follow one another round and round, each copy with bytes of its own in the file.
"""

import io
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
from pyFAI.calibrant import get_calibrant
from pyFAI.detectors import detector_factory
from pyFAI.integrator.azimuthal import AzimuthalIntegrator

DETECTORS = {"eiger4m": "Eiger2_4M", "eiger16m": "Eiger2_16M", "uncompressed4m": "Eiger2_4M"}
MODULE = (512, 1024)


def integrator_for(name):
    detector = detector_factory(name)
    scale = detector.shape[0] / 2162
    place = (0.15 * scale, 0.075 * scale, 0.09 * scale)
    return AzimuthalIntegrator(*place, 0.02, -0.01, 0, detector=detector, wavelength=7e-11)


@cache
def powder(name):
    """The mean photons in each pixel, and the pixels that are gaps or dead."""
    integrator = integrator_for(name)
    angles = np.linspace(0, np.pi / 2, 200_000)
    rings = get_calibrant("CeO2", integrator.wavelength).get_2th()[:20]
    profile = 1 + sum(50 * np.exp(-0.5 * ((angles - ring) / 0.001) ** 2) for ring in rings)
    photons = profile[np.rint(integrator.center_array(unit="2th_rad") / angles[1]).astype(int)]
    dead = np.random.default_rng(1).random(photons.shape) < 1e-4
    return photons, (integrator.detector.mask != 0) | dead


def powder_frame(name, index):
    photons, bad = powder(name)
    return np.where(bad, 2**32 - 1, np.random.default_rng([2, index]).poisson(photons)).astype(np.uint32)


def packed_frame(name, index):
    frame = powder_frame(name, index)
    with h5py.File(io.BytesIO(), "w") as file:
        dataset = file.create_dataset("frame", data=frame, chunks=frame.shape, **hdf5plugin.Bitshuffle())
        file.flush()
        return dataset.id.read_direct_chunk((0, 0))[1]


def write_eiger(kind, folder, count, distinct):
    name = DETECTORS[kind]
    integrator_for(name).save(str(folder / "geometry.poni"))
    photons, bad = powder(name)
    is_packed = kind != "uncompressed4m"
    with ProcessPoolExecutor() as pool:
        chunks = list(pool.map(packed_frame if is_packed else powder_frame, [name] * distinct, range(distinct)))
    with h5py.File(folder / "series.h5", "w") as file:
        filters = hdf5plugin.Bitshuffle() if is_packed else {}
        shape = photons.shape
        frames = file.create_dataset("entry/data/data", (count, *shape), np.uint32, chunks=(1, *shape), **filters)
        for index in range(count):
            frames.id.write_direct_chunk((index, 0, 0), chunks[index % distinct])
        file["entry"].attrs["simulated"] = "true"
        file["entry/instrument/detector/pixel_mask"] = bad.astype(np.uint32)
        ratio = frames.nbytes / frames.id.get_storage_size()
    return {"file": str(folder / "series.h5"), "poni": str(folder / "geometry.poni"), "compression": ratio}


def write_jungfrau_module(folder, module, count, distinct):
    random = np.random.default_rng([3, module])
    pedestal = random.normal(2900, 150, MODULE)
    frames = [np.rint(pedestal + random.normal(0, 12, MODULE)).astype("<u2") for _ in range(distinct)]
    header = np.zeros(56, "<u2")
    header[[6, 17, 18, 23]] = 128, module % 4, module // 4, 2 << 8 | 3
    header[24:32] = 0xFFFF
    with open(folder / f"dark_d{module}_f0_0.raw", "wb") as file:
        for index in range(count):
            header[0] = index + 1
            file.write(header.tobytes() + frames[index % distinct].tobytes())


def write_jungfrau(folder, count, distinct):
    """Darks of eight modules, as slsDetector's receiver writes them."""
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_jungfrau_module, [folder] * 8, range(8), [count] * 8, [distinct] * 8))
    master = {
        **{"Version": 7.2, "Detector Type": "Jungfrau", "Timing Mode": "auto", "Geometry": {"x": 2, "y": 4}},
        **{"Image Size in bytes": 2 * MODULE[0] * MODULE[1], "Pixels": {"x": MODULE[1], "y": MODULE[0]}},
        **{"Max Frames Per File": 10000, "Frame Discard Policy": "nodiscard", "Frame Padding": 1},
        **{"Total Frames": count, "Frames in File": count, "Exptime": "10us", "Period": "1ms"},
        **{"Number of UDP Interfaces": 1, "Number of rows": MODULE[0]},
    }
    (folder / "dark_master_0.json").write_text(json.dumps(master))
    return {"file": str(folder / "dark_master_0.json"), "compression": 1}


def write_darks_and_flats(folder, count):
    """Of an integrating detector with the 4M's shape, whose pixels differ in offset and in gain."""
    random = np.random.default_rng(4)
    shape = detector_factory("Eiger2_4M").shape
    offset, response = random.normal(1000, 20, shape), random.normal(1, 0.02, shape)
    for name, light in (("darks", 0), ("flats", 10_000)):
        frames = [random.normal(offset, 5) + random.poisson(light * response) for _ in range(count)]
        with h5py.File(folder / f"{name}.h5", "w") as file:
            file["entry/data/data"] = np.rint(frames).astype(np.uint16)
            file["entry"].attrs["simulated"] = "true"
    return {name: str(folder / f"{name}.h5") for name in ("darks", "flats")}


if __name__ == "__main__":
    kind, sizes = sys.argv[1], (Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
    if kind == "floods4m":
        json.dump(write_darks_and_flats(*sizes[:2]), sys.stdout)
    else:
        json.dump(write_jungfrau(*sizes) if kind == "jungfrau4m" else write_eiger(kind, *sizes), sys.stdout)
