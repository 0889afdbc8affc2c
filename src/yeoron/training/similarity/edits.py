"""Synthetic rewordings of real posts."""

import random
from collections import defaultdict
from itertools import pairwise

import numpy as np
import polars as pl

from yeoron.geometry import unit
from yeoron.sentiment import embed

_WORDS = 5_000


class Editor:
    """Rewords posts with the vocabulary of the posts that it is given."""

    def __init__(self, wordings: pl.Series, rng: random.Random) -> None:
        self.rng = rng
        counts = wordings.str.split(" ").explode().alias("word").value_counts()
        ranked = counts.sort("count", "word", descending=True)["word"]
        self.by_stem = defaultdict(list)
        for word in ranked.head(10 * _WORDS):
            self.by_stem[_stem(word)].append(word)
        self.common = ranked.head(_WORDS).to_list()
        states = unit(embed(ranked.head(_WORDS)))
        nearest = np.argpartition(-states @ states.T, 6, axis=1)[:, :6]
        self.alike = {
            word: [self.common[index] for index in sorted(row)]
            for word, row in zip(self.common, nearest, strict=True)
        }

    def reword(self, wording: str) -> str:
        """Change endings, swap in like words, drop and add words, and reorder the clauses."""
        rng, rate = self.rng, self.rng.uniform(0.1, 0.6)
        words = []
        for word in wording.split():
            edit = rng.choices(("ending", "synonym", "drop", "add"), (5, 2, 1.5, 1.5))[0]
            if rng.random() > rate:
                words.append(word)
            elif edit == "ending":
                words.append(rng.choice(self.by_stem[_stem(word)][:8] or [word]))
            elif edit == "synonym":
                words.append(rng.choice(self.alike.get(word, self.common)))
            elif edit == "add":
                words += [word, rng.choice(self.common[:300])]
        cuts = sorted(rng.randint(0, len(words)) for _ in range(rng.randint(0, 4)))
        clauses = [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]
        rng.shuffle(clauses)
        return " ".join(word for clause in clauses for word in clause) or wording

    def quote(self, wording: str, phrase: str) -> str:
        """Put a phrase into a post, as two strangers may each quote one headline."""
        words = wording.split()
        words.insert(self.rng.choice([0, len(words), self.rng.randint(0, len(words))]), phrase)
        return " ".join(words)


def _stem(word: str) -> str:
    return word[: 4 if word.isascii() else 2]
