"""Trains English stance. A row's cues come from linear models that never saw its target."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from yeoron.sentiment.model import softmax
from yeoron.series.scale import STANCE
from yeoron.stance.cues import linear, standard
from yeoron.stance.english import BUCKETS, english_cues, states_of
from yeoron.stance.grams import gram_rows, rarity
from yeoron.stance.regression import fit_weights
from yeoron.training.rounding import in_int8
from yeoron.training.stance import trained
from yeoron.training.stance.trained import FOLDS, Trained

SAY_OF_CUES = 0.12


class WordModels:
    """Regressions over the n-grams and the states of some posts."""

    def __init__(self, grams: csr_array, states: np.ndarray, says: tuple[float, float]) -> None:
        self._centre, rare = states.mean(axis=0), rarity(grams)
        self._used = np.flatnonzero(np.bincount(grams.indices) >= 2)
        self._gram_says = says[0] * rare[self._used] / rare[grams.indices].mean()
        self._state_say = says[1] / np.sqrt(states.var(axis=0).sum())
        dense = np.column_stack([(states - self._centre) * self._state_say, np.ones(len(states))])
        blocks = [grams[:, self._used] * self._gram_says, csr_array(dense)]
        self.features = hstack(blocks, "csr").astype(np.float32)

    def stored(self, name: str, weights: np.ndarray) -> dict[str, np.ndarray]:
        by_gram = np.zeros((BUCKETS, weights.shape[1]), np.float32)
        by_gram[self._used] = weights[: len(self._used)] * self._gram_says[:, None]
        by_state = weights[len(self._used) : -1] * self._state_say
        grams, steps = in_int8(by_gram)
        states = np.vstack([by_state, weights[-1] - self._centre @ by_state])
        return {f"{name}.grams": grams, f"{name}.gram_steps": steps, f"{name}.states": states}


def train_english(labelled: pl.DataFrame, words: dict[str, Any]) -> Trained:
    rows = trained.with_tones(trained.unturned(labelled, words))
    grams, states = gram_rows(rows["text"], BUCKETS), states_of(rows["text"])
    answers, folds = (
        trained.places_in(rows["stance"], STANCE.labels),
        trained.fold_of(rows["target"]),
    )
    # The words of the known targets would be learned by heart, and would mislead on others.
    general = ~rows["target"].is_in(list(words["known"])).to_numpy()
    models = WordModels(grams, states, says=(1.5, 0.7))

    def fit_scores(allowed: np.ndarray) -> np.ndarray:
        columns = []
        for asked, yes in [(allowed, answers < 2), (allowed & (answers < 2), answers == 0)]:
            pair = fit_weights(models.features[asked], np.eye(2)[1 * yes[asked]], steps=20)
            columns.append(pair[:, 1] - pair[:, 0])
        return np.column_stack(columns)

    by_fold = np.stack([models.features @ fit_scores(general & (folds != f)) for f in range(FOLDS)])
    scores, centre = by_fold[folds, np.arange(rows.height)], states.mean(axis=0)
    cues = english_cues(words, rows, grams, states, centre, scores)
    weights = trained.scaling_of(cues.to_numpy()) | models.stored("scores", fit_scores(general))
    values = standard(weights, cues.to_numpy())
    # Targets are the unit that has to carry over, so a large one must not drown the rest.
    importance = rows.select((100 / pl.len().over("target")).sqrt().clip(0, 1)).to_numpy().ravel()
    say = np.append(np.full(cues.width, SAY_OF_CUES), 1).astype(np.float32)
    features = np.pad(values, [(0, 0), (0, 1)], constant_values=1) * say

    def fit_decision(chosen: np.ndarray) -> np.ndarray:
        truth = np.eye(3)[answers[chosen]]
        return fit_weights(features[chosen], truth, 0, importance[chosen]) * say[:, None]

    unseen = np.empty((rows.height, 3))
    for left_out in (folds == fold for fold in range(FOLDS)):
        unseen[left_out] = softmax(linear(values[left_out], fit_decision(~left_out)))
    for target in words["known"]:
        own = (rows["target"] == target).to_numpy()
        known = WordModels(grams[own], states[own], says=(3.0, 4.0))
        weights |= known.stored(target, fit_weights(known.features, np.eye(3)[answers[own]]))
    weights |= {"centre": centre, "decision": fit_decision(folds >= 0)}
    told = trained.with_answers(rows.with_columns(split=pl.lit("dev")), unseen, values, states)
    return Trained(weights, told)
