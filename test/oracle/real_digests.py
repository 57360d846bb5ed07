"""What fabio, h5py or NumPy read from each real file: real_digests.py FOLDER."""

import contextlib
import hashlib
import json
import sys
from pathlib import Path

import fabio
import fabio.OXDimage
import h5py
import hdf5plugin  # noqa: F401 (registers the filters)
import numpy as np

DATASETS = {".hdf5": "imageseries/images", ".nxs": "entry/instrument/detector/data"}


def read(path):
    """The input that names a file's frames, and those frames. Nothing for a file that holds none."""
    if path.suffix in (".md", ".poni", ".spline") or str(path).endswith("eiger-bslz4/example_1_master.h5"):
        return None
    if path.suffix == ".bin":
        dtype = "uint16" if "raw" in path.name else "float32"
        return f"{path}::shape=512x1024,dtype={dtype}", np.fromfile(path, dtype)
    if path.suffix in (".raw", ".json"):
        record = np.dtype([("header", "V112"), ("pixels", "<u2", 512 * 1024)])
        files = [path] if path.suffix == ".raw" else sorted(path.parent.glob("*.raw"))
        return path, np.concatenate([np.fromfile(file, record)["pixels"] for file in files])
    if h5py.is_hdf5(path):
        usual = "entry/data/data_000001" if "master" in path.name else "entry/data/data"
        with h5py.File(path) as file:
            return path, file[DATASETS.get(path.suffix, usual)][()]
    if path.suffix == ".fits":
        # fabio reads no FITS. The image of this file is its last unit, of 16 bits with a BZERO of 32768.
        start = path.read_bytes().index(b"XTENSION= 'IMAGE") + 2880
        return path, (np.fromfile(path, ">i2", 1024**2, offset=start).astype("int32") + 32768).astype("uint16")
    image = fabio.open(str(path))
    # fabio gives an Oxford Diffraction frame the narrowest type that holds it, which would not do for a series.
    return path, image.data.astype("int32") if isinstance(image, fabio.OXDimage.OxdImage) else image.data


def digest(name, array):
    sha256 = hashlib.sha256(np.ascontiguousarray(array)).hexdigest()
    return {"input": str(name), "dtype": array.dtype.name, "size": array.size, "sha256": sha256}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        paths = sorted(path for pattern in ("*/*", "more/formats/*") for path in Path(sys.argv[1]).glob(pattern))
        found = (read(path) for path in paths if path.is_file())
        digests = [digest(*each) for each in found if each]
    json.dump(digests, sys.stdout)
