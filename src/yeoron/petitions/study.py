"""Which factors go with more signatures: a regression to read, built up block by block."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtr, stdtrit

from yeoron.petitions.cues import NAMES
from yeoron.petitions.evidence import Evidence
from yeoron.petitions.hagen import read_factors
from yeoron.petitions.ranges import periods
from yeoron.petitions.record import spearman, trials_of
from yeoron.petitions.regression import centred, errors_of, explained, weights_of
from yeoron.petitions.turns import lateness
from yeoron.sentiment.model import load_tone_model

BLOCKS = ("timing", "language", "names", "topics", "crowd")
_MOST = 6_000
_FEWEST = 10
"""Petitions with a factor, and without it, for its effect to be estimated."""
_FEWEST_DAYS = 40


class Factor(NamedTuple):
    block: str
    name: str
    values: np.ndarray
    """True or false, or a number in standard deviations."""


def study_of(evidence: Evidence) -> dict[str, Any]:
    """The `effects` and `blocks`, from petitions spread evenly over the table's time."""
    size = evidence.petitions.height
    rows = np.linspace(0, size - 1, min(size, _MOST)).astype(int)
    petitions, every = evidence.petitions[rows], _factors(evidence, rows)
    factors = [factor for factor in every if _varies(factor.values)]
    period = np.concatenate([np.full(len(part), n) for n, part in enumerate(periods(rows))])
    signatures = petitions["signatures"].to_numpy()
    logs = np.log1p(signatures)
    values = np.column_stack([logs, *(factor.values for factor in factors)])
    within = centred(values, period)
    target, columns = within[:, 0], within[:, 1:]

    days = petitions["date"].rank("dense").fill_null(0).to_numpy()
    by_day = len(set(days)) >= _FEWEST_DAYS and not petitions["date"].has_nulls()
    clusters = days if by_day else np.arange(len(rows))
    weights, errors = weights_of(columns, target), errors_of(columns, target, clusters)
    free = max(1, min(len(set(clusters)) - 1, len(rows) - len(factors) - 1))
    margins = stdtrit(free, 0.975) * errors
    chances = 2 * stdtr(free, -np.abs(weights) / errors.clip(1e-12))
    effects = [
        {
            "block": factor.block,
            "factor": factor.name,
            "petitions": int(factor.values.sum()) if factor.values.dtype == bool else None,
            "times": round(float(np.exp(weight)), 3),
            "low": round(float(np.exp(weight - margin)), 3),
            "high": round(float(np.exp(weight + margin)), 3),
            # Among thirty factors, one or two pass a plain test by luck (Bonferroni's rule).
            "firm": bool(chance * len(factors) < 0.05),
        }
        for factor, weight, margin, chance in zip(factors, weights, margins, chances, strict=True)
    ]

    trial, blocks = trials_of(petitions)[-1], []
    learned = centred(
        values[trial.learned], np.unique(period[trial.learned], return_inverse=True)[1]
    )
    for block in dict.fromkeys(factor.block for factor in factors):
        used = np.array([BLOCKS.index(f.block) <= BLOCKS.index(block) for f in factors])
        scores = values[trial.tried, 1:][:, used] @ weights_of(
            learned[:, 1:][:, used], learned[:, 0]
        )
        blocks.append(
            {
                "block": block,
                "explained": round(explained(columns[:, used], target), 4),
                "spearman": round(spearman(scores, signatures[trial.tried]), 3),
            }
        )
    return {
        "petitions": len(rows),
        "effects": effects,
        "blocks": blocks,
        "too_rare": [f.name for f in every if f.block in BLOCKS[1:3] and not _varies(f.values)],
        "tone_model": load_tone_model().folder.version,
    }


def _factors(evidence: Evidence, rows: np.ndarray) -> list[Factor]:
    counted, read = evidence.measures[rows], read_factors(evidence.petitions[rows])
    weekday = evidence.petitions["date"].dt.weekday().fill_null(0).to_numpy()[rows]
    others = evidence.crowd.sizes[rows, 0]
    topics = read["topic"].drop_nulls().value_counts().sort("count", "topic", descending=True)

    def has(name: str) -> np.ndarray:
        return counted[name].to_numpy() > 0

    return [
        Factor("timing", "monday", weekday == 1),
        Factor("timing", "weekend", weekday > 5),
        Factor("timing", "rivals", _standard(np.log1p(others.clip(min=0)), others >= 0)),
        *(Factor("language", name, has(name)) for name in ("extremity", "urgency")),
        *(
            Factor("language", name, _standard(np.log(counted[name].to_numpy())))
            for name in ("informativeness", "repetition")
        ),
        Factor("language", "requests", has("requests")),
        Factor("language", "sentiment", _standard(read["sentiment"].to_numpy())),
        Factor("language", "links", has("links")),
        *(Factor("names", name, has(name)) for name in NAMES),
        *(Factor("topics", t, read["topic"].eq_missing(t).to_numpy()) for t in topics["topic"]),
        Factor("crowd", "echo", _standard(evidence.crowd.likeness[rows, 0, 0], others >= 0)),
        Factor("crowd", "turn", _standard(lateness(evidence.turns[rows]))),
    ]


def _standard(values: np.ndarray, known: np.ndarray | bool = True) -> np.ndarray:
    """In standard deviations, and 0 where unknown."""
    numbers = pl.Series(np.where(known, values, np.nan), dtype=pl.Float64).fill_nan(None)
    if numbers.drop_nulls().n_unique() < 2:
        return np.zeros(len(values))
    return ((numbers - numbers.mean()) / numbers.std()).fill_null(0).to_numpy()


def _varies(values: np.ndarray) -> bool:
    return len(values) - np.unique(values, return_counts=True)[1].max() >= _FEWEST
