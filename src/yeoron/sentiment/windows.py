"""Cuts a text that is too long for an encoder into windows that hold every token once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from tokenizers import Encoding

_SENTENCE_MARKS = frozenset(".!?…。")


@dataclass(frozen=True)
class Windows:
    """The windows of some texts, in order. A text that fits the encoder is one window."""

    texts: pl.Series
    rows: list[list[int]]
    """The token ids of each window."""
    counts: np.ndarray
    """How many windows each text has."""

    @property
    def lengths(self) -> np.ndarray:
        return np.array([len(row) for row in self.rows])

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each text, the mean of its windows' rows, by their tokens."""
        if len(self.rows) == len(self.counts):
            return values
        starts, lengths = np.cumsum(self.counts) - self.counts, self.lengths[:, None]
        return np.add.reduceat(values * lengths, starts) / np.add.reduceat(lengths, starts)


def cut(text: str, encoding: Encoding, limit: int) -> list[tuple[str, list[int]]]:
    """Return the text and the ids of windows of at most `limit` tokens, and of like length."""
    ids, offsets = encoding.ids, encoding.offsets
    words = [place for place, owner in enumerate(encoding.sequence_ids) if owner is not None]
    if len(ids) <= limit or not words:
        return [(text, ids or [0])]
    first, end = words[0], words[-1] + 1
    opening, closing = ids[:first], ids[end:]
    room = max(1, limit - len(opening) - len(closing))

    def harm(place: int, even: float) -> float:
        """Of a cut before this token: least after a sentence, and most inside a word."""
        before, start = offsets[place - 1][1], offsets[place][0]
        spaced = " " in text[before - 1 : start + 1]
        ends_sentence = spaced and not _SENTENCE_MARKS.isdisjoint(text[max(0, before - 2) : before])
        return abs(place - even) / room - spaced - ends_sentence

    cuts = [first]
    while (left := end - cuts[-1]) > room:
        even = cuts[-1] + left / -(-left // room)
        places = range(cuts[-1] + room // 3 + 1, cuts[-1] + room + 1)
        cuts.append(min(places, key=lambda place: harm(place, even)))
    marks = [0, *(offsets[place][0] for place in cuts[1:]), len(text)]
    return [
        (text[slice(*characters)].strip(), opening + ids[slice(*tokens)] + closing)
        for characters, tokens in zip(pairwise(marks), pairwise([*cuts, end]), strict=True)
    ]
