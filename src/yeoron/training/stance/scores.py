"""The linear models under the cues. A row is scored by ones that never saw its target."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from yeoron.series.scale import STANCE
from yeoron.stance.cues import SCORES
from yeoron.stance.model import echo, gram_rows, states_of
from yeoron.stance.regression import fit_weights
from yeoron.stance.topics import nearness
from yeoron.training.tone.sources import digest

FOLDS = 5
FEWEST_POSTS = 3
SAY_OF_GRAMS, SAY_OF_STATES = 1.5, 0.7


def fold_of(names: pl.Series) -> np.ndarray:
    return digest(names).str.to_integer(base=16).to_numpy() % FOLDS


def answers_of(rows: pl.DataFrame) -> np.ndarray:
    return rows["stance"].cast(pl.Enum(STANCE.labels)).to_physical().to_numpy()


@dataclass(frozen=True)
class Politics:
    camps: np.ndarray
    topics: dict[str, np.ndarray]


def learn_scores(
    rows: pl.DataFrame, buckets: int, politics: Politics | None
) -> tuple[pl.DataFrame, dict[str, np.ndarray]]:
    """The rows with what `cues` reads, and the weights that give the same for new posts."""
    grams, states = gram_rows(rows["text"], buckets), states_of(rows["text"])
    centre = states.mean(axis=0)
    size = SAY_OF_STATES / np.sqrt(states.var(axis=0).sum())
    used = np.flatnonzero(np.bincount(grams.indices) >= FEWEST_POSTS)
    dense = np.column_stack([(states - centre) * size, np.ones(rows.height)])
    features = hstack([grams[:, used] * SAY_OF_GRAMS, csr_array(dense)], "csr").astype(np.float32)
    answers, sign, real = answers_of(rows), rows["sign"].to_numpy(), rows["real"].to_numpy()
    real = real & rows["teaches_words"].fill_null(False).to_numpy()
    questions = [
        (real & (answers < 2) & (sign != 0), (answers == 0) == (sign > 0)),
        (real, answers < 2),
        (real & (answers < 2), answers == 0),
    ]

    def fit(allowed: np.ndarray) -> np.ndarray:
        columns = []
        for asked, yes in questions:
            chosen = np.flatnonzero(asked & allowed)
            pair = fit_weights(features[chosen], np.eye(2)[yes[chosen].astype(int)], steps=20)
            columns.append(pair[:, 1] - pair[:, 0])
        return np.column_stack(columns)

    folds = fold_of(rows["target"])
    by_fold = np.stack([features @ fit(folds != fold) for fold in range(FOLDS)])
    linear, scores = fit(folds >= 0), by_fold[folds, np.arange(rows.height)]
    by_gram = np.zeros((buckets, len(SCORES)), np.float32)
    by_gram[used, 1:] = linear[: len(used)] * SAY_OF_GRAMS
    by_state = np.pad(linear[len(used) :], [(0, 0), (1, 0)])
    weights = {"centre": centre, "states": by_state[:-1] * size}
    weights["score_bias"] = by_state[-1] - centre @ weights["states"]
    if politics:
        by_gram[:, 0] = politics.camps
        weights |= politics.topics
        topics = weights["topics"] * weights["topic_steps"]
        rows = rows.with_columns(**nearness(topics, rows["target"], rows))
    weights["gram_steps"] = np.maximum(np.abs(by_gram).max(axis=0), 1e-9) / 127
    weights["grams"] = (by_gram / weights["gram_steps"]).round().astype(np.int8)
    scores = np.column_stack([grams @ by_gram[:, 0], scores])
    return rows.hstack(pl.DataFrame(scores, list(SCORES), orient="row")).with_columns(
        echo=echo(grams, rows["title"]),
        likeness=((states - centre) * (states_of(rows["target"]) - centre)).sum(axis=1),
    ), weights
