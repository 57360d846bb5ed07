"""The frames and masks of a Lambda's module files as h5py reads them, stacked in the order of the files' names."""

import hashlib
import json
import sys
from pathlib import Path

import h5py
import numpy as np

modules = [h5py.File(path)["entry/instrument/detector"] for path in sorted(Path(sys.argv[1]).glob("*.nxs"))]
frames = np.concatenate([module["data"] for module in modules], axis=1)
mask = np.concatenate([module["pixel_mask"][0] & 0xFFFF != 0 for module in modules])
facts = {
    "shape": frames.shape,
    "frames": hashlib.sha256(frames.tobytes()).hexdigest(),
    "masked": np.flatnonzero(mask).tolist(),
    "translations": [module["translation/distance"][:2].tolist() for module in modules],
}
print(json.dumps(facts))
