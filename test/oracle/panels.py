"""A detector of free panels in NumPy, from the rules of docs/detectors.md, with simulated rings on it.

Takes a geometry as JSON and a folder. Writes float64 arrays there, with NaN for the pixels in no panel.
Transformations are 4 x 4 matrices, and the solid angle is the area of each pixel's image on the unit sphere.
"""

import json
import sys
from pathlib import Path

import h5py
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
    """With its first axis along the rows, and the second at right angles to that."""
    rows, columns = unit(np.array([frame["rowAxis"], frame["columnAxis"]], float))
    columns = unit(columns - rows * (rows @ columns))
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


def adjusted(nominal, adjustment, pixel_size, pivot, skew=0):
    names = "shiftRow", "shiftColumn", "shiftNormal", "rotation", "tiltRows", "tiltColumns"
    row, column, normal, rotation, tilt_rows, tilt_columns = (adjustment.get(name, 0) for name in names)
    away = np.sign(nominal[:3, 2] @ nominal[:3, 3])
    turns = turn([0, 0, 1], rotation) @ turn([0, 1, 0], -away * tilt_rows) @ turn([1, 0, 0], away * tilt_columns)
    along = column * pixel_size[1] * np.array([skew, np.sqrt(1 - skew**2), 0])
    moved = pivot + along + [row * pixel_size[0], 0, away * normal]
    return nominal @ shift(moved) @ turns @ shift(-pivot)


def of_group(geometry, name):
    detector = geometry["detector"]
    if name is None:
        return of_detector(detector, geometry["pose"])
    (group,) = (each for each in detector["groups"] if each["name"] == name)
    nominal = of_group(geometry, group.get("group")) @ of_frame(group["frame"])
    return adjusted(nominal, group.get("adjustment", {}), detector["pixelSize"], np.zeros(3))


def local_corners(panel, size, away):
    """[height, width, 4, 3] in the panel's frame, and the point that it turns about."""
    rule, shape = panel.get("pixels", {"kind": "grid"}), (panel["height"], panel["width"])
    if rule["kind"] == "corners":
        with h5py.File(rule["file"]) as file:
            corners = file[rule["dataset"]][()].astype(float)[..., [1, 2, 0]]
        corners[np.isnan(corners).any((2, 3))] = np.nan
        return corners, (np.nanmin(corners, (0, 1, 2)) + np.nanmax(corners, (0, 1, 2))) / 2
    sizes = [rule.get(name, [size[axis]] * shape[axis]) for axis, name in enumerate(["heights", "widths"])]
    edges = [np.concatenate([[0], np.cumsum(each)]) for each in sizes]
    grid = np.stack([*np.meshgrid(*edges, indexing="ij"), np.zeros(np.add(shape, 1))], -1)
    if rule["kind"] == "cylinder":
        axis = ["rows", "columns"].index(rule["along"])
        angle = grid[..., axis] / rule["radius"]
        grid[..., axis], grid[..., 2] = rule["radius"] * np.sin(angle), away * rule["radius"] * (np.cos(angle) - 1)
    corners = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], 2)
    if rule["kind"] == "hexagons":
        corners[1::2, :, :, 1] += size[1] / 2
    return corners, grid[shape[0] // 2, shape[1] // 2]


def corners_of(geometry, panel):
    """[height, width, 4, 3], in the laboratory. The panel has an even number of rows and of columns."""
    usual = geometry["detector"]["pixelSize"]
    size = panel.get("pixels", {}).get("size", usual)
    origin = [panel["top"] * usual[0], panel["left"] * usual[1], 0]
    frame = panel.get("frame", {"origin": origin, "rowAxis": [1, 0, 0], "columnAxis": [0, 1, 0]})
    nominal = of_group(geometry, panel.get("group")) @ of_frame(frame)
    skew = unit(np.array(frame["rowAxis"], float)) @ unit(np.array(frame["columnAxis"], float))
    shear = np.array([[1, 0, 0], [skew, np.sqrt(1 - skew**2), 0], [0, 0, 1]])
    corners, pivot = local_corners(panel, size, np.sign(nominal[:3, 2] @ nominal[:3, 3]))
    matrix = adjusted(nominal, panel.get("adjustment", {}), size, pivot @ shear, skew)
    return corners @ shear @ matrix[:3, :3].T + matrix[:3, 3]


def triangle(*corners):
    """Its solid angle, by Van Oosterom and Strackee."""
    a, b, c = map(unit, corners)
    return 2 * np.arctan2(np.abs((a * np.cross(b, c)).sum(-1)), 1 + (a * b + b * c + c * a).sum(-1))


def entries(recorded, normal, thickness):
    """A ray's signal is centred as far along it as the photons that the sensor absorbs get on average."""
    entry = recorded
    for _ in range(20):
        ray = unit(entry)
        cosine = (ray * normal).sum(-1, keepdims=True)
        path = thickness / cosine
        mean = 1 / ATTENUATION - path * np.exp(-ATTENUATION * path) / -np.expm1(-ATTENUATION * path)
        entry = recorded - mean * (ray - cosine * normal)
    return entry


def maps_of(geometry, panel):
    detector, corners = geometry["detector"], corners_of(geometry, panel)
    a, b, c, d = np.moveaxis(corners, 2, 0)
    position = surface = corners.mean(2)
    normal = unit(np.cross(c - a, d - b))
    normal *= np.sign((normal * surface).sum(-1, keepdims=True))
    if detector.get("parallax"):
        position = entries(surface, normal, detector["sensor"]["thickness"])
        corners = entries(corners, normal[:, :, None], detector["sensor"]["thickness"])
    two_theta = np.arccos(unit(position)[..., 2])
    chi = np.arctan2(position[..., 0], position[..., 1])
    return {
        "position": position,
        "twoTheta": two_theta,
        "azimuth": chi,
        "solidAngle": triangle(a, b, c) + triangle(a, c, d),
        "polarization": (1 + np.cos(two_theta) ** 2 - POLARIZATION * np.cos(2 * chi) * np.sin(two_theta) ** 2) / 2,
        "incidenceCosine": (unit(surface) * normal).sum(-1),
        "cornerTwoTheta": np.arccos(unit(corners)[..., 2]),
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
