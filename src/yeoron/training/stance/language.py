"""Trains the stance model of one language, and predicts each target as if it were new."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from yeoron.sentiment.model import softmax
from yeoron.sentiment.scoring import ToneReader
from yeoron.series.scale import STANCE
from yeoron.stance.cues import cues, decide, standard
from yeoron.stance.regression import fit_weights
from yeoron.training.stance.scores import FOLDS, answers_of, fold_of

STRAYS_A_TARGET = 3
SAY_OF_CUES = 0.12


@dataclass(frozen=True)
class Trained:
    weights: dict[str, np.ndarray]
    cues: list[str]
    unseen: pl.DataFrame
    """The labelled rows with `p_LABEL` and `cues`, from models that never saw their target."""


def examples(labelled: pl.DataFrame, words: dict, others: pl.DataFrame | None) -> pl.DataFrame:
    """The labelled rows (`real`), some again without a headline, and posts on other topics."""
    parts = [labelled.with_columns(real=True)]
    if others is not None:
        parts.append(labelled.sample(fraction=0.2, seed=0).with_columns(title=pl.lit("")))
        # Any political comment may take a side on a party or a person, but not on a policy.
        policies = labelled.unique("target", maintain_order=True).drop("text", "title")
        policies = policies.filter(~pl.col("target").str.contains(words["person"]))
        policies = pl.concat([policies] * STRAYS_A_TARGET).with_columns(stance=pl.lit("none"))
        strays = others.select("text", "title").sample(policies.height, seed=0)
        parts.append(policies.hstack(strays))
    rows = pl.concat(parts, how="diagonal").with_columns(pl.col("real").fill_null(False))
    turned = [target for target in rows["target"].unique() if re.search(words["reversal"], target)]
    rows = rows.filter(~pl.col("target").is_in(turned)).sort("target", maintain_order=True)
    return rows.with_columns(tones=ToneReader().tones(rows["text"]))


def train_language(rows: pl.DataFrame, words: dict[str, Any]) -> Trained:
    """`rows` are sorted by target, and have their scores."""
    groups = rows.group_by("target", maintain_order=True)
    table = pl.concat(cues(words, str(target), posts) for (target,), posts in groups)
    scaling = {"mean": table.to_numpy().mean(axis=0), "spread": table.to_numpy().std(axis=0) + 0.05}
    values, answers = standard(scaling, table.to_numpy()), answers_of(rows)
    # Targets are the unit that has to carry over, so a large one must not drown the rest.
    importance = rows.select((100 / pl.len().over("target")).sqrt().clip(0, 1)).to_numpy().ravel()
    say = np.append(np.full(table.width, SAY_OF_CUES), 1).astype(np.float32)
    features = np.pad(values, [(0, 0), (0, 1)], constant_values=1) * say

    def fit(chosen: np.ndarray) -> dict[str, np.ndarray]:
        weights = fit_weights(features[chosen], np.eye(3)[answers[chosen]], 0, importance[chosen])
        return {"decision": weights * say[:, None]}

    folds, unseen = fold_of(rows["target"]), np.empty((rows.height, 3))
    for left_out in (folds == fold for fold in range(FOLDS)):
        unseen[left_out] = softmax(decide(fit(~left_out), values[left_out]))
    predicted = pl.DataFrame(unseen, [f"p_{label}" for label in STANCE.labels], orient="row")
    rows = rows.hstack(predicted).with_columns(cues=values).filter("real")
    return Trained(scaling | fit(folds >= 0), table.columns, rows)
