"""One correction for all days, which undoes how far the model's doubt flattens a change.

If a model gives supporters 0.7 and opponents 0.3, a swing of 20 points shows as 8. So each post's
distance from the average is stretched, by factors that the labels measure. A change of articles
and a change of mind under the same articles are flattened differently, and each has its own.
"""

import numpy as np
import polars as pl
from scipy.linalg import eigh

MOST_STRETCH = 8.0
_FEWEST_COMMENTS = 10
_PRIOR_LABELS = 15


def articles_of(titles: pl.Series) -> np.ndarray:
    """Number the articles. Posts with few or no neighbours count as one."""
    title = pl.col("title")
    large = pl.when(pl.len().over(title) >= _FEWEST_COMMENTS).then(title).otherwise(pl.lit(""))
    return titles.to_frame("title").select(large.rank("dense") - 1).to_series().to_numpy()


def stretched(
    by_fold: np.ndarray,
    articles: np.ndarray,
    sampled: np.ndarray,
    fold: np.ndarray,
    answers: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    """A row for each post, whose mean over any group is that group's corrected shares.

    The mean over all posts is `shares`. Single rows may lie outside 0 to 1.
    """
    means = np.zeros((articles.max() + 1, *by_fold.shape[1:]))
    np.add.at(means, articles, by_fold)
    sizes = np.bincount(articles)
    means /= sizes[:, None, None]
    overall = by_fold.mean(axis=0, dtype=np.float64)
    article = (means - overall).mean(axis=1)[articles]
    own = by_fold.mean(axis=1) - overall.mean(axis=0) - article

    # Each label is compared with the model that never saw it.
    their_article = means[articles[sampled], fold] - overall[fold]
    their_own = by_fold[sampled, fold] - overall[fold] - their_article
    prior = _PRIOR_LABELS * (article**2).sum(axis=1).mean() + 1e-9
    truth = answers - shares
    between = ((truth * their_article).sum() + prior) / (
        ((their_own + their_article) * their_article).sum() + prior
    )
    between = float(np.clip(between, 0, MOST_STRETCH))
    within = _within(truth - between * their_article, their_own, own)
    return shares + between * article + own @ within.T


def _within(truth: np.ndarray, predicted: np.ndarray, everyone: np.ndarray) -> np.ndarray:
    """The matrix that turns a change in mean probabilities into the change in shares behind it."""
    # The prior is that the probabilities are calibrated; it steadies the rare labels.
    expected = everyone.T @ everyone / len(everyone)
    shown = (predicted.T @ truth + _PRIOR_LABELS * expected) / (len(truth) + _PRIOR_LABELS)
    spread = truth.T @ truth / len(truth) + 1e-4 * np.eye(len(expected))
    kept, axes = eigh((shown + shown.T) / 2, spread)
    return spread @ axes @ np.diag(1 / kept.clip(1 / MOST_STRETCH, 1)) @ axes.T
