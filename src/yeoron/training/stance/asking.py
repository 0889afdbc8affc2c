"""Learns to tell, from a target and a headline, the answers to `ASKED`."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from yeoron.sentiment.model import softmax
from yeoron.stance.questions import ASKED
from yeoron.stance.regression import fit_weights
from yeoron.training.stance.trained import FOLDS

# How far each block of features may move each answer, chosen on targets left out in turn.
_OF_TARGET = {
    "constant": 1.0, "cues": 0.5, "target": 0.7, "turned_target": 0.5, "measure": 0.4,
    "target_state": 0.6, "turned_target_state": 0.6, "title": 0.4, "title_state": 0.7,
    "turned_title_state": 0.7,
}  # fmt: skip
SAYS = {
    "cause": _OF_TARGET,
    "reception": _OF_TARGET,
    "voice": {
        "constant": 1.0, "cues": 1.0, "target_state": 0.7, "title": 0.4, "title_state": 0.4,
        "turned_title_state": 0.3,
    },
    "audience": {"constant": 1.0, "cues": 0.3, "title": 1.0, "title_state": 1.0},
}  # fmt: skip


def learn_asking(
    blocks: dict[str, csr_array], answers: pl.DataFrame, folds: np.ndarray, allowed: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The weights, and each question's chances from weights that never saw its fold.

    `answers` has the true chances for each of `ASKED`, or NaN, and how much each one counts.
    Only the `allowed` questions teach, so the others get their chances from the weights.
    """
    weights = {name: np.zeros((block.shape[1], len(ASKED), 3)) for name, block in blocks.items()}
    chances = np.empty((answers.height, len(ASKED), 3))
    for place, asked in enumerate(ASKED):
        says, truth = SAYS[asked], answers[asked].to_numpy()
        features = hstack([blocks[name] * say for name, say in says.items()], "csr")
        known, counts = allowed & ~np.isnan(truth[:, 0]), answers[f"{asked}_counts"].to_numpy()
        lessons = [known & (folds != fold) for fold in range(FOLDS)] + [known]
        *by_fold, final = (fit_weights(features[r], truth[r], 0, counts[r], 40) for r in lessons)
        for fold, fitted in enumerate(by_fold):
            chances[folds == fold, place] = softmax(features[folds == fold] @ fitted)
        chances[~allowed, place] = softmax(features[~allowed] @ final)
        ends = np.cumsum([blocks[name].shape[1] for name in says])
        for name, part in zip(says, np.split(final, ends[:-1]), strict=True):
            weights[name][:, place] = part * says[name]
    return {f"asked.{name}": w.reshape(len(w), -1) for name, w in weights.items()}, chances
