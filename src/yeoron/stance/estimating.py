"""From the fold models' probabilities and a random sample, to corrected shares."""

import numpy as np
import polars as pl

from yeoron.stance.pooling import articles_of, stretched
from yeoron.stance.powered import Powered, powered_shares


def estimate(
    by_fold: np.ndarray,
    titles: pl.Series,
    sampled: np.ndarray,
    fold: np.ndarray,
    answers: np.ndarray,
    weights: np.ndarray,
) -> tuple[Powered, np.ndarray]:
    """The period's shares, and each post's adjusted probabilities.

    `by_fold` and `titles` cover every post. For each sampled post, the others give its row, the
    fold that never saw it, its answer and its sampling weight.
    """
    others = by_fold.sum(axis=0, dtype=np.float64) - by_fold[sampled].sum(axis=0)
    rest = weights @ others[fold] / weights.sum() / max(1, len(by_fold) - len(sampled))
    found = powered_shares(answers, by_fold[sampled, fold], rest, len(by_fold), weights)
    return found, stretched(by_fold, articles_of(titles), sampled, fold, answers, found.shares)
