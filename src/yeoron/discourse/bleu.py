"""BLEU between two posts: clipped n-gram precision with the brevity penalty."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

ORDERS = 4
_TOKEN = re.compile(r"[a-z0-9]+|[^\W_]")


@dataclass(frozen=True)
class Match:
    """What two texts have in common."""

    texts: tuple[str, str]
    lengths: tuple[int, int]
    shared: list[int]
    """For each order, the n-grams in both, none counted more often than either text has it."""

    @property
    def bleu(self) -> float:
        """From 0 to 1, unsmoothed: the lower of the two texts' scores against each other."""
        if not all(self.shared):
            return 0.0
        return min(self._bleu(*self.lengths), self._bleu(*reversed(self.lengths)))

    def _bleu(self, length: int, reference_length: int) -> float:
        precisions = (count / (length - order) for order, count in enumerate(self.shared))
        brevity = min(0.0, 1 - reference_length / length)
        return math.exp(sum(map(math.log, precisions)) / ORDERS + brevity)

    @property
    def beyond_stock_phrase(self) -> bool:
        """Whether more is shared than a greeting or a slogan, such as 삼가 고인의 명복을 빕니다."""
        return self.shared[1] >= (6 if self.texts[0].isascii() else 16)


def tokens_of(text: str) -> list[str]:
    """English words and single Hangul letters, since Korean copies differ freely in spacing."""
    return _TOKEN.findall(text.lower())


def compare(first: str, second: str) -> Match:
    a, b = _ngrams(first), _ngrams(second)
    shared = [
        sum(min(mine[gram], theirs[gram]) for gram in mine.keys() & theirs.keys())
        for mine, theirs in zip(a, b, strict=True)
    ]
    return Match((first, second), (a[0].total(), b[0].total()), shared)


@lru_cache(256)
def _ngrams(text: str) -> list[Counter[tuple[str, ...]]]:
    tokens = tokens_of(text)
    return [
        Counter(zip(*(tokens[at:] for at in range(order)), strict=False))
        for order in range(1, ORDERS + 1)
    ]
