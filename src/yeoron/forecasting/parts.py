"""Finding series that are parts of a whole, and making their central forecasts add up."""

from collections.abc import Iterator

import numpy as np

from yeoron.forecasting.windows import MEDIAN, PAST, Floats, Integers, Windows

_MOST_SEARCHED = 16
"""Up to this many series, every subset is tried; above it, only all of them together."""
_SHARE_ROUNDING = 0.0016  # Three shares rounded to a tenth of a percent.
_BLEND = np.random.default_rng(0).dirichlet(np.ones(PAST))


def reconcile(windows: Windows, daily: Floats) -> None:
    """Rescale `daily` in place, among the windows that share an origin.

    The sums are looked for in the windows, so nothing after an origin has a say.
    """
    live = np.flatnonzero(np.nan_to_num(windows.y).any(axis=1) & ~np.isnan(daily[:, 0, 0]))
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
    # One number stands for each series, so that a subset is ruled out by one comparison.
    marks = np.nan_to_num(y) @ _BLEND
    free = np.ones(len(y), bool)
    if is_share:
        patterns = {row.tobytes(): row for row in ~np.isnan(y)}.values()
        wholes = [(None, np.where(known, 1.0, np.nan)) for known in patterns]
    else:
        wholes = [(int(row), y[row]) for row in np.argsort(-marks, kind="stable")]
    searched = len(y) <= _MOST_SEARCHED
    sums = np.zeros(1)
    for mark in marks if searched else []:
        sums = np.concatenate([sums, sums + mark])
    for total, whole in wholes if searched else wholes[:1]:
        if searched:
            mark = np.nan_to_num(whole) @ _BLEND
            subsets = np.flatnonzero(np.abs(sums - mark) <= mark * _tolerance(is_share))
            subsets = subsets[np.argsort(np.bitwise_count(subsets), kind="stable")]
            candidates = (subsets[:, None] >> np.arange(len(y)) & 1).astype(bool)
        else:
            candidates = (np.arange(len(y)) != total)[None]
        for members in candidates[candidates.sum(axis=1) >= (2 if is_share else 1)]:
            if (total is not None and members[total]) or not free[members].all():
                continue
            if np.allclose(y[members].sum(axis=0), whole, _tolerance(is_share), 0, equal_nan=True):
                if members.sum() > 1:
                    free[members] = False
                    yield total, np.flatnonzero(members)


def _tolerance(is_share: bool) -> float:
    return _SHARE_ROUNDING if is_share else 1e-9


def _fit(parts: Floats, whole: Floats | float, is_share: bool) -> Floats:
    """Move each part's median to its portion of the whole; its range moves along."""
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
