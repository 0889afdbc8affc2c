"""Days on which the shares moved to a new level and stayed there."""

import datetime
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from yeoron.series.scale import Scale

SHORTEST = 5
"""Days that a level must last."""
SMALLEST = 0.02
WINDOW = 28
"""The most days on each side that `before` and `after` are measured over."""


@dataclass(frozen=True)
class TurningPoint:
    date: datetime.date
    """The first day at the new level."""
    start: datetime.date
    end: datetime.date
    before: dict[str, float]
    after: dict[str, float]
    """Shares by label over `start` to the eve of `date`, and over `date` to `end`."""

    def change(self, label: str) -> float:
        return self.after[label] - self.before[label]

    @property
    def moved(self) -> list[str]:
        """The labels that took a real part in the shift, in the scale's order."""
        largest = max(abs(self.change(label)) for label in self.after)
        least = max(largest / 2, SMALLEST)
        return [label for label in self.after if abs(self.change(label)) >= least]


def find_turning_points(days: pl.DataFrame, scale: Scale) -> list[TurningPoint]:
    """Split the fully collected days into levels, all labels at once so a shift counts once."""
    days = days.filter(pl.col("status") == "ok").drop_nulls("effective_posts")
    if days.height < 2 * SHORTEST:
        return []
    values = days.select(f"estimate_{label}" for label in scale.labels).to_numpy()
    weights = 1 / _noise(values, days["effective_posts"].to_numpy())
    calm = _without_bursts(values, weights)
    penalty = 3 * np.log(max(days.height, 100))
    edges = _best_split(calm, weights, penalty)
    # Days that resemble their neighbours drift by themselves, so they need stronger evidence.
    memory = _autocorrelation(calm, weights, edges)
    edges = _best_split(calm, weights, penalty * (1 + memory) / (1 - memory))
    scored = (days["posts"] - days["unscored"]).to_numpy()

    def level(start: int, end: int) -> dict[str, float]:
        means = np.average(values[start:end], axis=0, weights=scored[start:end])
        return dict(zip(scale.labels, means.tolist(), strict=True))

    points = []
    for previous, day, following in zip(edges, edges[1:], edges[2:], strict=False):
        start, end = max(previous, day - WINDOW), min(following, day + WINDOW)
        dates = days["date"].gather([day, start, end - 1])
        point = TurningPoint(dates[0], dates[1], dates[2], level(start, day), level(day, end))
        if point.moved:
            points.append(point)
    return points


def _noise(values: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """Each day's variance about its level: a part that shrinks with posts, and one that stays."""
    steps = np.diff(values, axis=0) ** 2 / 2
    sampling = (1 / posts[1:] + 1 / posts[:-1])[:, None] / 2
    # Try each mix of the two parts, and keep the one under which the steps are likeliest.
    lasting = np.median(sampling) * np.array([0.1, 0.25, 0.5, 1, 2, 4, 8, 32])[:, None, None]
    relative = steps / (sampling + lasting)
    relative = np.minimum(relative, 10 * relative.mean(axis=1, keepdims=True))  # Less the shifts.
    size = relative.mean(axis=1) + 1e-12
    best = (np.log(size) + np.log(sampling + lasting).mean(axis=1)).argmin(axis=0)
    variance = size[best, np.arange(values.shape[1])] * (1 / posts[:, None] + lasting[best, 0, 0])
    # Small days often repeat one value exactly, which is no proof that they have no noise.
    return np.maximum(variance, values.var(axis=0) * 0.02 + 0.01 / posts[:, None])


def _without_bursts(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Pull in the days that stray far from their week's median. A lasting step is left alone."""
    padded = np.pad(values, ((3, 3), (0, 0)), mode="reflect")
    middle = np.median(sliding_window_view(padded, 7, axis=0), axis=-1)
    reach = 2.5 / np.sqrt(weights)
    return np.clip(values, middle - reach, middle + reach)


def _best_split(values: np.ndarray, weights: np.ndarray, penalty: float) -> list[int]:
    """The edges of the levels with the least weighted squared error plus a penalty for each."""
    total_weight, total = (
        np.vstack([np.zeros(values.shape[1]), np.cumsum(part, axis=0)])
        for part in (weights, weights * values)
    )
    cost = np.full(len(values) + 1, np.inf)
    cost[0] = 0
    previous = np.zeros(len(values) + 1, dtype=int)
    for end in range(SHORTEST, len(values) + 1):
        starts = slice(end - SHORTEST + 1)
        explained = (total[end] - total[starts]) ** 2 / (total_weight[end] - total_weight[starts])
        # Halved, because what one label gains another loses, and the shift shows in both.
        options = cost[starts] - explained.sum(axis=1) / 2 + penalty
        previous[end] = options.argmin()
        cost[end] = options[previous[end]]
    edges = [len(values)]
    while edges[0]:
        edges.insert(0, int(previous[edges[0]]))
    return edges


def _autocorrelation(values: np.ndarray, weights: np.ndarray, edges: list[int]) -> float:
    residuals = np.sqrt(weights) * np.vstack(
        [values[a:b] - np.average(values[a:b], 0, weights[a:b]) for a, b in pairwise(edges)]
    )
    lagged = (residuals[1:] * residuals[:-1]).sum() / max((residuals**2).sum(), 1e-12)
    return float(np.clip(lagged + (len(edges) - 2) / len(values), 0, 0.7))


def turning_point_table(points: list[TurningPoint]) -> pl.DataFrame:
    rows = [
        (f"estimate_{label}", point.date, point.before[label], point.after[label])
        for point in points
        for label in point.moved
    ]
    schema = {"series": pl.String, "date": pl.Date, "before": pl.Float64, "after": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")
