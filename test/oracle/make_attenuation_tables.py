"""Writes resources/attenuation/*.json. Needs the oracles' environment and `pip install xraydb==4.5.8`.

Run `npm run format` afterwards.
"""

import json
from pathlib import Path

import numpy as np
import xraydb
from pyFAI.detectors.sensors import ALL_MATERIALS

FOLDER = Path(__file__).parents[2] / "resources" / "attenuation"
LOWEST, HIGHEST = 3.0, 150.0  # keV
TOLERANCE = 1e-3  # Of interpolation between the rows kept, in log(mu).

# Formula and density in g/cm³. Gases are dry, at 20 °C and 101.325 kPa.
MATERIALS = {
    "air": ("N1.5616O0.41982Ar0.00934C0.00041", 1.205e-3),
    "He": ("He", 1.664e-4),
    "N2": ("N2", 1.165e-3),
    "Ar": ("Ar", 1.662e-3),
    "Kapton": ("C22H10N2O5", 1.42),
    "Mylar": ("C10H8O4", 1.4),
    "polypropylene": ("C3H6", 0.9),
    "PMMA": ("C5H8O2", 1.18),
    "water": ("H2O", 1.0),
    "Be": ("Be", 1.848),
    "diamond": ("C", 3.52),
    "graphite": ("C", 2.23),
    "Si3N4": ("Si3N4", 3.17),
    "silica": ("SiO2", 2.2),
    "sapphire": ("Al2O3", 3.98),
    "mica": ("KAl3Si3O12H2", 2.83),
    **{s: (s, xraydb.atomic_density(s)) for s in "Al Ti Fe Ni Cu Zr Nb Mo Ag Sn Ta W Au Pb".split()},  # noqa: SIM905
    **{s: (s, ALL_MATERIALS[s].rho) for s in ("Si", "Ge", "GaAs", "CdTe")},
}


def edges_of(element):
    """Where the element's table jumps, in keV."""
    row = xraydb.get_xraydb().get_cache("photoabsorption", column="element", value=element)[0]
    logs = np.array(json.loads(row.log_energy))
    return [(np.exp(logs[i]) / 1e3, np.exp(logs[i + 1]) / 1e3) for i in np.flatnonzero(np.diff(logs) < 1e-4)]


def elam_rows(formula, density):
    masses = {element: count * xraydb.atomic_mass(element) for element, count in xraydb.chemparse(formula).items()}

    def mu(energies):
        per_gram = sum(mass * xraydb.mu_elam(element, energies * 1e3) for element, mass in masses.items())
        return per_gram / sum(masses.values()) * density * 100

    def rows_between(low, high):
        energies = np.geomspace(low * (1 + 1e-6), high * (1 - 1e-6), 9)
        values = mu(energies)
        if np.abs(np.log(values / np.geomspace(values[0], values[-1], 9))).max() < TOLERANCE:
            return [[low, values[0]], [high, values[-1]]]
        middle = float(f"{energies[4]:.5g}")
        return rows_between(low, middle)[:-1] + rows_between(middle, high)

    edges = sorted(edge for element in masses for edge in edges_of(element) if LOWEST < edge[0] < HIGHEST)
    bounds = [LOWEST, *(energy for edge in edges for energy in edge), HIGHEST]
    rows = []
    for low, high in zip(bounds[::2], bounds[1::2], strict=True):
        stretch = rows_between(low, high)
        if rows:
            stretch[0][0] = rows[-1][0]
        rows += stretch
    return [[float(f"{energy:.6g}"), float(f"{value:.5g}")] for energy, value in rows]


def pyfai_rows(material):
    rows = [
        [float(f"{e:.7g}"), float(f"{m * material.rho * 100:.12g}")] for b in material._data.values() for e, m, _ in b
    ]
    first = max(i for i, (energy, _) in enumerate(rows) if energy <= LOWEST)
    last = min((i for i, (energy, _) in enumerate(rows) if energy >= HIGHEST), default=len(rows))
    return rows[first : last + 1]


def write(name, tables):
    columns = {m: dict(zip(("energy", "mu"), zip(*rows, strict=True), strict=True)) for m, rows in tables.items()}
    (FOLDER / name).write_text(json.dumps(columns))


write("elam.json", {name: elam_rows(*material) for name, material in MATERIALS.items()})
write("pyfai-sensors.json", {name: pyfai_rows(material) for name, material in ALL_MATERIALS.items()})
