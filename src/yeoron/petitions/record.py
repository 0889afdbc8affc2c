"""Trying a model on later petitions, with only the signatures that were final by then."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from yeoron.petitions.ranges import ranks

_CUTS = (0.5, 0.75)


@dataclass(frozen=True)
class Trial:
    learned: np.ndarray
    tried: np.ndarray
    split: str
    """`closed`: all the learned had closed before the first tried one opened. `earlier`: they had
    only opened before. `random`: the days do not tell them apart."""


def trials_of(petitions: pl.DataFrame) -> list[Trial]:
    """The third and the last quarter, each with the rows to learn from."""
    trials, rows = [], np.arange(petitions.height)
    cuts = [int(share * petitions.height) for share in _CUTS]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        day = pl.lit(petitions["date"][start], pl.Date)
        choices = {
            split: petitions.select((pl.col(column) < day).arg_true()).to_series().to_numpy()
            for split, column in (("closed", "closes"), ("earlier", "date"))
        }
        split = next((name for name in choices if len(choices[name]) >= start / 3), "random")
        trials.append(Trial(choices.get(split, rows[:start]), rows[start:end], split))
    return trials


def spearman(scores: np.ndarray, signatures: np.ndarray) -> float:
    first, second = ranks(scores) - 0.5, ranks(signatures) - 0.5
    return float(first @ second / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-12))


def top_tenth_auc(scores: np.ndarray, signatures: np.ndarray) -> float:
    """The chance that one of the most signed tenth scores above one of the rest."""
    top = signatures >= np.quantile(signatures, 0.9)
    return 0.5 if top.all() else float((ranks(scores)[top].mean() - 0.5) / (1 - top.mean()) + 0.5)


def record_of(
    scores: np.ndarray, low: np.ndarray, high: np.ndarray, signatures: np.ndarray
) -> dict[str, Any]:
    """How a trial went. `fifths` has, by predicted rank, the 10%, 50% and 90% of signatures."""
    correlation = spearman(scores, signatures)
    centre, margin = (
        np.arctanh(np.clip(correlation, -0.999, 0.999)),
        2.02 / (len(scores) - 3) ** 0.5,
    )
    fifths = np.array_split(signatures[np.argsort(-scores, kind="stable")], 5)
    return {
        "petitions": len(scores),
        "spearman": round(correlation, 3),
        "spearman_range": np.tanh([centre - margin, centre + margin]).round(3).tolist(),
        "auc": round(top_tenth_auc(scores, signatures), 3),
        "held": round(
            float(np.mean((low.round() <= signatures) & (signatures <= high.round()))), 3
        ),
        "fifths": [np.quantile(fifth, [0.1, 0.5, 0.9]).round().tolist() for fifth in fifths],
    }
