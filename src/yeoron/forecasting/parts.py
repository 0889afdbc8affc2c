"""Finding series that are parts of a whole, and making their central forecasts add up."""

from collections.abc import Iterator

import numpy as np

from yeoron.forecasting.windows import MEDIAN, PAST, Flags, Floats, Integers, Windows

_MOST_SEARCHED = 16
"""Up to this many series, every subset is tried; above it, only all of them together."""
_SHARE_ROUNDING = 0.0016  # Three shares rounded to a tenth of a percent.
_BLEND = np.random.default_rng(0).random((PAST, 2)) ** [1, 40]


def reconcile(windows: Windows, daily: Floats) -> None:
    """Rescale `daily` in place, among the windows that share an origin.

    The sums are looked for in the windows, so nothing after an origin has a say.
    """
    live = np.flatnonzero((windows.y > 0).any(axis=1) & ~np.isnan(daily[:, 0, 0]))
    live = live[np.argsort(windows.origin[live], kind="stable")]
    for rows in np.split(live, np.flatnonzero(np.diff(windows.origin[live])) + 1):
        if len(rows) < 2:
            continue
        is_share = bool(windows.is_share[rows[0]])
        for total, parts in _sums(windows.y[rows], is_share):
            whole = 1.0 if total is None else daily[rows[total], :, MEDIAN]
            daily[rows[parts]] = _fit(daily[rows[parts]], whole, is_share)


def _sums(y: Floats, is_share: bool) -> Iterator[tuple[int | None, Integers]]:
    """Each total (None for the 1 that shares make) with its parts, wholes before their parts."""
    tolerance = _SHARE_ROUNDING if is_share else 1e-9
    wholes = y * 0 + 1 if is_share else y
    free = np.ones(len(y), bool)
    for row, members in _candidates(y, wholes, tolerance):
        # A whole of shares takes its known days from one of its parts; a total is no part.
        if members[row] != is_share or not free[members].all():
            continue
        if np.allclose(y[members].sum(axis=0), wholes[row], tolerance, 0, equal_nan=True):
            free[members] = False
            yield None if is_share else row, np.flatnonzero(members)


def _candidates(y: Floats, wholes: Floats, tolerance: float) -> Iterator[tuple[int, Flags]]:
    """Subsets that may add up to a whole: the largest wholes first, then the smallest subsets."""
    # Two numbers stand for each series, so that most subsets are ruled out at a glance.
    marks, targets = np.fmax(y, 0) @ _BLEND, np.fmax(wholes, 0) @ _BLEND
    rows = np.argsort(-targets[:, 0], kind="stable")
    if len(y) > _MOST_SEARCHED:
        yield int(rows[0]), np.ones(len(y), bool)
        yield int(rows[0]), np.arange(len(y)) != rows[0]
        return
    sums = np.zeros((2, 1))
    for mark in marks:
        sums = np.hstack([sums, sums + mark[:, None]])
    for row in rows.tolist():
        first, second = targets[row]
        subsets = np.flatnonzero(np.abs(sums[0] - first) <= first * tolerance)
        subsets = subsets[np.abs(sums[1, subsets] - second) <= second * tolerance]
        for subset in sorted(subsets.tolist(), key=int.bit_count):
            if subset.bit_count() > 1:
                yield row, (subset >> np.arange(len(y)) & 1).astype(bool)


def _fit(parts: Floats, whole: Floats | float, is_share: bool) -> Floats:
    """Move each part's median to its portion of the whole."""
    medians = parts[:, :, MEDIAN]
    portions = medians + 1e-9 * (parts.mean(axis=2) + 1e-9) * (medians.sum(axis=0) == 0)
    wanted = (portions / portions.sum(axis=0) * whole)[:, :, None]
    medians = medians[:, :, None]
    # The outer quantiles were calibrated on their own, so they stay, and the inner ones give way.
    pull = 1 - np.abs(np.arange(parts.shape[2]) - MEDIAN) / MEDIAN
    moved = np.clip(parts + (wanted - medians) * pull, 0, 1 if is_share else np.inf)
    moved[:, :, :MEDIAN] = np.minimum(np.sort(moved[:, :, :MEDIAN]), wanted)
    moved[:, :, MEDIAN:] = np.maximum(np.sort(moved[:, :, MEDIAN:]), wanted)
    moved[:, :, MEDIAN] = wanted[:, :, 0]
    return moved
