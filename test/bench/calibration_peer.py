"""Writes a simulated 4-megapixel frame to FOLDER, and times pyFAI's calibration of it from the true geometry."""

import json
import sys
import time
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import pyFAI
from pyFAI.calibrant import get_calibrant
from pyFAI.goniometer import SingleGeometry
from simulate_series import integrator_for, powder_frame

DETECTOR = "Eiger2_4M"
POSE = {"distance": "dist", "poni1": "poni1", "poni2": "poni2", "rot1": "rot1", "rot2": "rot2"}


def calibrate(frame):
    start = integrator_for(DETECTOR)
    image = np.where(frame == 2**32 - 1, 0, frame)
    began = time.perf_counter()
    single = SingleGeometry(
        "peer", image, calibrant=get_calibrant("CeO2", start.wavelength), detector=start.detector, geometry=start
    )
    single.extract_cp(max_rings=20)
    single.geometry_refinement.refine3(fix=["rot3", "wavelength"])
    return time.perf_counter() - began, single.geometry_refinement


def main(folder):
    frame = powder_frame(DETECTOR, 0)
    with h5py.File(folder / "powder.h5", "w") as file:
        file.create_dataset("/entry/data/data", data=frame[None], chunks=(1, *frame.shape), **hdf5plugin.Bitshuffle())
    rounds = [calibrate(frame) for _ in range(3)]
    truth = integrator_for(DETECTOR)
    return {
        "file": str(folder / "powder.h5"),
        "peer": f"pyFAI {pyFAI.version}",
        "seconds": [seconds for seconds, _ in rounds],
        "fitted": {ours: float(getattr(rounds[0][1], theirs)) for ours, theirs in POSE.items()},
        "truth": {ours: getattr(truth, theirs) for ours, theirs in {**POSE, "wavelength": "wavelength"}.items()},
    }


if __name__ == "__main__":
    json.dump(main(Path(sys.argv[1])), sys.stdout)
