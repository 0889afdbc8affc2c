"""A period's shares with intervals that include the model's error."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from yeoron.series.scale import Scale
from yeoron.series.shares import Z_95
from yeoron.stance.powered import Powered, labels_for_margin

Interval = dict[str, float]


@dataclass(frozen=True)
class Correction:
    scale: Scale
    basis: Literal["sample", "unseen"]
    """What measured the model's error: a random sample of these posts, or collections that the
    model never saw."""
    period: dict[str, Interval]
    """For each label, `share`, `low` and `high` (95%) among all leading posts."""
    lead: Interval
    """The same for the first of `scale.sides` minus the second."""
    noise: dict[str, float]
    """For each label, how many times noisier `adjusted_LABEL` is than true labels. Divide a
    group's effective posts by it."""
    labels_needed: int
    """The random labels, in all, that would give ±5 points."""
    labels_learned: int = 0
    labels_sampled: int = 0
    """Those that also corrected the shares."""
    labelled_by: tuple[str, ...] = ()
    """The language models that made any of the labels. The interval is then for their reading."""

    @property
    def model_labelled(self) -> bool:
        return bool(self.labelled_by)

    @property
    def ahead(self) -> str | None:
        """The side that is ahead, if the interval says so."""
        first, second = self.scale.sides
        return first if self.lead["low"] > 0 else second if self.lead["high"] < 0 else None

    def record(self) -> dict[str, object]:
        """For `run.json`."""
        names = "lead ahead basis labels_learned labels_sampled labels_needed model_labelled"
        told = {name: getattr(self, name) for name in names.split()}
        return {**told, "labelled_by": list(self.labelled_by)}


def from_sample(scale: Scale, found: Powered, adjusted: np.ndarray) -> Correction:
    first, second = (scale.labels.index(side) for side in scale.sides)
    below, above = found.shares - found.low, found.high - found.shares
    deviations = np.sqrt(np.diag(found.covariance)) + 1e-12
    together = found.covariance[first, second] / deviations[first] / deviations[second]

    def reach(one: float, other: float) -> float:
        """Newcombe's way to join two Wilson intervals."""
        return np.sqrt(max(0, one**2 + other**2 - 2 * together * one * other))

    lead = found.shares[first] - found.shares[second]
    noise = adjusted.var(axis=0) / np.maximum(found.shares * (1 - found.shares), 0.01)
    return Correction(
        scale,
        "sample",
        _by_label(scale, found.shares, found.low, found.high),
        _interval(
            lead,
            lead - reach(below[first], above[second]),
            lead + reach(above[first], below[second]),
        ),
        dict(zip(scale.labels, noise.clip(1).tolist(), strict=True)),
        labels_for_margin(found.unexplained.max(), len(adjusted)),
    )


def from_unseen(scale: Scale, probabilities: np.ndarray, errors: dict[str, float]) -> Correction:
    """`errors` are typical errors on unseen collections: of each label as an angle, and of `lead`.

    As an angle (the arcsine of its root) a share errs about as much near 0 as near a half.
    """
    shares, posts = probabilities.mean(axis=0, dtype=np.float64), len(probabilities)
    angles = np.arcsin(np.sqrt(shares.clip(0, 1)))
    reach = Z_95 * np.sqrt(np.square([errors[label] for label in scale.labels]) + 0.25 / posts)
    low, high = (np.sin((angles + way * reach).clip(0, np.pi / 2)) ** 2 for way in (-1, 1))
    first, second = (shares[scale.labels.index(side)] for side in scale.sides)
    lead, lead_reach = first - second, Z_95 * np.sqrt(errors["lead"] ** 2 + 1 / posts)
    # The shares are uncertain too, so plan for the worst that their intervals allow.
    worst = np.clip(0.5, low, high)
    return Correction(
        scale,
        "unseen",
        _by_label(scale, shares, low, high * (shares > 0)),
        _interval(lead, lead - lead_reach, lead + lead_reach),
        dict.fromkeys(scale.labels, 1.0),
        labels_for_margin(errors["unexplained"] * (worst * (1 - worst)).max(), posts),
    )


def _interval(share: float, low: float, high: float) -> Interval:
    return {"share": float(share), "low": float(max(-1, low)), "high": float(min(1, high))}


def _by_label(scale: Scale, *columns: np.ndarray) -> dict[str, Interval]:
    return {label: _interval(*row) for label, *row in zip(scale.labels, *columns, strict=True)}
