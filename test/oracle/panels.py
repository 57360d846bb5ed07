"""A detector of free panels in NumPy, from the rules of docs/detectors.md, with simulated rings on it.

Takes a geometry as JSON and a folder. Writes float64 arrays there, with NaN for the pixels in no panel.
Transformations are 4 x 4 matrices, and the solid angle is the area of each pixel's image on the unit sphere.
"""

import json
import sys
from pathlib import Path

import numpy as np

RINGS = np.arange(10, 171, 8)
RING_WIDTH, RING_HEIGHT, BACKGROUND = 0.4, 1000, 10
POLARIZATION = 0.95
# pyFAI's, for silicon at 1 angstrom, in 1/m.
ATTENUATION = 5262.01


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def shift(vector):
    matrix = np.eye(4)
    matrix[:3, 3] = vector
    return matrix


def turn(axis, angle):
    skew = np.cross(np.eye(3), unit(np.array(axis, float)))
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew
    return matrix


def of_frame(frame):
    rows, columns = unit(np.array([frame["rowAxis"], frame["columnAxis"]], float))
    matrix = shift(frame["origin"])
    matrix[:3, :3] = np.transpose([rows, columns, np.cross(rows, columns)])
    return matrix


def of_detector(detector, pose):
    matrix = turn([0, 0, 1], pose["rot3"]) @ turn([0, 1, 0], -pose["rot2"]) @ turn([1, 0, 0], -pose["rot1"])
    matrix = matrix @ shift([-pose["poni1"], -pose["poni2"], pose["distance"]])
    for motion in pose.get("motions", []):
        amount, axis = motion["scale"] * motion["position"], unit(np.array(motion["axis"], float))
        matrix = (turn(axis, amount) if motion["kind"] == "arm" else shift(amount * axis)) @ matrix
    for axis, orientations in enumerate([(1, 2), (1, 4)]):
        if detector.get("orientation", 3) in orientations:
            mirror = np.eye(4)
            mirror[axis, axis], mirror[axis, 3] = -1, detector["shape"][axis] * detector["pixelSize"][axis]
            matrix = matrix @ mirror
    return matrix


def adjusted(nominal, adjustment, pixel_size, pivot):
    names = "shiftRow", "shiftColumn", "shiftNormal", "rotation", "tiltRows", "tiltColumns"
    row, column, normal, rotation, tilt_rows, tilt_columns = (adjustment.get(name, 0) for name in names)
    away = np.sign(nominal[:3, 2] @ nominal[:3, 3])
    turns = turn([0, 0, 1], rotation) @ turn([0, 1, 0], -away * tilt_rows) @ turn([1, 0, 0], away * tilt_columns)
    moved = pivot + [row * pixel_size[0], column * pixel_size[1], away * normal]
    return nominal @ shift(moved) @ turns @ shift(-pivot)


def of_group(geometry, name):
    detector = geometry["detector"]
    if name is None:
        return of_detector(detector, geometry["pose"])
    (group,) = (each for each in detector["groups"] if each["name"] == name)
    nominal = of_group(geometry, group.get("group")) @ of_frame(group["frame"])
    return adjusted(nominal, group.get("adjustment", {}), detector["pixelSize"], np.zeros(3))


def corners_of(geometry, panel):
    """[height + 1, width + 1, 3], in the laboratory."""
    usual = geometry["detector"]["pixelSize"]
    size = panel.get("pixels", {}).get("size", usual)
    on_plane = shift([panel["top"] * usual[0], panel["left"] * usual[1], 0])
    nominal = of_group(geometry, panel.get("group")) @ (of_frame(panel["frame"]) if "frame" in panel else on_plane)
    centre = np.array([panel["height"] * size[0], panel["width"] * size[1], 0]) / 2
    matrix = adjusted(nominal, panel.get("adjustment", {}), size, centre)
    rows, columns = np.indices((panel["height"] + 1, panel["width"] + 1))
    return (np.stack([rows * size[0], columns * size[1], 0 * rows, 1 + 0 * rows], -1) @ matrix.T)[..., :3]


def triangle(*corners):
    """Its solid angle, by Van Oosterom and Strackee."""
    a, b, c = map(unit, corners)
    return 2 * np.arctan2(np.abs((a * np.cross(b, c)).sum(-1)), 1 + (a * b + b * c + c * a).sum(-1))


def entries(recorded, normal, thickness):
    """A ray's signal is centred as far along it as the photons that the sensor absorbs get on average."""
    entry = recorded
    for _ in range(20):
        ray = unit(entry)
        cosine = (ray @ normal)[..., None]
        path = thickness / cosine
        mean = 1 / ATTENUATION - path * np.exp(-ATTENUATION * path) / -np.expm1(-ATTENUATION * path)
        entry = recorded - mean * (ray - cosine * normal)
    return entry


def maps_of(geometry, panel):
    detector, grid = geometry["detector"], corners_of(geometry, panel)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    surface = (a + c) / 2
    normal = unit(np.cross(grid[-1, 0] - grid[0, 0], grid[0, -1] - grid[0, 0]))
    normal *= np.sign(normal @ grid[0, 0])
    position = entries(surface, normal, detector["sensor"]["thickness"]) if detector.get("parallax") else surface
    two_theta = np.arccos(unit(position)[..., 2])
    chi = np.arctan2(position[..., 0], position[..., 1])
    return {
        "position": position,
        "twoTheta": two_theta,
        "azimuth": chi,
        "solidAngle": triangle(a, b, c) + triangle(a, c, d),
        "polarization": (1 + np.cos(two_theta) ** 2 - POLARIZATION * np.cos(2 * chi) * np.sin(two_theta) ** 2) / 2,
        "incidenceCosine": unit(surface) @ normal,
    }


def main(geometry, folder):
    maps = {}
    for panel in geometry["detector"]["panels"]:
        top, left = panel["top"], panel["left"]
        for name, values in maps_of(geometry, panel).items():
            whole = maps.setdefault(name, np.full([*geometry["detector"]["shape"], *values.shape[2:]], np.nan))
            whole[top : top + panel["height"], left : left + panel["width"]] = values
    offsets = (np.degrees(maps["twoTheta"])[..., None] - RINGS) / RING_WIDTH
    scattered = BACKGROUND + RING_HEIGHT * np.exp(-(offsets**2) / 2).sum(-1)
    reference = np.prod(geometry["detector"]["pixelSize"]) / geometry["pose"]["distance"] ** 2
    # What lies between the panels is bright, so that it would show in any pattern that took it in.
    maps["counts"] = np.nan_to_num(scattered * maps["solidAngle"] / reference * maps["polarization"], nan=1e6)
    for name, values in maps.items():
        values.tofile(folder / name)
    print(json.dumps({"rings": RINGS.tolist(), "background": BACKGROUND, "polarization": POLARIZATION}))


main(json.loads(sys.argv[1]), Path(sys.argv[2]))
