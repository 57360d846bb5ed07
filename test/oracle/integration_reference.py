"""Azimuthal integration in float64 NumPy, from pyFAI's pixel positions, and by pyFAI itself."""

import numpy as np
from scipy import sparse


def shares_along(centre, reach, low, high, bins, open_ends):
    """Each pixel's share of each bin, as a dense array [pixel, bin]."""
    edges = np.linspace(low, high, bins + 1)
    if not reach.any():
        index = np.minimum(np.searchsorted(edges, centre, side="right") - 1, bins - 1)
        return np.eye(bins)[index] * ((centre >= low) & (centre <= high))[:, None]
    edges[[0, -1]] = np.where(open_ends, [-np.inf, np.inf], [low, high])
    return np.diff(np.clip((edges - (centre - reach)[:, None]) / (2 * reach)[:, None], 0, 1))


def share_matrix(geometry, mask, settings):
    """The sparse matrix [bin, pixel] for a recipe's settings, and the radial bins' outer edges."""
    good = ~mask.ravel()

    def footprints(unit):
        centre = geometry.center_array(mask.shape, unit, scale=True).ravel().astype(float)
        reach = geometry.delta_array(mask.shape, unit, scale=True).ravel().astype(float)
        return centre, reach * (settings["split"] == "bbox")

    centre, reach = footprints(settings["unit"])
    low, high = settings.get("range") or (max(0, (centre - reach)[good].min()), (centre + reach)[good].max())
    radial = sparse.csr_array(shares_along(centre, reach, low, high, settings["bins"], [low == 0, False]))

    centre, reach = footprints("chi_deg")
    sectors = settings.get("azimuthBins") or 1
    if sector := settings.get("azimuthRange"):
        start, end = sector[0], sector[1] + 360 * (sector[1] < sector[0])
        seam = (start + end) / 2 - 180
        centre = (centre - seam) % 360 + seam
    else:
        start, end = max(-180, (centre - reach)[good].min()), min(180, (centre + reach)[good].max())
    azimuthal = shares_along(centre, reach, start, end, sectors, not sector or end - start == 360) * good[:, None]
    return sparse.vstack([(radial * column[:, None]).T for column in azimuthal.T]).tocoo(), (low, high)


def integrate(matrix, signal, variance, divisor, clip=None):
    """Intensity, sigma and count of one frame, whose signal is NaN where it is invalid."""
    bins, pixels, share = matrix.row, matrix.col, matrix.data
    signal, variance, divisor = (plane.ravel()[pixels] for plane in (signal, variance, divisor))
    kept = ~np.isnan(signal)

    def total(terms):
        return np.bincount(bins, np.where(kept, terms, 0), matrix.shape[0])

    with np.errstate(all="ignore"):
        for _ in range(5 if clip else 0):
            offset = signal - (total(share * signal) / total(share * divisor))[bins] * divisor
            spread_squared = total((share * offset) ** 2) / total((share * divisor) ** 2)
            kept = offset**2 <= clip**2 * np.maximum(spread_squared[bins] * divisor**2, variance)
        norm = total(share * divisor)
        return total(share * signal) / norm, np.sqrt(total(share**2 * variance)) / norm, total(share)


def by_pyfai(geometry, image, settings, **corrections):
    """pyFAI's result for the same settings, with Poisson errors."""
    common = {
        "unit": settings["unit"],
        "radial_range": settings.get("range"),
        "azimuth_range": settings.get("azimuthRange"),
        "method": ("no" if settings["split"] == "none" else "bbox", "csr", "cython"),
        "error_model": "poisson",
        "correctSolidAngle": False,
    } | corrections
    if settings.get("azimuthBins"):
        # Left to itself, pyFAI adds the dark to the variance in 2D and not in 1D.
        common["variance"] = np.maximum(image, 1).astype(np.float32)
        return geometry.integrate2d(image, settings["bins"], settings["azimuthBins"], **common)
    return geometry.integrate1d(image, settings["bins"], **common)
