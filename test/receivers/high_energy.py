"""ImageD11 itself, and GSAS-II and HEXRD by formulas derived from their source. See answer.py."""

import ast
import logging
import os

import fabio
import numpy as np
import yaml
from answer import assemble, digest, panel_of, serve
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy.spatial.transform import Rotation


class Complaint(logging.Handler):
    def emit(self, record):
        raise ValueError(record.getMessage())


def imaged11(export):
    from ImageD11 import parameters, transform

    parameters.logger.addHandler(Complaint(logging.WARNING))
    values = parameters.read_par_file(export["files"]["geometry"]).get_parameters()
    x, y, z = transform.compute_xyz_lab(np.array(export["probes"], float).T, **values) * 1e-6
    answer = {"positions": np.transpose([z, -y, x]), "wavelength": values["wavelength"] * 1e-10}
    return answer | {"mask": digest(fabio.open(export["files"]["mask"]).data)}


def gsas2_values(path):
    """As LoadControls and readMasks take a file: any line but a comment has to be a name and a value."""
    with open(path, encoding="ascii") as file:
        pairs = [line.strip().split(":", 1) for line in file if line[0] != "#"]
    return {key: value if key == "type" else ast.literal_eval(value) for key, value in pairs}


def gsas2_bitmap(masks, shape, height, width):
    """Its polymask has Matplotlib draw the shapes, and masks every pixel that is not left wholly black."""
    figure = Figure(figsize=np.divide(shape[::-1], 512), dpi=512, facecolor="black")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, shape[1] * width), ylim=(shape[0] * height, 0))
    axes.axis("off")
    for polygon in masks["Polygons"]:
        axes.fill(*np.transpose(polygon), "white")
    for x, y, diameter in masks["Points"]:
        axes.add_artist(Circle((x, y), diameter / 2, facecolor="white", edgecolor="none"))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[:, :, 0]


def gsas2(export):
    """Make2ThetaAzimuthMap and GetTthAzmG, with the pixel size that GSAS-II has from the frames."""
    controls, (height, width) = gsas2_values(export["files"]["geometry"]), np.multiply(export["pixelSize"], 1000)
    assert controls["DetDepth"] == 0
    rows = slice(None, None, -1 if export["settings"].get("flipRows") else 1)
    hinge = Rotation.from_euler("z", controls["rotation"], degrees=True)
    tilt = hinge * Rotation.from_euler("x", controls["tilt"], degrees=True) * hinge.inv()
    along = [0, 0, controls["distance"] / np.cos(np.radians(controls["tilt"]))]

    def position(row, column):
        on_plane = np.array([(column + 0.5) * width, (range(export["shape"][0])[rows][row] + 0.5) * height])
        placed = tilt.apply([*(on_plane - controls["center"]), 0]) + along
        x, y, z = Rotation.from_euler("z", controls["azmthOff"], degrees=True).apply(placed) / 1000
        return [y, x, z]

    bad = gsas2_bitmap(gsas2_values(export["files"]["mask"]), export["shape"], height, width)
    answer = {"positions": [position(*probe) for probe in export["probes"]], "mask": digest(bad[rows])}
    return answer | {"wavelength": controls["wavelength"] * 1e-10}


def hexrd(export):
    """HEDMInstrument's keys, and the pixel coordinates of a PlanarDetector."""
    path = export["files"]["geometry"]

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("!include", lambda _, node: np.load(os.path.join(os.path.dirname(path), node.value)))
    with open(path) as file:
        instrument = yaml.load(file, Loader)
    assert instrument["beam"]["vector"] == {"azimuth": 90, "polar_angle": 90}
    assert instrument["oscillation_stage"] == {"chi": 0, "translation": [0, 0, 0]}
    panels = list(instrument["detectors"].values())
    boxes = [(*p["pixels"].get("roi", (0, 0)), p["pixels"]["rows"], p["pixels"]["columns"]) for p in panels]

    def position(row, column):
        index, i, j = panel_of(boxes, row, column)
        (height, width), place = panels[index]["pixels"]["size"], panels[index]["transform"]
        turn = Rotation.from_rotvec(place["tilt"])
        assert turn.apply([0, 0, 1]) @ place["translation"] < 0, "HEXRD finds no ray on a panel that faces away"
        own = [(j + 0.5 - boxes[index][3] / 2) * width, (boxes[index][2] / 2 - i - 0.5) * height, 0]
        x, y, z = (turn.apply(own) + place["translation"]) / 1000
        return [y, x, -z]

    assert all(panel["buffer"].dtype == bool for panel in panels)
    answer = {"positions": [position(*probe) for probe in export["probes"]]}
    answer["mask"] = assemble(export["shape"], boxes, [~panel["buffer"] for panel in panels])
    return answer | {"wavelength": 1.2398419843320026e-9 / instrument["beam"]["energy"]}


serve({each.__name__: each for each in (imaged11, gsas2, hexrd)})
