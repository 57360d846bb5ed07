"""Has CBFlib write packed images and detectors of several panels: cbflib_files.py FOLDER."""

import ctypes
import ctypes.util
import json
import sys
from pathlib import Path

import numpy as np

# h5py and CBFlib each bring a libhdf5, so this script does without layouts.py.
cbflib = ctypes.CDLL(ctypes.util.find_library("cbf"))
libc = ctypes.CDLL(None)
libc.fopen.restype = ctypes.c_void_p
PACKED, PACKED_V2, BYTE_OFFSET, CANONICAL, NONE, UNCORRELATED, FLAT = 0x60, 0x90, 0x70, 0x50, 0x40, 0x100, 0x200
HEADERS_WITH_DIGEST = 0x2 | 0x8
random = np.random.default_rng(7)
written = []


def pixels(dtype, shape=(19, 45)):
    """Rows of every width of difference, with the type's extremes and a stretch that is constant."""
    limits = np.iinfo(dtype)
    widths = np.minimum(np.arange(shape[-2])[:, None], limits.bits - 1)
    values = random.integers(0, 2**widths, shape).astype(dtype)
    values[..., -1, :] = random.integers(limits.min, limits.max, values[..., -1, :].shape, dtype, endpoint=True)
    values[..., -2, :2] = limits.max, limits.min
    return values


class Cbf:
    def __init__(self):
        self.handle = ctypes.c_void_p()
        assert cbflib.cbf_make_handle(ctypes.byref(self.handle)) == 0
        self.call("new_datablock", b"image")

    def call(self, name, *arguments):
        assert getattr(cbflib, f"cbf_{name}")(self.handle, *arguments) == 0, name

    def table(self, category, columns, rows):
        self.call("new_category", category.encode())
        for column in columns.split():
            self.call("new_column", column.encode())
        for number, row in enumerate(rows):
            self.call("new_row")
            for index, value in enumerate(row):
                self.call("select_column", index)
                if isinstance(value, tuple):
                    self.array(number + 1, *value)
                else:
                    self.call("set_value", str(value).encode())
        return self

    def array(self, number, data, compression, has_dimensions=True):
        sizes = [*data.shape[::-1], 0][:3] if has_dimensions else [0, 0, 0]
        start = [compression, number, ctypes.c_void_p(data.ctypes.data), ctypes.c_size_t(data.itemsize)]
        end = [ctypes.c_size_t(data.size), b"little_endian", *map(ctypes.c_size_t, [*sizes, 0])]
        if data.dtype.kind == "f":
            self.call("set_realarray_wdims", *start, *end)
        else:
            self.call("set_integerarray_wdims", *start, int(data.dtype.kind == "i"), *end)

    def save(self, path, frames=None):
        file = ctypes.c_void_p(libc.fopen(bytes(path), b"w+b"))
        self.call("write_file", file, 1, 0, HEADERS_WITH_DIGEST, 0)
        self.call("free_handle")
        if frames is not None:
            frames.tofile(f"{path}.expected")
            written.append({"name": path.name, "dtype": frames.dtype.name, "shape": frames.shape})


def one_array(*array):
    return Cbf().table("array_data", "data", [[array]])


def write_packed(folder):
    for name, method in {"v1": PACKED, "v2": PACKED_V2}.items():
        for kind, flags in {"mean": 0, "flat": FLAT}.items():
            for dtype in ("int8", "uint8", "int16", "uint16", "int32", "uint32"):
                data = pixels(dtype)
                one_array(data, method | flags).save(folder / f"{name}-{kind}-{dtype}.cbf", data[None])
        for kind, flags in {"correlated": 0, "uncorrelated": UNCORRELATED, "flat": FLAT}.items():
            data = pixels("int32", (3, 19, 45))
            one_array(data, method | flags).save(folder / f"{name}-{kind}-layers.cbf", data.reshape(1, -1, 45))
    others = {
        "float": random.normal(size=(19, 45)).astype("float32"),
        "narrow": pixels("uint16", (19, 2)),
        "zeros": np.zeros((300, 400), "int32"),
    }
    for name, data in others.items():
        one_array(data, PACKED).save(folder / f"{name}.cbf", data[None])
    data = pixels("int32")
    old = Cbf().table("array_structure_list", "array_id index dimension precedence", [["a", 1, 19, 2], ["a", 2, 45, 1]])
    old.table("array_data", "array_id data", [["a", (data, PACKED, False)]]).save(folder / "old.cbf", data[None])
    one_array(data, CANONICAL).save(folder / "canonical.cbf")


def with_arrays(arrays, elements, compression=BYTE_OFFSET):
    """`elements` gives the detector element of each array's name."""
    cbf = Cbf().table("diffrn_data_frame", "array_id detector_element_id", elements.items())
    cbf.table("array_data", "array_id data", [[name, (data, compression)] for name, data in arrays])
    limits = [[name, 9000 - 1000 * index] for index, name in enumerate(elements)]
    return cbf.table("array_intensities", "array_id overload", limits)


def write_panels(folder):
    data = pixels("int32", (2, 3, 19, 45))
    panels = {"left": "L", "middle": "M", "right": "R"}
    frames = [list(zip(panels, frame, strict=True)) for frame in data]
    for name, compression in {"offset": BYTE_OFFSET, "packed": PACKED, "plain": NONE}.items():
        with_arrays(frames[0], panels, compression).save(folder / f"panels-{name}.cbf", data[0].reshape(1, -1, 45))
    with_arrays(frames[0] + frames[1], panels).save(folder / "panels-twice.cbf", data.reshape(2, -1, 45))
    with_arrays(frames[0], dict.fromkeys(panels, "only")).save(folder / "frames.cbf", data[0])
    quadrants = with_arrays([("q0", data[0]), ("q1", data[1])], {"q0": "A", "q1": "B"}, PACKED)
    quadrants.save(folder / "quadrants.cbf", data.reshape(1, -1, 45))
    with_arrays(frames[0][:2], panels).save(folder / "lacking.cbf")
    with_arrays([*frames[0][:2], ("right", pixels("int32", (9, 45)))], panels).save(folder / "unequal.cbf")


if __name__ == "__main__":
    write_packed(Path(sys.argv[1]))
    write_panels(Path(sys.argv[1]))
    json.dump(written, sys.stdout)
