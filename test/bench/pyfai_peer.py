"""Times pyFAI's preprocessing from host memory to host memory: pyfai_peer.py FOLDER FRAMES ROUNDS [DEVICE_NAME]."""

import json
import statistics
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pyFAI
from pyFAI.ext.preproc import preproc as cython_preproc
from simulate import simulate


def opencl_engines(device_name, first_frame, maps):
    """One engine for each work-group size, since an expert would pick the best. The maps stay on the device."""
    import pyopencl
    from pyFAI.opencl.preproc import OCL_Preproc

    devices = [device for platform in pyopencl.get_platforms() for device in platform.get_devices()]
    context = pyopencl.Context([next(device for device in devices if device.name == device_name)])
    for block_size in (32, 256):
        engine = OCL_Preproc(image=first_frame, empty=np.nan, ctx=context, block_size=block_size, **maps)
        yield lambda frame, out, engine=engine: engine.process(frame, dark=maps["dark"], out=out)


def main(folder, count, rounds, device_name=None):
    # Importing pyFAI takes seconds, so a short benchmark has its frames made here too.
    if not (folder / "series.h5").exists():
        simulate(folder, count)
    with h5py.File(folder / "series.h5") as file:
        frames = list(file["frames"][()])
        maps = {"dark": file["dark"][()], "flat": file["flat"][()], "mask": file["mask"][()].astype(np.int8)}
    integrator = pyFAI.load(str(folder / "geometry.poni"))
    maps["solidangle"] = integrator.solidAngleArray().astype(np.float32)
    maps["polarization"] = integrator.polarization(factor=0.99).astype(np.float32)
    if device_name:
        engines = opencl_engines(device_name, frames[0], maps)
    else:
        engines = [lambda frame, out: cython_preproc(frame, dummy=np.nan, out=out, **maps)]

    results = np.ones((count, *frames[0].shape), np.float32)

    def seconds(engine):
        began = time.perf_counter()
        for index in range(count):
            engine(frames[index % len(frames)], results[index])
        return (time.perf_counter() - began) / count

    def median_seconds(engine):
        # The first round warms up.
        return statistics.median([seconds(engine) for _ in range(rounds + 1)][1:])

    best = min(median_seconds(engine) for engine in engines)
    results[-1].tofile(folder / "pyfai-last-frame.f32")
    figures = {"version": pyFAI.version, "shape": frames[0].shape, "secondsPerFrame": best}
    if not device_name:
        figures["plainCallSeconds"] = median_seconds(lambda frame, _: cython_preproc(frame, dummy=np.nan, **maps))
    json.dump(figures, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
