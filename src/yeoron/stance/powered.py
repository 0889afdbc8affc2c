"""Prediction-powered inference: the model counts every post, and the labels measure its error."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from yeoron.series.shares import Z_95


@dataclass(frozen=True)
class Powered:
    shares: np.ndarray
    low: np.ndarray
    high: np.ndarray
    covariance: np.ndarray
    """Of the estimated shares."""
    unexplained: np.ndarray
    """For each label, the variance in one post's answer that the model leaves."""


def powered_shares(
    answers: np.ndarray, held_out: np.ndarray, rest: np.ndarray, posts: int, weights: np.ndarray
) -> Powered:
    """The shares among `posts` posts, from a random sample of them.

    `answers` (0 or 1) and `held_out` (probabilities) have a row for each sampled post, and `rest`
    is the mean probability over all other posts. This is PPI++ (Angelopoulos, Duchi and Zrnic) for
    a finite collection: the sampled posts are known, so only the rest are estimated.
    """
    w = weights / weights.sum()
    size = 1 / (w @ w)
    counted, predicted = w @ answers, w @ held_out
    y, f = answers - counted, held_out - predicted
    # One factor for all labels keeps the shares adding up to 1. A useless model gets 0.
    trust = np.clip(w @ (y * f).sum(axis=1) / max(w @ (f * f).sum(axis=1), 1e-12), 0, 1.25)
    unseen = 1 - len(answers) / posts
    shares = (counted + unseen * trust * (rest - predicted)).clip(0)
    shares /= shares.sum()

    errors = y - trust * f
    freedom = max(1, size - 2)
    # Only a sample in which every post had the same chance is sure to shrink as it nears all.
    left = unseen if np.ptp(w) < 1e-12 else 1 - min(1 - unseen, weights.min() / weights.mean())
    covariance = (errors.T * w**2) @ errors * size / freedom * left
    plain = (y**2).T @ w**2
    # Wilson's interval, on as many plain labels as these are worth. One imagined label that the
    # model gets no credit for keeps a rare class from looking certain.
    imagined = 1 / size**2
    ratio = ((errors**2).T @ w**2 + imagined) / (plain + imagined)
    # The fold models share most of their labels, so their errors look less alike than they are.
    ratio = np.maximum(ratio, np.minimum(1, ratio * (1 + 15 / size)))
    worth = freedom / ratio / max(left, 1e-12)
    pull = stdtrit(freedom, 0.975) ** 2 / worth
    centre = (shares + pull / 2) / (1 + pull)
    half = np.sqrt(pull * shares * (1 - shares) + pull**2 / 4) / (1 + pull)
    low, high = (centre - half).clip(0, shares), (centre + half).clip(shares, 1)
    return Powered(shares, low, high, covariance, ratio * (plain + imagined) * size)


def labels_for_margin(unexplained: float, posts: int, margin: float = 0.05) -> int:
    """How many random labels give a 95% interval of ±`margin`, to the next ten."""
    endless = Z_95**2 * unexplained / margin**2
    return min(posts, 10 * int(np.ceil(max(30, endless / (1 + endless / posts)) / 10)))
