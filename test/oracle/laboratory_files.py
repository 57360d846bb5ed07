"""Writes simulated frames as FITS, SPE, Oxford Diffraction, KappaCCD and FIT2D text: laboratory_files.py FOLDER.

Beside each file goes the pixels put in. Where fabio reads that variant, it has to agree.
"""

import contextlib
import json
import logging
import struct
import sys
from pathlib import Path

import fabio
import fabio.OXDimage
import numpy as np
from detector_files import SHAPE, counts, frame

written = []


def add(path, content, expected=None, suffix="", by_fabio=False):
    path.write_bytes(content)
    if expected is None:
        return
    stack = expected.reshape(-1, *expected.shape[-2:])
    if by_fabio:
        assert np.array_equal(fabio.open(str(path)).data, stack[0]), path
    stack.tofile(f"{path}{suffix}.expected".replace("::/", "::"))
    written.append({"name": path.name + suffix, "dtype": stack.dtype.name, "shape": stack.shape})


def fits_unit(kind, data, *cards):
    axes = [] if data is None else data.shape[::-1]
    bits = 8 if data is None else 8 * data.itemsize * (-1 if data.dtype.kind == "f" else 1)
    first = ("XTENSION", f"'{kind:8}'") if kind else ("SIMPLE", "T")
    sizes = [("BITPIX", bits), ("NAXIS", len(axes)), *((f"NAXIS{n + 1}", size) for n, size in enumerate(axes))]
    text = "".join(f"{key:8}= {value:>20} / a comment".ljust(80) for key, value in [first, *sizes, *cards]) + "END"
    pixels = b"" if data is None else data.astype(data.dtype.newbyteorder(">")).tobytes()
    return text.encode() + b" " * (-len(text) % 2880) + pixels + bytes(-len(pixels) % 2880)


def write_fits(folder):
    for dtype in ("uint8", "int16", "int32", "int64", "float32", "float64"):
        add(folder / f"{dtype}.fits", fits_unit("", frame(dtype)), frame(dtype))
    for dtype, stored in {"int8": "uint8", "uint16": "int16", "uint32": "int32", "uint64": "int64"}.items():
        data = frame(dtype, (2, *SHAPE))
        zero = np.iinfo(dtype).min - np.iinfo(stored).min
        shifted = (data.astype(object) - zero).astype(stored)
        add(folder / f"{dtype}.fits", fits_unit("", shifted, ("BZERO", zero), ("BSCALE", 1)), data)
    data = frame("int16")
    scaled = np.where(data == 3, np.nan, data * 0.25 + 100).astype("float32")
    add(folder / "scaled.fits", fits_unit("", data, ("BZERO", "1.0D2"), ("BSCALE", 0.25), ("BLANK", 3)), scaled)
    camera = [("EXPTIME", 2.5), ("XPIXSZ", 27.0), ("YPIXSZ", 13.5), ("INSTRUME", "'Andor''s CCD / 2'")]
    limits = [("SATURATE", 60000), ("BLANK", -32768), ("BZERO", 32768), ("HIERARCH Ring Current ", 500.5)]
    add(folder / "camera.fits", fits_unit("", np.array([[-32768, 0, 27231, 27232]], "int16"), *camera, *limits))
    table = fits_unit("BINTABLE", np.zeros((5, 4), "uint8"), ("PCOUNT", 3000), ("GCOUNT", 1)) + bytes(2880)
    start = fits_unit("", None, *[("COMMENT", "BITPIX = 1")] * 40) + table

    def image(pixels, name, exposure):
        return fits_unit("IMAGE", pixels, ("PCOUNT", 0), ("GCOUNT", 1), ("EXTNAME", f"'{name}'"), ("EXPTIME", exposure))

    add(folder / "frames.fits", start + image(data, "SCI", 1) + image(~data, "SCI", 4), np.array([data, ~data]))
    add(folder / "named.fits", start + image(data, "SCI", 1) + image(~data, "ERR", 1), ~data, "::/err")
    add(folder / "tiles.fits", fits_unit("", None) + fits_unit("BINTABLE", frame("uint8"), ("ZIMAGE", "T")))


def spe_header(shape, code, version=2.5, footer=0, is_marked=True):
    header = bytearray(4100)
    numbers = [
        (6, "H", 2048),
        (10, "f", 0.1),
        (42, "H", shape[2]),
        (108, "H", code),
        (656, "H", shape[1]),
        (668, "i", 3),
    ]
    numbers += [(678, "Q", footer), (1446, "i", shape[0]), (1992, "f", version), (2996, "I", 0x01234567 * is_marked)]
    for offset, kind, value in [*numbers, (20, "9s", b"07Jul2015"), (172, "6s", b"104012")]:
        struct.pack_into(f"<{kind}", header, offset, value)
    return bytes(header)


def write_spe(folder):
    for code, dtype in {0: "float32", 1: "int32", 2: "int16", 3: "uint16", 8: "uint32"}.items():
        stack = frame(dtype, (2, *SHAPE))
        content = spe_header(stack.shape, code, is_marked=code != 1) + stack.tobytes()
        add(folder / f"{dtype}.spe", content, stack, by_fabio=code < 4)
    regions = [frame("uint16", (3, *SHAPE)), frame("uint16", (3, 5, 7))]
    for name, stacks in {"one-region": regions[:1], "two-regions": regions}.items():
        # Each frame ends with a time stamp.
        data = b"".join(b"".join(stack[n].tobytes() for stack in stacks) + b"12345678" for n in range(3))
        blocks = "".join(
            f'<DataBlock type="Region" calibrations="1,{n + 2}" count="1" width="{each.shape[2]}" '
            f'height="{each.shape[1]}" size="{each[0].nbytes}" stride="{each[0].nbytes}" />'
            for n, each in enumerate(stacks)
        )
        footer = f"""<SpeFormat version="3.0"><DataFormat><DataBlock type="Frame" count="3"
            pixelFormat="MonochromeUnsigned16" size="{len(data) // 3 - 8}" stride="{len(data) // 3}">{blocks}
            </DataBlock></DataFormat><Calibrations><SensorMapping id="3" xBinning="1" yBinning="1" />
            <SensorMapping id="2" xBinning="2" yBinning="4" /></Calibrations>
            <Cameras count="1"><Camera deviceID="1" model="PIXIS: 2048B" serialNumber="0042" /></Cameras>
            <Pixel><Width type="Double">13.5</Width><Height type="Double">13.5</Height></Pixel>
            <ShutterTiming><ExposureTime type="Double">1500</ExposureTime></ShutterTiming></SpeFormat>"""
        content = spe_header((3, 0, 0), 3, 3.0, 4100 + len(data), len(stacks) > 1) + data + footer.encode()
        add(folder / f"{name}.spe", content, stacks[-1], "::/region2" if len(stacks) > 1 else "")


def marked(step):
    """A difference as its byte less 127, and the wide value that such a mark stands for."""
    if -127 <= step < 127:
        return step, b""
    return (127, struct.pack("<h", step)) if abs(step) < 2**15 else (128, struct.pack("<i", step))


def in_bytes(steps):
    return b"".join(bytes([mark + 127]) + wide for mark, wide in map(marked, steps))


def ty6_row(steps):
    row, whole = in_bytes(steps[:1]), 1 + (len(steps) - 1) // 16 * 16
    for start in range(1, whole, 16):
        marks, wides = zip(*map(marked, steps[start : start + 16]), strict=True)
        widths, packed = [], b""
        for block in (marks[:8], marks[8:]):
            zeros = {width: 2 ** (width - 1) - 1 if width else 0 for width in range(9)}
            width = next(n for n, zero in zeros.items() if all(0 <= mark + zero < 2**n for mark in block))
            packed += sum((mark + zeros[width]) << (width * n) for n, mark in enumerate(block)).to_bytes(
                width, "little"
            )
            widths.append(width)
        row += bytes([widths[0] | widths[1] << 4]) + packed + b"".join(wides)
    return row + in_bytes(steps[whole:])


def write_oxford(folder):
    data = counts(10**7, (53, 53)) - 3
    data[:9] = np.random.default_rng(4).integers(0, 2 ** np.arange(9)[:, None], (9, 53))
    facts = {"Beam center x": 20.5, "Beam center y": 30.25, "Wavelength alpha1": 0.6889, "Distance in mm": 55.0}
    fabio.OXDimage.OxdImage(data=data, header=facts).write(str(folder / "ty1.img"))
    original = (folder / "ty1.img").read_bytes()
    add(folder / "ty1.img", original, data, by_fabio=True)

    def header(compression, shape, shorts=0, longs=0):
        lines = original[:256].split(b"\r\n")
        lines[1:3] = [b"COMPRESSION=" + compression, b"NX=%4d NY=%4d OI=%7d OL=%7d " % (*shape[::-1], shorts, longs)]
        return b"\r\n".join(lines).ljust(256)[:256] + original[256:5120]

    for name, image in {"square": data, "oblong": data[:20]}.items():
        steps = np.diff(image, axis=1, prepend=0).tolist()
        wides = [len(marked(step)[1]) for row in steps for step in row]
        ty5 = header(b"TY5", image.shape, wides.count(2), wides.count(4)) + b"".join(map(in_bytes, steps))
        # fabio starts a row of TY5 after as many pixels as there are rows.
        add(folder / f"ty5-{name}.img", ty5, image, by_fabio=name == "square")
        rows = list(map(ty6_row, steps))
        places = np.cumsum([0, *map(len, rows)]).astype("<u4")
        ty6 = header(b"TY6", image.shape) + places[-1].tobytes() + b"".join(rows) + places[:-1].tobytes()
        add(folder / f"ty6-{name}.rodhypix", ty6, image)
    add(folder / "plain.img", header(b"NO ", data.shape) + data.tobytes(), data, by_fabio=True)
    add(folder / "ty7.img", header(b"TY7", data.shape) + data.tobytes())


def write_others(folder):
    for readouts in (1, 2):
        stack = frame("uint16", (readouts, *SHAPE))
        keys = {"Number of readouts": readouts, "X dimension": SHAPE[1], "Y dimension": SHAPE[0], "Data type": "u16"}
        keys |= {"pixel X-size (um)": 55, "Theta start": 10}
        text = "No1\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()) + "Binned mode\n" * (readouts - 1)
        content = text.encode().ljust(4100) + stack.tobytes()
        add(folder / f"{readouts}.kcd", content, stack.sum(0, "int32"), by_fabio=True)
    rows = "".join(" ".join(f"{value:15.8E}" for value in row) + "\n" for row in frame("float32"))
    title = f"{SHAPE[1]:8}{SHAPE[0]:8} Start pixel = (       1       1 )\n"
    add(folder / "fit2d.spr", (title + rows).encode(), frame("float32"), by_fabio=True)
    keys = {"NROWS": SHAPE[0], "NOVERFL": 0, "NCOLS": SHAPE[1], "FORMAT": 86, "HDRBLKS": 5, "NPIXELB": 4}
    text = "".join(f"{key:7}:{value}".ljust(80) for key, value in keys.items()).ljust(2560, ".")
    add(folder / "late-format.0000", text.encode() + frame("uint32").tobytes(), frame("uint32"), by_fabio=True)


if __name__ == "__main__":
    logging.disable()
    with contextlib.redirect_stdout(sys.stderr):
        for write in (write_fits, write_spe, write_oxford, write_others):
            write(Path(sys.argv[1]))
    json.dump(written, sys.stdout)
