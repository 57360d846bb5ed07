"""The unbinned shape, pixel size and mask of pyFAI's detectors: pyfai_detectors.py NAME..."""

import hashlib
import json
import sys

import pyFAI


def describe(name):
    detector = pyFAI.detector_factory(name)
    binned = getattr(detector, "BINNED_PIXEL_SIZE", None)
    mask = detector.calc_mask() if name.startswith(("Jungfrau", "Lambda", "Maxipix", "Mar345")) else None
    return {
        "shape": detector.max_shape,
        "pixelSize": binned[1] if binned and not name.startswith("Mar") else detector.pixel1,
        "mask": None if mask is None else hashlib.sha256(mask.astype("uint8")).hexdigest(),
    }


json.dump({name: describe(name) for name in sys.argv[1:]}, sys.stdout)
