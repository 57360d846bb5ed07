"""Lists what differs between HDF5 files: same_bits.py A B [A B ...]

Every dataset, text, attribute and link counts, and a NaN's bits do too. The order of the notices does not.
"""

import json
import sys

import h5py
import numpy as np


def exactly(value):
    array = np.asarray(value)
    return (array.dtype.str, array.shape, array.tolist() if array.dtype.kind == "O" else array.tobytes())


def contents(group):
    found = {f"{group.name}@{key}": exactly(value) for key, value in group.attrs.items()}
    for name in group:
        link, item = group.get(name, getlink=True), group[name]
        if isinstance(link, h5py.SoftLink):
            found[f"{group.name}/{name}"] = link.path
        elif isinstance(item, h5py.Group):
            found |= contents(item)
        elif item.name == "/entry/process/notices":
            found[item.name] = sorted(sorted(notice.items()) for notice in json.loads(item[()]))
        else:
            found[item.name] = exactly(item[()])
            found |= {f"{item.name}@{key}": exactly(value) for key, value in item.attrs.items()}
    return found


def differences(first, second):
    with h5py.File(first) as a, h5py.File(second) as b:
        ours, theirs = contents(a), contents(b)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


print(json.dumps([differences(*pair) for pair in zip(sys.argv[1::2], sys.argv[2::2], strict=True)]))
