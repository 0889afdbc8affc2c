"""From a score to signatures. A score predicts a petition's standing among those of its time."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

_PERIOD = 400
"""Petitions in a row that are compared with each other, since platforms and their rules change."""
_FEWEST_LEVELS, _MOST_LEVELS = 150, 2_000
_TRUST = 20
"""In petitions: the weight of the assumption that scores need no correction."""


def ranks(values: np.ndarray) -> np.ndarray:
    """Each value's place from 0 to 1. Equal values share one."""
    ordered = np.sort(values)
    places = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return places / (2 * len(values))


def periods(values: np.ndarray, size: int = _PERIOD) -> list[np.ndarray]:
    return np.array_split(values, max(1, len(values) // size))


def standings(signatures: np.ndarray, size: int = _PERIOD) -> np.ndarray:
    """For petitions in order of time, their ranks within their period, as normal scores."""
    return np.concatenate([ndtri(ranks(period)) for period in periods(signatures, size)])


@dataclass(frozen=True)
class Ranges:
    levels: np.ndarray
    """The latest petitions' signatures in rising order, as log(1 + n)."""
    line: np.ndarray
    """The standing's intercept, slope and deviation, given the score."""

    @classmethod
    def of(cls, scores: np.ndarray, standing: np.ndarray, signatures: np.ndarray) -> "Ranges":
        """`scores` are of petitions that the model had not seen, and `signatures` are in time."""
        count, centred = len(scores), scores - scores.mean()
        trust = _TRUST * 0.1  # The usual variance of scores.
        slope = max(0.05, (centred @ standing + trust) / (centred @ centred + trust))
        errors = standing - slope * scores
        shift = errors.sum() / (count + _TRUST)
        deviation = np.sqrt((np.sum((errors - shift) ** 2) + _TRUST) / (count + _TRUST - 2))
        latest = signatures[-np.clip(len(signatures) // 4, _FEWEST_LEVELS, _MOST_LEVELS) :]
        return cls(np.sort(np.log1p(latest)), np.array([shift, slope, deviation]))

    def quantile(self, scores: np.ndarray, share: float) -> np.ndarray:
        shift, slope, deviation = self.line
        return np.expm1(
            np.interp(shift + slope * scores + deviation * ndtri(share), *self._curve())
        )

    def chance(self, scores: np.ndarray, threshold: int) -> np.ndarray:
        """Of `threshold` signatures or more."""
        shift, slope, deviation = self.line
        standing, levels = self._curve()
        needed = np.interp(np.log(threshold + 0.5), levels, standing)
        return ndtr((shift + slope * scores - needed) / deviation)

    def _curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Levels by standing. Past the largest seen, they go on rising as the top fifth did."""
        size = len(self.levels)
        standing, top = ndtri((np.arange(size) + 0.5) / size), int(0.8 * size)
        rise = (self.levels[-1] - self.levels[top]) / (standing[-1] - standing[top])
        return (
            np.r_[-8, standing, 8],
            np.r_[self.levels[0], self.levels, self.levels[-1] + rise * (8 - standing[-1])],
        )
