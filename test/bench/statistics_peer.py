"""h5py with pyFAI's averaging, and the long series for the memory figures: statistics_peer.py ACTION ARGUMENT..."""

import json
import sys
import time

import h5py
import hdf5plugin
import numpy as np
from pyFAI import average


def reduce(path, name, frames, out):
    """As pyFAI-average does, without its copy of every frame."""
    algorithm = average.create_algorithm(name)
    began = time.perf_counter()
    with h5py.File(path) as file:
        data = file["/entry/data/data"]
        algorithm.init(max_images=int(frames))
        for index in range(int(frames)):
            algorithm.add_image(data[index].astype(np.float32))
    result = algorithm.get_result()
    seconds = time.perf_counter() - began
    result.astype(np.float32).tofile(out)
    return {"msPerFrame": 1e3 * seconds / int(frames)}


def simulate(path, frames):
    """256 × 256 counts about 100, of which 64 frames differ."""
    random = np.random.default_rng(16)
    with h5py.File(path, "w") as file:
        shape = (int(frames), 256, 256)
        data = file.create_dataset("/entry/data/data", shape, "u2", chunks=(1, 256, 256), **hdf5plugin.Bitshuffle())
        data[:64] = random.poisson(100, (64, 256, 256))
        chunks = [data.id.read_direct_chunk((index, 0, 0))[1] for index in range(64)]
        for index in range(64, int(frames)):
            data.id.write_direct_chunk((index, 0, 0), chunks[index % 64])


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
