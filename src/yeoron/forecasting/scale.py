"""The scale that a window is read on, taken from that window alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from yeoron.forecasting.windows import Floats, Windows, day_weights


def fading(length: int, *half_lives: float) -> Floats:
    """One column of weights for each half-life, 1 on the last row and never quite 0."""
    age = np.arange(length)[::-1, None]
    return (0.5 ** (age / np.array(half_lives)) + 1e-12).astype(np.float32)


def faded_mean(values: Floats, weights: Floats, *half_lives: float) -> Floats:
    """A column for each half-life; 0 where nothing has weight. `values` must be finite."""
    fade = fading(values.shape[-1], *half_lives)
    return (values * weights) @ fade / (weights @ fade + 1e-30)


def _link(y: Floats, offset: Floats, is_share: Floats) -> Floats:
    return np.log((y + offset) / (1 + is_share * (offset - y)))


@dataclass(frozen=True)
class Scale:
    """Log for counts and logit for shares, then centred, divided and squashed by asinh.

    Every field is a column, with one row a window.
    """

    is_share: Floats
    offset: Floats
    centre: Floats
    spread: Floats
    noise: Floats
    """The spread that chance alone would give at the recent number of posts."""
    grain: Floats
    """The smallest value above 0 that a day is likely to have, or 0 where there is none."""

    @classmethod
    def of(cls, windows: Windows) -> Self:
        y, n = windows.y.astype(np.float32), windows.n.astype(np.float32)
        is_share = windows.is_share[:, None].astype(np.float32)
        weights = day_weights(y, n)
        posts = faded_mean(np.fmax(n, 0), (n > 0).astype(np.float32), 14)
        per_post = np.where(posts > 0, 1 / np.maximum(posts, 1), 0)
        offset = np.where(posts > 0, np.clip(per_post / 2, 1e-4, 0.25), 0.002)
        offset = np.where(is_share, offset, 1)
        y = np.fmax(y, 0)
        linked = _link(y, offset, is_share)
        centre = faded_mean(linked, weights, 10)
        distance = faded_mean(np.abs(linked - centre), weights, 28)
        both_known = np.minimum(weights[:, 1:], weights[:, :-1])
        step = faded_mean(np.abs(np.diff(linked)), both_known, 28)
        odds = np.exp(centre)
        variance = np.where(is_share, per_post * (1 + odds) * (1 + 1 / odds), 1 / odds)
        noise = np.sqrt(np.minimum(variance, 4))
        spread = np.sqrt(distance * np.maximum(step, distance / 8)) + 0.15 * noise + 1e-3
        is_whole = (y == np.rint(y)).all(axis=1, keepdims=True)
        return cls(is_share, offset, centre, spread, noise, np.where(is_share, per_post, is_whole))

    def standardise(self, y: Floats) -> Floats:
        return (_link(y, self.offset, self.is_share) - self.centre) / self.spread

    def apply(self, y: Floats) -> Floats:
        return np.arcsinh(self.standardise(y) / 2)

    def unstandardise(self, values: Floats) -> Floats:
        """Back to counts or shares, in bounds. `values` has one row a window, of any shape."""
        flat = values.reshape(len(values), -1).astype(np.float64)
        odds = np.exp(self.centre + np.clip(flat * self.spread, -30, 30))
        y = (odds * (1 + self.is_share * self.offset) - self.offset) / (1 + self.is_share * odds)
        return np.clip(y, 0, np.where(self.is_share, 1, np.inf)).reshape(values.shape)

    def invert(self, values: Floats) -> Floats:
        return self.unstandardise(2 * np.sinh(values))

    def snap(self, quantiles: Floats) -> Floats:
        """Less than half a post from none or all is none or all, which a day can really be."""
        half = self.grain[:, :, None] / 2
        quantiles = np.where(quantiles < half, 0, quantiles)
        is_all = quantiles > 1 - np.maximum(half, 1e-5)  # Single precision cannot tell nearer ones.
        return np.where((self.is_share[:, :, None] > 0) & is_all, 1, quantiles)
