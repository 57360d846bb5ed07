"""Writes resources/pyfai-detectors.json: the names, shape and pixel size that pyFAI gives each of its detectors."""

import json
from pathlib import Path

from pyFAI.detectors import ALL_DETECTORS

table = []
for kind in sorted(set(ALL_DETECTORS.values()), key=lambda each: each.__name__):
    detector = kind()
    if detector.shape is not None:
        aliases = sorted(name for name, each in ALL_DETECTORS.items() if each is kind)
        plain = {"".join(filter(str.isalnum, name)) for name in aliases} - {kind.__name__.lower().replace("_", "")}
        sizes = {"shape": [int(size) for size in detector.shape], "pixelSize": [detector.pixel1, detector.pixel2]}
        table.append({"name": kind.__name__, "aliases": sorted(plain), **sizes})
lines = ",\n".join(json.dumps(each) for each in table)
(Path(__file__).parents[2] / "resources/pyfai-detectors.json").write_text(f"[\n{lines}\n]\n")
