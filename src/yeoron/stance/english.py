"""English stance: cues for any target, and the words of the few targets that the model knows."""

import re
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.geometry import unit
from yeoron.sentiment import embed
from yeoron.sentiment.distinct import once_each
from yeoron.stance.cues import linear, plain_cues, standard
from yeoron.stance.grams import echo, gram_rows

BUCKETS = 65_521
SCORES = ("takes_side", "approves")
"""What linear models read from a post alone."""


def states_of(texts: pl.Series) -> np.ndarray:
    """The tone encoder's states, of unit length."""
    return unit(once_each(texts, embed))


def english_cues(
    words: dict[str, Any],
    rows: pl.DataFrame,
    grams: csr_array,
    states: np.ndarray,
    centre: np.ndarray,
    scores: np.ndarray,
) -> pl.DataFrame:
    return plain_cues(words, rows).with_columns(
        **dict(zip(SCORES, scores.T, strict=True)),
        echo=echo(grams, rows["title"]),
        likeness=((states - centre) * (states_of(rows["target"]) - centre)).sum(axis=1),
    )


class English:
    def __init__(self, words: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        self.words, self._weights = words, weights

    def read(self, rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Logits, and the cues and states behind them. All rows have one target."""
        weights = self._weights
        grams, states = gram_rows(rows["text"], BUCKETS), states_of(rows["text"])

        def by_words(name: str) -> np.ndarray:
            by_gram = grams @ weights[f"{name}.grams"] * weights[f"{name}.gram_steps"]
            return by_gram + linear(states, weights[f"{name}.states"])

        cues = english_cues(self.words, rows, grams, states, weights["centre"], by_words("scores"))
        values = standard(weights, cues.to_numpy())
        for name, pattern in self.words["known"].items():
            if re.fullmatch(pattern, rows["target"][0]):
                return by_words(name), values, states
        return linear(values, weights["decision"]), values, states
