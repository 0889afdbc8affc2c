"""How well probabilities match labels, with 95% intervals."""

import numpy as np
import polars as pl

CONFIDENCE_BINS = 10
_DRAWS = 2_000


def confusion(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Count texts by true class (rows) and chosen class (columns)."""
    return _tally(truth, probabilities)[0].sum(axis=-1)


def measure(truth: np.ndarray, probabilities: np.ndarray) -> pl.DataFrame:
    """Return `metric`, `value`, `low` and `high`. Macro figures average the classes in `truth`."""
    counts, confidence = _tally(truth, probabilities)
    present = counts.sum(axis=(1, 2)) > 0
    # A Bayesian bootstrap over the tally, whatever the number of texts. Two imagined texts keep
    # a faultless result on a small set from looking certain.
    imagined = 2 * present[:, None, None] / counts[present].size
    draws = np.random.default_rng(0).gamma(counts + imagined, size=(_DRAWS, *counts.shape))
    values, drawn = (_metrics(tally, confidence, present) for tally in (counts[None], draws))
    return pl.DataFrame(
        {
            "metric": name,
            "value": value[0],
            "low": min(value[0], np.quantile(drawn[name], 0.025)),
            "high": max(value[0], np.quantile(drawn[name], 0.975)),
        }
        for name, value in values.items()
    )


def _tally(truth: np.ndarray, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return counts by true class, chosen class and confidence, and each cell's mean confidence."""
    confidence = probabilities.max(axis=1)
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    cells = (truth, probabilities.argmax(axis=1), bins)
    shape = (probabilities.shape[1], probabilities.shape[1], CONFIDENCE_BINS)
    counts, totals = np.zeros(shape, int), np.zeros(shape)
    np.add.at(counts, cells, 1)
    np.add.at(totals, cells, confidence)
    middles = (np.arange(CONFIDENCE_BINS) + 0.5) / CONFIDENCE_BINS
    return counts, np.where(counts, totals / np.maximum(counts, 1), middles)


def _metrics(
    tallies: np.ndarray, confidence: np.ndarray, present: np.ndarray
) -> dict[str, np.ndarray]:
    matrix = tallies.sum(axis=-1)
    right = np.einsum("dcc->dc", matrix)[:, present]
    true, chosen = matrix.sum(axis=2)[:, present], matrix.sum(axis=1)[:, present]
    gaps = np.einsum("dccb->db", tallies) - (tallies * confidence).sum(axis=(1, 2))
    return {
        "accuracy": right.sum(axis=1) / true.sum(axis=1),
        "macro-F1": (2 * right / (true + chosen)).mean(axis=1),
        "macro-recall": (right / true).mean(axis=1),
        "calibration error": np.abs(gaps).sum(axis=1) / true.sum(axis=1),
    }
