"""Digests the numbers in files, or in all files of folders: digests.py PATH...

Gives, for each path, one digest for each numeric dataset, image or text file. An array's digest also has its sum, so
that a failure shows whether a last bit has changed or the result.
"""

import hashlib
import json
import re
import sys
from pathlib import Path

import h5py
import hdf5plugin  # noqa: F401 (registers the filters)
import numpy as np

TEXTS = {".poni", ".xy", ".xye", ".csv", ".spline", ".txt", ".geom", ".INP", ".expt", ".phil"}
COMMENT = re.compile(r"^\s*[#!;].*|\s[#!;] .*")
FOLDERS = re.compile(r"(?<![\w.])/(?:[^\s/\"']+/)+")


def short_hash(content):
    return hashlib.sha256(content).hexdigest()[:16]


def of_array(values):
    array = np.array(values)
    if array.dtype.kind == "f":
        # A NaN's sign and payload mean nothing.
        array[np.isnan(array)] = np.nan
    finite = array[np.isfinite(array)]
    # Added one by one, since the order of NumPy's sum depends on the processor.
    total = finite.cumsum(dtype=np.float64)[-1] if finite.size else 0
    shape = "x".join(map(str, array.shape))
    return f"{array.dtype.name}[{shape}] {short_hash(array.tobytes())} sum {total:.9g} of {finite.size}"


def of_hdf5(path):
    digests = {}

    def visit(group):
        for name, item in group.items():
            place = f"{group.name.rstrip('/')}/{name}"
            if isinstance(item, h5py.Group) and place != "/entry/process":
                visit(item)
            elif isinstance(item, h5py.Dataset) and item.dtype.kind in "biuf":
                digests[f"::{place}"] = of_array(item[()])
                # NeXus places a panel by these attributes.
                for key in {"vector", "offset"} & set(item.attrs):
                    digests[f"::{place}@{key}"] = of_array(item.attrs[key])

    with h5py.File(path) as file:
        visit(file)
    return digests


def of_text(path):
    lines = (FOLDERS.sub("", COMMENT.sub("", line)).strip() for line in path.read_text().splitlines())
    kept = [line for line in lines if line]
    return f"{len(kept)} lines {short_hash(chr(10).join(kept).encode())}"


def of_file(path):
    if h5py.is_hdf5(path):
        return of_hdf5(path)
    if path.suffix == ".json":
        return {}
    if path.suffix in TEXTS:
        return {"": of_text(path)}
    if path.name == "pixels.mask":
        # A pickle that only DIALS can load.
        return {"": short_hash(path.read_bytes())}
    import fabio

    return {"": of_array(fabio.open(path).data)}


def of_path(path):
    files = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    return {f"{file.name}{key}": digest for file in files for key, digest in sorted(of_file(file).items())}


if __name__ == "__main__":
    print(json.dumps([of_path(Path(path)) for path in sys.argv[1:]]))
