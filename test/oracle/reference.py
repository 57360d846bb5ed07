"""The correction in float64 NumPy, written from docs/corrections.md and sharing nothing with the product."""

import numpy as np

MASKED, ERROR, SATURATED, BAD_DARK, BAD_DIVISOR = 1, 2, 4, 8, 16
INT32 = np.iinfo(np.int32)


def classify(frames, mask=None, markers=True, dummy=None, delta=0.0, saturation=None, as_int32=False):
    """The class of every pixel of a stack."""
    dtype = frames.dtype
    wide = frames.astype(np.float64)
    error = np.isnan(wide) | (wide == -np.inf)
    saturated = wide == np.inf
    if markers and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        if dtype.kind == "i":
            error |= frames == limits.min
        if dtype == np.uint32:
            error |= frames >= limits.max - 1
        else:
            saturated |= frames == limits.max
        if dtype == np.int32 and not ((frames[0] < -2) & (frames[0] > limits.min)).any():
            error |= (frames == -1) | (frames == -2)
    if dummy is not None:
        error |= np.abs(wide - dummy) <= delta
    if saturation is not None:
        saturated |= wide > saturation
    if as_int32:
        saturated |= (wide > INT32.max) | (wide < INT32.min)
    masked = np.zeros(frames.shape, bool) if mask is None else np.broadcast_to(mask != 0, frames.shape)
    return np.select([masked, error, saturated], [MASKED, ERROR, SATURATED], 0).astype(np.uint8)


def statistics(frames, classes):
    """Sums are text, because those of integers may exceed what a JSON number holds."""
    results = []
    for frame, frame_classes in zip(frames, classes, strict=True):
        valid = frame[frame_classes == 0]
        total = valid.sum(dtype=np.float64 if frame.dtype.kind == "f" else np.int64)
        results.append(
            {
                "valid": valid.size,
                "masked": int((frame_classes == MASKED).sum()),
                "error": int((frame_classes == ERROR).sum()),
                "saturated": int((frame_classes == SATURATED).sum()),
                "min": valid.min().item() if valid.size else None,
                "max": valid.max().item() if valid.size else None,
                "sum": repr(total.item()),
            }
        )
    return results


def counts(frames, classes):
    rounded = np.rint(np.where(classes == 0, frames, 0).astype(np.float64))
    return np.select([classes == SATURATED, classes != 0], [INT32.max, INT32.min], rounded).astype(np.int32)


def geometry_maps(geometry, shape, factor=0.0, offset=0.0):
    """Relative solid angle and polarization, from the PONI formulas."""
    rows, columns = np.indices(shape, dtype=np.float64)
    if geometry["orientation"] in (1, 2):
        rows = rows[::-1]
    if geometry["orientation"] in (1, 4):
        columns = columns[:, ::-1]
    a = (rows + 0.5) * geometry["pixel1"] - geometry["poni1"]
    b = (columns + 0.5) * geometry["pixel2"] - geometry["poni2"]
    length = geometry["distance"]
    c1, c2, c3 = (np.cos(geometry[name]) for name in ("rot1", "rot2", "rot3"))
    s1, s2, s3 = (np.sin(geometry[name]) for name in ("rot1", "rot2", "rot3"))
    t1 = a * c2 * c3 + b * (c3 * s1 * s2 - c1 * s3) - length * (c1 * c3 * s2 + s1 * s3)
    t2 = a * c2 * s3 + b * (c1 * c3 + s1 * s2 * s3) + length * (c3 * s1 - c1 * s2 * s3)
    t3 = a * s2 - b * c2 * s1 + length * c1 * c2
    two_theta, chi = np.arctan2(np.hypot(t1, t2), t3), np.arctan2(t1, t2)
    solid_angle = (length / np.sqrt(length**2 + a**2 + b**2)) ** 3
    polarization = 0.5 * (1 + np.cos(two_theta) ** 2 - factor * np.cos(2 * (chi + offset)) * np.sin(two_theta) ** 2)
    return solid_angle, polarization


def correct(frames, classes, maps, gain=1.0, read_noise=0.0, pyfai_model=False):
    """Value, variance and flags. `maps` may hold dark, flat, their variances, solid_angle and polarization."""

    def given(name, otherwise):
        return np.asarray(maps.get(name, otherwise), np.float64)

    with np.errstate(all="ignore"):
        raw, dark, flat = frames.astype(np.float64), given("dark", 0), given("flat", 1)
        divisor = flat * given("solid_angle", 1) * given("polarization", 1)
        flags = classes | np.where(np.isfinite(dark), 0, BAD_DARK)
        flags |= np.where(np.isfinite(divisor) & (divisor != 0), 0, BAD_DIVISOR)
        value = (raw - dark) / divisor
        shot = gain * (np.maximum(raw, 1) if pyfai_model else np.maximum(raw - dark, 0))
        variance = (shot + read_noise**2 + given("dark_variance", 0)) / divisor**2
        variance += value**2 * given("flat_variance", 0) / flat**2
    return np.where(flags, np.nan, value), np.where(flags, np.nan, variance), flags.astype(np.uint8)
