"""Writes simulated files whose headers or links say more than their pixels: stated_limits.py FOLDER."""

import sys
from pathlib import Path

import fabio
import fabio.mar345image
import h5py
import numpy as np
import tifffile

folder = Path(sys.argv[1])
DATA, DETECTOR = "/entry/data/data", "/entry/instrument/detector/"


def write(name, items):
    with h5py.File(folder / name, "w") as file:
        for path, value in items.items():
            if isinstance(value, h5py.VirtualLayout):
                file.create_virtual_dataset(path, value, fillvalue=-1)
            else:
                file[path] = value


def tens(dtype, *first):
    frame = np.full((1, 12, 12), 10, dtype)
    frame.flat[: len(first)] = first
    return frame


eiger = {DETECTOR + "description": "Dectris EIGER2 Si"}
marked = tens("uint16", 65534, 65535)
write("narrow.h5", {DATA: marked, **eiger})
write("camera.h5", {DATA: marked})
wider = h5py.VirtualLayout(marked.shape, "int32")
wider[:] = h5py.VirtualSource("narrow.h5", DATA, marked.shape)
write("wider.h5", {DATA: wider, **eiger})
write("copy.h5", {DATA: marked.astype("uint32"), DETECTOR + "bit_depth_image": 16, **eiger})
write("sum.h5", {DATA: tens("uint32", 65534, 70000), DETECTOR + "bit_depth_image": 16, **eiger})
write("readouts.h5", {DATA: marked.astype("uint32"), DETECTOR + "bit_depth_readout": 16, **eiger})
write("underload.h5", {DATA: tens("int16", -50, 2, 3), DETECTOR + "underload_value": 3})

masks = np.zeros((2, 12, 12), "uint32")
masks[0, 0, 0] = masks[1, 1, 1] = 2
thresholds = {f"{DETECTOR}threshold_{at + 1}_channel/pixel_mask": mask for at, mask in enumerate(masks)}
write("thresholds.h5", {DATA: np.ones((3, 2, 12, 12), "uint16"), **thresholds})
write("mesh.h5", {DATA: np.ones((20, 5, 12, 12), "uint16")})

write("cell.h5", {"/entry/sample/unit_cell": np.ones((2, 3))})
write("scan.h5", {"/entry/sample/ub": np.ones((1, 3, 3)), "/entry/pilatus/data": h5py.ExternalLink("gone.h5", "/data")})
write("twice.h5", {"/1.1/eiger/data": np.ones((3, 12, 12), "uint16"), "/1.1/image": h5py.SoftLink("/1.1/eiger/data")})
write("top.h5", {"/first": h5py.ExternalLink("twice.h5", "/1.1")})

lima = {
    "data": tens("uint16"),
    "acquisition/exposure_time": 0.5,
    "detector_information/pixel_size/xsize": 14e-6,
    "detector_information/pixel_size/ysize": 15e-6,
    "image_operation/binning/x": 2,
    "image_operation/binning/y": 4,
}
write("lima.h5", {DETECTOR + path: value for path, value in lima.items()})

(folder / "growing").mkdir()
for number in range(3):
    tifffile.imwrite(folder / f"growing/frame_{number}.tif", tens("uint16", number)[0])
fabio.open(folder / "growing/frame_0.tif").convert("edf").write(folder / "converted.edf")

plate = np.full((50, 50), 10, "uint32")
plate[25, 24:27] = 250_000, 250_001, 999_999
scanned = fabio.mar345image.Mar345Image(plate)
scanned.byteorder = "<"
scanned.write(str(folder / "plate.mar2300"))

for name, flag in [("flat", 160), ("bias", 156)]:
    block = np.zeros(1024, "<i4")
    block[np.array([28, 80, 84, flag]) // 4] = 1234, 12, 12, 1
    tifffile.imwrite(folder / f"{name}.mccd", tens("uint16")[0])
    tiff = (folder / f"{name}.mccd").read_bytes()
    assert len(tiff) <= 1024
    (folder / f"{name}.mccd").write_bytes(tiff.ljust(1024, b"\0") + block.tobytes())

pilatus = np.full((619, 487), 5, "int32")
pilatus[195:212] = pilatus[407:424] = -1
tifffile.imwrite(folder / "unknown.tif", pilatus, extratags=[(tag, "s", 0, "Unknown") for tag in (271, 272)])

ITEMS = """###CBF: VERSION 1.5
data_simulated
_diffrn_detector.details
;
 _array_intensities.overload 5
;
loop_
_array_intensities.array_id
_array_intensities.overload
_array_intensities.undefined_value
A 65535 -7
loop_
_array_element_size.index
_array_element_size.size
2 150e-6
1 100e-6
_array_data.data
;
"""
fabio.cbfimage.CbfImage(tens("int32", 65535, 65534, -7)[0]).write(folder / "full.cbf")
packed = (folder / "full.cbf").read_bytes()
(folder / "full.cbf").write_bytes(ITEMS.encode() + packed[packed.index(b"--CIF-BINARY-FORMAT-SECTION--") :])
print("{}")
