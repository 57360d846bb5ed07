"""What the receivers' scripts share. Each reads lines of JSON: a receiver's name and some exports.

An export has its `files`, the frames' `shape` and some pixels as `probes`. The answer has the probes' `positions`
(up, across and along the beam, in metres) and the `mask`, both for the rows in the order of the frames' file.
"""

import hashlib
import json
import sys
import traceback

import numpy as np


def digest(bad):
    bad = np.ascontiguousarray(np.asarray(bad) != 0, np.uint8)
    return {
        "shape": list(bad.shape),
        "sha256": hashlib.sha256(bad).hexdigest(),
        "first": np.argwhere(bad)[:1].tolist(),
        "kept": int((bad == 0).sum()),
    }


def panel_of(boxes, row, column):
    """The index of the box (top, left, height, width) that holds a pixel, and the pixel within it."""
    for index, (top, left, height, width) in enumerate(boxes):
        if top <= row < top + height and left <= column < left + width:
            return index, int(row - top), int(column - left)
    raise ValueError(f"no panel holds pixel {row}, {column}")


def assemble(shape, boxes, bad_by_panel):
    """A pixel in no panel is one that the receiver never uses."""
    bad = np.ones(shape, bool)
    for (top, left, height, width), part in zip(boxes, bad_by_panel, strict=True):
        bad[top : top + height, left : left + width] = part
    return digest(bad)


def serve(receivers):
    """Answers on descriptor 3, since some receivers print."""
    with open(3, "w", buffering=1) as replies:
        for line in sys.stdin:
            name, exports = json.loads(line)
            try:
                reply = {"answers": [receivers[name](export) for export in exports]}
            except Exception:
                reply = {"failure": traceback.format_exc()}
            print(json.dumps(reply, default=lambda value: value.tolist()), file=replies)
