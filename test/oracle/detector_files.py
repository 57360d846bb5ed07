"""Writes frames in the detectors' formats, with fabio where it can: detector_files.py FOLDER.

Beside each file goes what it must read as: fabio's own reading, or for a variant that fabio lacks, the pixels put in.
"""

import bz2
import contextlib
import gzip
import json
import logging
import struct
import sys
import zlib
from pathlib import Path

import fabio
import h5py
import numpy as np
import tifffile
from layouts import DTYPES, make_stack
from PIL import Image

SHAPE = (37, 53)
written = []


def add(path, expected=None, suffix=""):
    if expected is None:
        with fabio.open(str(path)) as image:
            expected = np.array([image.get_frame(n).data for n in range(image.nframes)])
    stack = expected.reshape(-1, *expected.shape[-2:]).astype(expected.dtype.newbyteorder("="))
    name = f"{len(written)}.expected"
    stack.tofile(path.parent / name)
    written.append({"name": path.name + suffix, "expected": name, "dtype": stack.dtype.name, "shape": stack.shape})
    return stack


def frame(dtype, shape=SHAPE):
    return make_stack(dtype, shape)


def counts(highest, shape=SHAPE, dtype="int32"):
    """Mostly small, with some of every size up to the highest."""
    return (highest ** np.random.default_rng(3).random(shape) ** 4).astype(dtype) - 1


def by_fabio(kind, path, data, **header):
    image = type(fabio.fabioformats.factory(kind + "image"))(data=data, header=header)
    if kind == "mar345":
        image.byteorder = "<"
    image.write(str(path))
    return add(path)


def edf_block(keys, payload=b"", start="{\n"):
    text = start + "".join(f"{key} = {value} ;\n" for key, value in keys.items())
    return (text.ljust(-(-(len(text) + 2) // 512) * 512 - 2) + "}\n").encode() + payload


def write_edf(folder):
    for dtype in [*DTYPES, "uint64"]:
        by_fabio("edf", folder / f"{dtype}.edf", frame(dtype))
    image = fabio.edfimage.EdfImage(data=frame("uint16"))
    for n in range(1, 4):
        image.append_frame(data=frame("uint16") + n, header={"note": "x" * 300 * n})
    image.write(str(folder / "frames.edf"))
    add(folder / "frames.edf")

    data = frame("int32")
    keys = {"ByteOrder": "HighByteFirst", "DataType": "SignedInteger", "Dim_1": SHAPE[1], "Dim_2": SHAPE[0]}
    big = data.astype(">i4").tobytes()
    for name, pack in {
        "None": bytes,
        "GzipCompression": gzip.compress,
        "Z": zlib.compress,
        "BZ2": bz2.compress,
    }.items():
        path = folder / f"big-{name}.edf"
        path.write_bytes(edf_block({**keys, "Compression": name, "Size": len(pack(big))}, pack(big)))
        add(path)
    general = edf_block({"EDF_DataFormatVersion": "2.40", "EDF_DataBlocks": 2, **keys}, start="\r\n{\r\n")
    block = edf_block({"EDF_DataBlockID": "1.Image.Psd", "EDF_BinarySize": len(big)}, big, start="\r\n{\r\n")
    (folder / "general.edf").write_bytes(general + 2 * block)
    add(folder / "general.edf")
    (folder / "outside.bin").write_bytes(bytes(7) + big)
    outside = {"EDF_BinarySize": 0, "EDF_BinaryFileName": "outside.bin", "EDF_BinaryFilePosition": 7}
    (folder / "outside.ehf").write_bytes(edf_block({**outside, **keys}))
    add(folder / "outside.ehf", data)
    (folder / "stray.edf").write_bytes(edf_block({**keys, "Size": len(big)}, big) + b"end")
    add(folder / "stray.edf", data)
    (folder / "cube.edf").write_bytes(edf_block({**keys, "Dim_3": 2, "Size": 2 * len(big)}, 2 * big))
    add(folder / "cube.edf", np.array([data, data]))
    saxs = {"PSize_1": "1e-4 m", "PSize_2": 2e-4, "WaveLength": 1e-10, "SampleDistance": 1.5, "Center_1": 20.5}
    by_fabio("edf", folder / "saxs.edf", np.array([[1, -10], [3, -10.05]], "f4"), Dummy=-10, DDummy=0.1, **saxs)


def write_cbf(folder):
    for dtype in ["int8", "uint16", "int16", "int32", "uint32", "int64"]:
        by_fabio("cbf", folder / f"{dtype}.cbf", counts(100 if dtype == "int8" else 30000, dtype=dtype))
    assert (by_fabio("cbf", folder / "wide.cbf", frame("int32")) == frame("int32")).all()
    data = frame("float32")
    mime = 'X-Binary-Element-Type: "signed 32-bit real IEEE"\nX-Binary-Element-Byte-Order: BIG_ENDIAN\n'
    sizes = f"X-Binary-Size-Fastest-Dimension: {SHAPE[1]}\nX-Binary-Size-Second-Dimension: {SHAPE[0]}\n"
    cif = "loop_\n_diffrn_radiation_wavelength.id\n_diffrn_radiation_wavelength.wavelength\n'a b' 0.98\n"
    text = f"###CBF: VERSION 1.5\n{cif}\n--CIF-BINARY-FORMAT-SECTION--\nX-Binary-Size: {data.nbytes}\n{mime}{sizes}\n"
    (folder / "plain.cbf").write_bytes(text.encode() + b"\x0c\x1a\x04\xd5" + data.astype(">f4").tobytes())
    add(folder / "plain.cbf", data)


def write_others(folder):
    for highest in (200, 60000, 10**7):
        by_fabio("bruker", folder / f"86-{highest}.0001", counts(highest, dtype="uint32"))
        by_fabio("bruker100", folder / f"100-{highest}.sfrm", counts(highest))
        by_fabio("mar345", folder / f"{highest}.mar2300", counts(highest, (50, 50)))
    by_fabio("bruker", folder / "86-wide.0001", counts(60000, (150, 150), "uint32") + 300)
    by_fabio("bruker", folder / "86-scaled.0001", counts(1000, dtype="float32") / 7)
    by_fabio("bruker100", folder / "100-negative.sfrm", counts(10**5) - 40)
    for dtype in ["uint8", "int16", "uint16", "int32", "uint32", "float32"]:
        by_fabio("dtrek", folder / f"{dtype}.img", frame(dtype))
    by_fabio("dtrek", folder / "big.img", frame("uint16"), BYTE_ORDER="big_endian")
    for columns in (1, 31, 32, 33):
        by_fabio("fit2dmask", folder / f"{columns}.msk", (frame("uint8", (5, columns)) > 2).astype("uint8"))

    stack = frame("uint16", (2, *SHAPE))
    header = struct.pack("<10sHIHIHHHH", b"ADEPT", 1, 6144, 1, 2048, 2, *SHAPE, 16)
    (folder / "two.ge").write_bytes(header.ljust(8192, b"\0") + stack.tobytes())
    add(folder / "two.ge", stack)
    (folder / "blank.ge2").write_bytes(bytes(8192) + np.arange(2048**2).astype("<u2").tobytes())
    add(folder / "blank.ge2")

    arrays = {dtype: frame(dtype) for dtype in DTYPES}
    arrays |= {"big": stack.astype(">u2"), "fortran": np.asfortranarray(stack.astype(">f8")), "turned": stack[0].T}
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
        add(folder / f"{name}.npy", array)
    np.save(folder / "bool.npy", stack[0] > 2)
    add(folder / "bool.npy", (stack[0] > 2).astype("uint8"))
    (folder / "headerless.bin").write_bytes(
        bytes(5) + b"".join(b"abc" + each.astype(">u2").tobytes() for each in stack)
    )
    add(folder / "headerless.bin", stack, "::shape=37x53,dtype=uint16,order=big,offset=5,skip=3")


def write_pictures(folder):
    for name, data in {"grey": frame("uint8"), "deep": frame("uint16"), "bits": frame("uint8") > 2}.items():
        for extension, options in {"png": {}, "tif": {"compression": "tiff_lzw"}}.items():
            Image.fromarray(data).save(folder / f"{name}.{extension}", **options)
            add(folder / f"{name}.{extension}", data.astype("uint8") if name == "bits" else data)
    rgba = np.random.default_rng(1).integers(0, 256, (2, *SHAPE, 4), "uint8")
    rgb = rgba[..., :3]
    Image.fromarray(rgb[0]).save(folder / "rgb.png")
    Image.fromarray(rgba[0]).save(folder / "rgba.png")
    Image.fromarray(rgb[0]).quantize(9).save(folder / "palette.png")
    add(folder / "rgb.png", rgb[0, ..., 0], "::component=red")
    add(folder / "rgba.png", rgb[0, ..., 2], "::component=blue")
    add(
        folder / "palette.png", np.array(Image.open(folder / "palette.png").convert("RGB"))[..., 1], "::component=green"
    )
    tifffile.imwrite(folder / "rgb.tif", rgb, photometric="rgb")
    tifffile.imwrite(folder / "rgb-tiles.tif", rgb, photometric="rgb", tile=(16, 32), compression="zlib")
    tifffile.imwrite(folder / "rgb-planes.tif", np.moveaxis(rgb, 3, 1), photometric="rgb", planarconfig="separate")
    with h5py.File(folder / "rgb.h5", "w") as file:
        file.create_dataset("camera", data=rgb, compression="gzip", chunks=(1, *SHAPE, 3))
    for name in ("rgb.tif", "rgb-tiles.tif", "rgb-planes.tif", "rgb.h5"):
        add(folder / name, rgb[..., 1], "::component=green")
    add(folder / "rgb.tif", rgb[..., 2].astype("int16") - 128, "::component=blue,levels=shifted")
    add(folder / "grey.png", (frame("uint8") / 255 - 0.5).astype("float32"), "::levels=centred")

    stack = frame("uint16", (70, 3, 5))
    tifffile.imwrite(folder / "pages.tif", stack, photometric="minisblack")
    tifffile.imwrite(folder / "imagej.tif", stack, imagej=True, truncate=True)
    add(folder / "pages.tif", stack)
    add(folder / "imagej.tif", stack)


def write_packed(folder):
    """One file of each format, inside gzip and inside bzip2, in two members each."""
    names = ["frames.edf", "wide.cbf", "100-60000.sfrm", "60000.mar2300", "big.img", "33.msk", "two.ge", "big.npy"]
    for entry in [
        entry
        for entry in written
        if entry["name"].split("::")[0] in [*names, "rgb.h5", "deep.tif", "deep.png", "headerless.bin"]
    ]:
        name, _, options = entry["name"].partition("::")
        content = (folder / name).read_bytes()
        for extension, pack in {"gz": gzip.compress, "bz2": bz2.compress}.items():
            (folder / f"{name}.{extension}").write_bytes(pack(content[:100]) + pack(content[100:]))
            written.append({**entry, "name": f"{name}.{extension}" + (options and f"::{options}")})


if __name__ == "__main__":
    logging.disable()
    with contextlib.redirect_stdout(sys.stderr):
        for write in (write_edf, write_cbf, write_others, write_pictures, write_packed):
            write(Path(sys.argv[1]))
    json.dump(written, sys.stdout)
