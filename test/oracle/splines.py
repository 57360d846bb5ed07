"""Where pyFAI puts pixels under a spline: splines.py REQUESTS.json, each {poni or spline, shape, binning, pixels}."""

import json
import os
import sys

import numpy as np
import pyFAI
from pyFAI.geometry import Geometry


def positions(request):
    if "poni" in request:
        os.chdir(os.path.dirname(request["poni"]))  # pyFAI looks for the spline in the working folder.
        geometry = pyFAI.load(request["poni"])
    else:
        geometry = Geometry(dist=0.1, poni1=0.03, poni2=0.06, splinefile=request["spline"])
    geometry.detector.binning = request.get("binning", (1, 1))
    geometry.detector.shape = tuple(request["shape"])
    # pyFAI 2026.9 evaluates a spline of several intervals wrongly at falling indices. So it is asked in the order
    # in which its indices rise, and the answer is put back into the file's.
    orientation = int(geometry.detector.orientation)
    order = np.s_[:: -1 if orientation in (1, 2) else 1, :: -1 if orientation in (1, 4) else 1]
    rows, columns = (index[order] for index in np.indices(request["shape"], dtype=np.float64))
    along, up, across = (axis[order] for axis in geometry.calc_pos_zyx(d1=rows, d2=columns))
    return [[float(axis[row, column]) for axis in (up, across, along)] for row, column in request["pixels"]]


with open(sys.argv[1]) as requests:
    json.dump([positions(request) for request in json.load(requests)], sys.stdout)
