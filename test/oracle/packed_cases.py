"""Writes bitshuffle-LZ4 series, sound and damaged, each with its frames stored plainly: packed_cases.py FOLDER."""

import json
import struct
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np


def make_frames(random, dtype, shape):
    """Frames that LZ4 packs in different ways: runs, short periods, sparse counts and noise that does not pack."""
    top = min(np.iinfo(dtype).max - 2, 2**24) if np.dtype(dtype).kind in "iu" else 2**24
    ramp = np.arange(np.prod(shape[1:])).reshape(shape[1:])
    kinds = [
        lambda: random.poisson(3, shape[1:]),
        lambda: np.full(shape[1:], 7),
        lambda: ramp % random.integers(2, 100),
        lambda: random.poisson(0.01, shape[1:]),
        lambda: random.integers(0, top, shape[1:]),
    ]
    return np.array([kinds[index % len(kinds)]() for index in range(shape[0])]).astype(dtype)


def write(folder, name, dtype, shape, block=0, userblock=0, damage=None, plain_frame=None):
    frames = make_frames(np.random.default_rng(list(name.encode())), dtype, shape)
    path = folder / f"{name}.h5"
    with h5py.File(path, "w", userblock_size=userblock) as file:
        file["plain"] = frames
        file.create_dataset("packed", data=frames, chunks=(1, *shape[1:]), **hdf5plugin.Bitshuffle(block))
    with h5py.File(path, "r+") as file:
        chunks = file["packed"].id
        if plain_frame is not None:
            chunks.write_direct_chunk((plain_frame, 0, 0), frames[plain_frame].tobytes(), filter_mask=1)
        if damage:
            chunk = chunks.read_direct_chunk((7, 0, 0))[1]
            first_end = 16 + struct.unpack_from(">I", chunk, 12)[0]
            second_end = first_end + 4 + struct.unpack_from(">I", chunk, first_end)[0]
            second = struct.pack(">I", len(damage)) + damage
            chunks.write_direct_chunk((7, 0, 0), chunk[:first_end] + second + chunk[second_end:])
    return {"name": name, "file": str(path), "isDamaged": bool(damage)}


# In place of the second block of frame 7, which should give 8192 bytes.
DAMAGE = {
    "a match before the block": b"\x10a\x02\x00\x10b",
    "a match at distance 0": b"\x1fa\x00\x00" + b"\xff" * 32 + b"\x07\x50bcdef",
    "a match past the block": b"\x1fa\x01\x00" + b"\xff" * 40 + b"\x00\x10b",
    "literals past the chunk": b"\xf0" + b"\xff" * 20 + b"\x00abc",
    "a length that never ends": b"\xf0" + b"\xff" * 3000,
    "a block that gives too little": b"\x30abc",
    "a block that ends in a match": b"\x1fa\x01\x00" + b"\xff" * 32 + b"\x0c",
    "a block that ends in a distance": b"\x10a\x01",
}


def main(folder):
    cases = [write(folder, dtype, dtype, (11, 101, 103)) for dtype in ("uint8", "int16", "uint32", "float32", "int64")]
    cases += [write(folder, f"{n} pixels", "uint32", (6, 1, n)) for n in (1, 7, 8, 9, 2047, 2048, 2049, 2056)]
    cases += [write(folder, f"blocks of {n}", "uint32", (6, 171, 203), block=n) for n in (8, 1000, 4096, 8192, 16384)]
    cases += [
        write(folder, "a user block", "uint16", (12, 50, 51), userblock=1024),
        write(folder, "a chunk whose filter was skipped", "uint16", (80, 50, 51), plain_frame=40),
        write(folder, "more frames than the ring holds", "uint32", (203, 60, 71)),
    ]
    cases += [write(folder, name, "uint32", (11, 101, 103), damage=damage) for name, damage in DAMAGE.items()]
    json.dump(cases, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
