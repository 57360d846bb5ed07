"""Writes simulated series that keep something in a second file: linked_inputs.py FOLDER"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np

folder = Path(sys.argv[1])
frames = np.random.default_rng(5).poisson(30, (12, 48, 64)).astype("u2")
mask = np.zeros((48, 64), "u4")
mask[:3] = 1
DETECTOR = "entry/instrument/detector"


def other(name, values):
    with h5py.File(folder / name, "w") as file:
        file["group/value"] = values
        file["group/pixel_mask"] = mask
        file["group"].attrs["NX_class"] = "NXdetector"
    return h5py.ExternalLink(name, "/group/value")


def series(name, links):
    with h5py.File(folder / name, "w") as file:
        file["entry/data/data"] = frames
        for path, link in links.items():
            file[path] = link
    return name


series("plain.h5", {})
series("own-mask.h5", {f"{DETECTOR}/pixel_mask": other("own-mask-side.h5", mask)})
series("header.h5", {f"{DETECTOR}/saturation_value": other("header-side.h5", 50)})
series("monitor.h5", {"entry/monitor": other("monitor-side.h5", np.arange(1.0, 13))})
other("detector-side.h5", 0)
series("detector.h5", {DETECTOR: h5py.ExternalLink("detector-side.h5", "/group")})
with h5py.File(folder / "mask.h5", "w") as file:
    file["entry/data/data"] = other("mask-side.h5", mask)
frames.tofile(folder / "raw-side.h5")
with h5py.File(folder / "raw.h5", "w") as file:
    file.create_dataset("entry/data/data", frames.shape, "u2", external=[(folder / "raw-side.h5", 0, frames.nbytes)])
print(json.dumps(None))
