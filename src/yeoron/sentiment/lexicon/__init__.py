"""Scores texts by a user's list of words, with negation. It needs no training and no model."""

import math
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.sentiment.classes import TONES
from yeoron.sentiment.distinct import once_each
from yeoron.sentiment.lexicon.lists import read_word_list
from yeoron.sentiment.lexicon.words import PAUSE, negators, words_of
from yeoron.sentiment.mixing import softmax
from yeoron.sentiment.model import (
    MIN_LANGUAGE_SHARE,
    ToneModel,
    languages_of,
    load_tone_model,
    model_input,
    readable_in,
)

NEGATED = -0.75
"""'Not good' is less than 'bad'."""
_NEUTRAL_BELOW = 0.2


class Lexicon:
    """Answers as a tone model does. Its probabilities rank texts, but are not calibrated."""

    labels = TONES
    weighs_segments = False

    def __init__(self, source: Any) -> None:
        entries = read_word_list(source)
        languages = languages_of(entries["word"]).drop_nulls().value_counts(normalize=True)
        self._languages = [name for name, share in languages.rows() if share >= MIN_LANGUAGE_SHARE]
        is_face = ~entries["word"].str.contains(r"^[\pL\pN'’ -]+$|[가-힣]|\pL{3}")
        self._faces = frozenset(entries["word"].filter(is_face).str.to_lowercase())
        # Whatever the list's scale, its usual word counts as one.
        polarity = entries["polarity"].to_numpy()
        polarity = polarity / np.abs(polarity[polarity != 0]).mean()
        forms = defaultdict(list)
        for words, value in zip(words_of(entries["word"], self._faces), polarity, strict=True):
            forms[tuple(word for word in words if word != PAUSE)].append(value)
        self._phrases = {words: fmean(values) for words, values in forms.items() if words}
        self._longest: dict[str, int] = {}
        for phrase in sorted(self._phrases, key=len):
            self._longest[phrase[0]] = len(phrase)

    def can_read(self, texts: pl.Series) -> pl.Series:
        return readable_in(self._languages, texts)

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        scores = once_each(model_input(texts), self._scores)
        return softmax(
            1.5 * np.column_stack([-scores, np.full(len(scores), _NEUTRAL_BELOW), scores])
        )

    def _scores(self, texts: pl.Series) -> np.ndarray:
        return np.array([self._score(words) for words in words_of(texts, self._faces)])

    def _score(self, words: list[str]) -> float:
        matches, start = [], 0
        while start < len(words):
            ends = range(min(len(words), start + self._longest.get(words[start], 0)), start, -1)
            end = next((end for end in ends if tuple(words[start:end]) in self._phrases), None)
            if end:
                matches.append((start, end))
            start = end or start + 1
        # A negator inside a listed phrase is spent, and one that turns a word is no word itself.
        spent = {place for start, end in matches if end - start > 1 for place in range(start, end)}
        values, turning = {}, set()
        for start, end in matches:
            found = set(negators(words, start, end)) - spent
            turning |= found
            values[start] = self._phrases[tuple(words[start:end])] * NEGATED ** len(found)
        counted = [value for start, value in values.items() if value and start not in turning]
        return sum(counted) / math.sqrt(len(counted) or 1)


def load_scorer(model: Any = None, lexicon: Any = None) -> ToneModel | Lexicon:
    if model is not None and lexicon is not None:
        raise YeoronError("--lexicon takes the place of a model. Leave out --model or --lexicon.")
    return load_tone_model(model) if lexicon is None else Lexicon(lexicon)
