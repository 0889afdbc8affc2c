"""Examples thinned, cut short and riddled with gaps, as users' collections are."""

from dataclasses import replace

import numpy as np

from yeoron.forecasting.windows import FUTURE, PAST, Flags, Floats, Windows, weighted_mean
from yeoron.training.forecaster.batches import Examples


def cut_short(examples: Examples, rng: np.random.Generator) -> Examples:
    """With histories of a month to a year, and no country named."""
    kept = rng.choice([30, 45, 90, 180, 365], (len(examples.y), 1))
    lost, windows = np.arange(PAST)[::-1] >= kept, examples.windows
    y, n = (np.where(lost, np.nan, values) for values in (windows.y, windows.n))
    return replace(examples, windows=replace(windows, y=y, n=n), countries=np.full(len(y), None))


def augmented(examples: Examples, rng: np.random.Generator) -> Examples:
    """The same days as a smaller, shorter or patchier collection would have shown them."""
    windows, size = examples.windows, len(examples.y)
    y, n = np.hstack([windows.y, examples.y]), np.hstack([windows.n, examples.n])
    is_share = windows.is_share

    def some(chance: float, among: Flags | bool = True) -> np.ndarray:
        return np.flatnonzero((rng.random(size) < chance) & among)

    def between(low: float, high: float, rows: np.ndarray) -> Floats:
        return np.exp(rng.uniform(np.log(low), np.log(high), (len(rows), 1)))

    age = np.arange(PAST + FUTURE)[::-1] - FUTURE  # 0 on the origin, negative after it.
    rows = some(0.7)
    kept = np.maximum(between(14, 200, rows), between(14, PAST, rows))
    y[rows] = np.where(age >= kept, np.nan, y[rows])
    y[some(0.1), : PAST - 365] = np.nan

    rows = some(0.25, ~is_share)
    rate = np.minimum(between(0.3, 500, rows) / (_level(y[rows]) + 1e-9), 1)
    y[rows] = _binomial(rng, y[rows], rate)

    rows = some(0.3, is_share)
    posts = np.where(np.isnan(n[rows]), 5000, n[rows]) + 0 * y[rows]
    uneven = rng.standard_normal(posts.shape) * between(0.1, 1.5, rows)
    rate = between(4, 3000, rows) / (_level(posts) + 1e-9) * np.exp(uneven)
    n[rows] = _binomial(rng, posts, np.minimum(rate, 1))
    # A day that kept nearly all its posts already carries its own sampling noise.
    with np.errstate(invalid="ignore"):
        redrawn = _binomial(rng, n[rows], np.nan_to_num(y[rows])) / n[rows]
    y[rows] = np.where(n[rows] > posts / 2, y[rows], redrawn)
    n[some(0.1)] = np.nan
    rows = some(0.3, is_share)
    y[rows] = 1 - y[rows]

    rows = some(0.02, ~is_share)
    y[rows, PAST - between(1, 100, rows)[:, 0].astype(int)] *= between(5, 2000, rows)[:, 0]
    rows = some(0.1)
    lost = rng.random((len(rows), PAST + FUTURE)) < between(0.02, 0.7, rows)
    y[rows] = np.where(lost & (age >= 0), np.nan, y[rows])
    rows = some(0.08)
    end = np.maximum(between(1, 100, rows) - 4, 0)
    y[rows] = np.where((age >= end) & (age < end + between(1, 45, rows)), np.nan, y[rows])

    n[np.isnan(y)] = np.nan
    countries = np.where(rng.random(size) < 0.5, examples.countries, None)  # type: ignore[call-overload]
    windows = Windows(y[:, :PAST], n[:, :PAST], windows.origin, is_share)
    return Examples(windows, y[:, PAST:], n[:, PAST:], countries, examples.sources)


def _level(values: Floats) -> Floats:
    recent = values[:, PAST - 56 : PAST]
    return np.nan_to_num(weighted_mean(recent, 1.0 * ~np.isnan(recent)))[:, None]


def _binomial(rng: np.random.Generator, trials: Floats, chance: Floats) -> Floats:
    drawn, known = trials.copy(), ~np.isnan(trials)
    chance = np.broadcast_to(chance, trials.shape)
    drawn[known] = rng.binomial(np.rint(trials[known]).astype(np.int64), chance[known])
    return drawn
