"""How a language model would rate a Korean petition, told by regressions on its ratings."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from yeoron.petitions.grams import Vocabulary
from yeoron.petitions.interplay import Kernel
from yeoron.petitions.prior import shipped_weights
from yeoron.petitions.storing import rebuild
from yeoron.petitions.table import whole_texts
from yeoron.petitions.vectors import WordVectors

FILE = "rater.safetensors"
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

    def rate(self, petitions: pl.DataFrame, grams: csr_array) -> Rated:
        subjects, kernel = self.nouns.points(whole_texts(petitions)), Kernel(self.landmarks)
        blocks = [
            self.words.rows(grams[at : at + _BLOCK]) @ self.by_gram * self.steps
            + kernel.nearness(subjects[at : at + _BLOCK]) @ self.by_landmark
            for at in range(0, len(subjects), _BLOCK)
        ]
        ratings, names = np.vstack(blocks), identities(petitions)
        met = np.isin(names, self.learned)
        ratings[met] = self.left_out[np.searchsorted(self.learned, names[met])]
        return Rated(ratings, subjects, self.nouns.points(petitions["title"]))


def identities(petitions: pl.DataFrame) -> np.ndarray:
    """A petition read without its text is another."""
    return petitions.select(2 * pl.col("key") + pl.col("text").is_null()).to_series().to_numpy()


def shipped_rater() -> Rater:
    return rebuild(Rater, "rater", load_file(shipped_weights() / FILE))
