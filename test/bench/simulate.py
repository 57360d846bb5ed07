"""Writes a simulated EIGER2 4M powder series and its maps: simulate.py FOLDER FRAMES."""

import json
import sys
from pathlib import Path

import h5py
import numpy as np
from pyFAI.calibrant import get_calibrant
from pyFAI.detectors import detector_factory
from pyFAI.integrator.azimuthal import AzimuthalIntegrator


def simulate(folder, count):
    random = np.random.default_rng(1)
    detector = detector_factory("Eiger2_4M")
    integrator = AzimuthalIntegrator(0.15, 0.075, 0.09, 0.02, -0.01, 0, detector=detector, wavelength=7e-11)
    integrator.save(str(folder / "geometry.poni"))
    two_theta = integrator.center_array(unit="2th_rad")
    photons = np.full(detector.shape, 3.0)
    for ring in get_calibrant("CeO2", integrator.wavelength).get_2th()[:20]:
        photons += 200 * np.exp(-0.5 * ((two_theta - ring) / 0.001) ** 2)

    bad = (detector.mask != 0) | (random.random(detector.shape) < 1e-4)
    with h5py.File(folder / "series.h5", "w") as file:
        frames = file.create_dataset("frames", (count, *detector.shape), np.uint32)
        for index in range(count):
            frames[index] = np.where(bad, 2**32 - 1, random.poisson(photons))
        file["mask"] = bad.astype(np.uint8)
        file["dark"] = random.uniform(0.1, 0.4, detector.shape).astype(np.float32)
        file["flat"] = random.normal(1, 0.02, detector.shape).astype(np.float32)
    return detector.shape


if __name__ == "__main__":
    json.dump({"shape": simulate(Path(sys.argv[1]), int(sys.argv[2]))}, sys.stdout)
