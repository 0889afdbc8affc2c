"""Cuts a text that is too long for an encoder into windows that hold every token once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from tokenizers import Encoding

from yeoron.sentiment.mixing import opinion, softmax, weighted_means

_SENTENCE_MARKS = frozenset(".!?…。")
_SENTENCE, _PARAGRAPH = 2.0, 2.15
_SHORTEST = 6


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
        return np.fromiter(map(len, self.rows), int, len(self.rows))

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each text, the mean of its windows' rows, by their tokens."""
        return weighted_means(values, self.lengths, self.counts)

    def verdicts(self, probabilities: np.ndarray, labels: list[str]) -> np.ndarray:
        """For each text, the geometric mean of its windows' probabilities.

        A window counts by how much opinion it holds, and by the root of its length.
        """
        if len(self.rows) == len(self.counts):
            return probabilities
        weights = opinion(probabilities, labels) * np.sqrt(self.lengths)
        return softmax(weighted_means(np.log(probabilities + 1e-12), weights, self.counts))


def cut(text: str, encoding: Encoding, limit: int) -> list[tuple[str, list[int]]]:
    """Return the text and the ids of windows of at most `limit` tokens, and of like length."""
    ids, offsets = encoding.ids, encoding.offsets
    words = [place for place, owner in enumerate(encoding.sequence_ids) if owner is not None]
    if len(ids) <= limit or not words:
        return [(text.replace("\n", " "), ids or [0])]
    first, end = words[0], words[-1] + 1
    opening, closing = ids[:first], ids[end:]
    room = max(1, limit - len(opening) - len(closing))

    def pause(place: int) -> float:
        """Before this token: none inside a word, and most after a paragraph."""
        before, start = offsets[place - 1][1], offsets[place][0]
        gap = text[before - 1 : start + 1]
        if "\n" in gap:
            return _PARAGRAPH
        if " " not in gap:
            return 0
        return 1 if _SENTENCE_MARKS.isdisjoint(text[max(0, before - 2) : before]) else _SENTENCE

    # Writers sum up at the end, and facts in the same window would hide it: it gets its own.
    last = max(range(end - _SHORTEST, end - room // 2, -1), key=pause, default=end)
    last = last if last < end and pause(last) >= _SENTENCE else end
    cuts = [first]
    while (left := last - cuts[-1]) > room:
        even = cuts[-1] + left / -(-left // room)
        places = range(cuts[-1] + room // 3 + 1, cuts[-1] + room + 1)
        cuts.append(max(places, key=lambda place: pause(place) - abs(place - even) / room))
    cuts += [last] * (last < end)
    marks = [0, *(offsets[place][0] for place in cuts[1:]), len(text)]
    flat = text.replace("\n", " ")
    return [
        (flat[slice(*characters)].strip(), opening + ids[slice(*tokens)] + closing)
        for characters, tokens in zip(pairwise(marks), pairwise([*cuts, end]), strict=True)
    ]
