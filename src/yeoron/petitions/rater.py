"""How a language model would rate a Korean petition, told by regressions on its ratings."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from yeoron.petitions.grams import Vocabulary
from yeoron.petitions.interplay import Kernel
from yeoron.petitions.openings import OpeningRater
from yeoron.petitions.prior import shipped_weights
from yeoron.petitions.storing import rebuild
from yeoron.petitions.table import whole_texts
from yeoron.petitions.vectors import WordVectors
from yeoron.sentiment.distinct import once_each

FILE, OPENING_FILE = "rater.safetensors", "opening.safetensors"
SCALES = ("reach", "base", "shock", "heat", "breadth", "craft")
_BLOCK = 4_000


@dataclass(frozen=True)
class Rated:
    ratings: np.ndarray
    """`SCALES` for each regression, less a constant."""
    subjects: np.ndarray
    title_subjects: np.ndarray

    def __getitem__(self, rows: slice | np.ndarray) -> "Rated":
        return Rated(self.ratings[rows], self.subjects[rows], self.title_subjects[rows])


@dataclass(frozen=True)
class Rater:
    nouns: WordVectors
    words: Vocabulary
    by_gram: np.ndarray
    steps: np.ndarray
    """What 1 stands for in each column of `by_gram`."""
    landmarks: np.ndarray
    by_landmark: np.ndarray
    learned: np.ndarray
    """The `identities` of the petitions that it learned from, in rising order."""
    left_out: np.ndarray
    """Their ratings by regressions kept from them. Its own would flatter a trial on them."""
    opening: OpeningRater | None

    def rate(self, petitions: pl.DataFrame, grams: csr_array) -> Rated:
        # One search for both, since preparing it takes as long as reading a thousand texts.
        both = pl.concat([whole_texts(petitions), petitions["title"]])
        subjects, title_subjects = np.split(once_each(both, self.nouns.points), 2)
        blocks = (slice(at, at + _BLOCK) for at in range(0, len(subjects), _BLOCK))
        ratings = np.vstack([self._ratings(petitions[b], grams[b], subjects[b]) for b in blocks])
        left_out = np.hstack([rater.left_out for rater in (self, self.opening) if rater])
        names = identities(petitions)
        met = np.isin(names, self.learned)
        ratings[met] = left_out[np.searchsorted(self.learned, names[met])]
        return Rated(ratings, subjects, title_subjects)

    def _ratings(
        self, petitions: pl.DataFrame, grams: csr_array, subjects: np.ndarray
    ) -> np.ndarray:
        ratings = self.words.rows(grams) @ self.by_gram * self.steps
        ratings += Kernel(self.landmarks).nearness(subjects) @ self.by_landmark
        return np.hstack([ratings, self.opening.rate(petitions)]) if self.opening else ratings


def identities(petitions: pl.DataFrame) -> np.ndarray:
    """A petition read without its text is another."""
    return petitions.select(2 * pl.col("key") + pl.col("text").is_null()).to_series().to_numpy()


def shipped_rater() -> Rater:
    folder = shipped_weights()
    return rebuild(Rater, "rater", load_file(folder / FILE) | load_file(folder / OPENING_FILE))
