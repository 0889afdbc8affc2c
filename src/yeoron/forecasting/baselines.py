"""Forecasts that need no model: three to compare it with, and one for very short series."""

import numpy as np

from yeoron.forecasting.scale import Scale
from yeoron.forecasting.windows import (
    FUTURE,
    LEVELS,
    PAST,
    Floats,
    Windows,
    day_weights,
    weighted_mean,
)

_MEMORY = 84


def pinball(quantiles: Floats, actual: Floats) -> Floats:
    """The mean over the nine quantiles, which are the last axis."""
    error = actual[..., None] - quantiles
    return np.maximum(LEVELS * error, (LEVELS - 1) * error).mean(axis=-1)


def _quantiles(values: Floats, levels: Floats) -> Floats:
    """Of each row's known values. Much faster than `np.nanquantile`, which loops over rows."""
    ranked = np.sort(values, axis=1)
    place = np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True) - 1, 0) * levels
    below, above = (
        np.take_along_axis(ranked, f(place).astype(int), 1) for f in (np.floor, np.ceil)
    )
    return below + (above - below) * (place % 1)


def _last_known(values: Floats) -> Floats:
    """Along axis 1."""
    back = np.argmax(~np.isnan(values[:, ::-1]), axis=1, keepdims=True)
    return np.take_along_axis(values[:, ::-1], back, axis=1)[:, 0]


def _repeat(windows: Windows, point: Floats, lags: list[int]) -> Floats:
    """Put a range around `point`, as wide as repeating from `lags` days back has been wrong."""
    y = windows.y[:, -_MEMORY:]
    margins: dict[int, Floats] = {}
    margin = np.zeros((len(y), len(LEVELS)))
    for lag in sorted(set(lags)):
        errors = _quantiles(np.abs(y[:, lag:] - y[:, :-lag]), np.abs(2 * LEVELS - 1))
        margin = margins[lag] = np.where(np.isnan(errors), margin, errors * np.sign(LEVELS - 0.5))
    quantiles = point[:, :, None] + np.stack([margins[lag] for lag in lags], axis=1)
    return np.clip(quantiles, 0, np.where(windows.is_share, 1, np.inf)[:, None, None])


def naive(windows: Windows, horizon: int) -> Floats:
    """The last known day again."""
    return _repeat(windows, _last_known(windows.y)[:, None], list(range(1, horizon + 1)))


def weekly(windows: Windows, horizon: int) -> Floats:
    """The last known day of the same weekday again."""
    week = _last_known(windows.y.reshape(-1, PAST // 7, 7))
    week = np.where(np.isnan(week), _last_known(windows.y)[:, None], week)
    leads = np.arange(horizon)
    return _repeat(windows, week[:, leads % 7], list(7 * (leads // 7 + 1)))


def last_28_days(windows: Windows, horizon: int) -> Floats:
    """The quantiles of the 28 days up to the origin, for every day ahead."""
    quantiles = _quantiles(windows.y[:, -28:], LEVELS)
    quantiles = np.where(np.isnan(quantiles), _last_known(windows.y)[:, None], quantiles)
    return np.repeat(quantiles[:, None], horizon, axis=1)


BASELINES = {"naive": naive, "weekly": weekly, "last_28_days": last_28_days}


def simple_range(windows: Windows) -> Floats:
    """A wide range around the mean of a few days, for each of the `FUTURE` days."""
    scale = Scale.of(windows)
    weights = day_weights(windows.y, windows.n)
    days = (weights > 0).sum(axis=1, keepdims=True)
    squares = weighted_mean(scale.standardise(windows.y) ** 2, weights)[:, None]
    # A few days can agree by luck, so the spread that opinion series commonly have is mixed in.
    common = np.hypot(np.where(scale.is_share, 0.4, 0.8), scale.noise) / scale.spread
    deviation = np.sqrt((days * squares + 3 * common**2) / (days + 2))
    widening = 1 + np.arange(1, FUTURE + 1) / 40
    steps = np.log(LEVELS / (1 - LEVELS)) * 0.68
    return scale.snap(scale.unstandardise((deviation * widening)[:, :, None] * steps))
