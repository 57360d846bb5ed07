"""A beam path in float64, from the angles that pyFAI gives: beam_path_reference.py PONI FOLDER"""

import json
import sys

import numpy as np
import pyFAI

poni, folder = sys.argv[1:]
geometry = pyFAI.load(poni)
shape = geometry.detector.shape
along, up, across = np.moveaxis(geometry.position_array(shape, dtype=np.float64), -1, 0)
ray = np.sqrt(along**2 + up**2 + across**2)

sensor = geometry.detector.sensor
passed = np.exp(-sensor.material.mu(geometry.energy, "m") * sensor.thickness)
geometry.calc_transmission(passed, shape).astype(np.float64).tofile(f"{folder}/efficiency")

# Gas of 4/m from 20 mm to the pixels, and 50 µm of 3000/m tilted upwards by 0.5 rad.
gas = np.exp(-4 * ray * (1 - 0.02 / along))
window = np.exp(-3000 * 50e-6 * ray / (up * np.sin(0.5) + along * np.cos(0.5)))
through_sensor = passed ** (ray / geometry.dist)
at_normal = np.exp(-4 * (geometry.dist - 0.02) - 3000 * 50e-6) * (1 - passed)
(gas * window * (1 - through_sensor) / at_normal).tofile(f"{folder}/transmission")
(gas * window * through_sensor).tofile(f"{folder}/transmitted")

# How far outside a beamstop at 80 mm each pixel corner's ray passes: a 6 mm disc 1 mm up, with a 2 mm arm to the side.
along, up, across = np.moveaxis(geometry.position_array(shape, corners=True, dtype=np.float64), -1, 0)
y, x = up * 0.08 / along - 0.001, across * 0.08 / along
clearance = np.minimum(np.hypot(y, x) - 0.003, np.where(x > 0, np.abs(y) - 0.001, np.inf))
clearance.min(axis=-1).tofile(f"{folder}/clearance")
json.dump({"atNormal": at_normal}, sys.stdout)
