"""A text as the mean of its words' vectors, so that 간호사 can teach about 물리치료사."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.geometry import unit
from yeoron.petitions.grams import damped

_SHARPNESS = 3.0
"""Two texts' nearness in a Gaussian kernel is exp(this × (their cosine − 1))."""


def count_words(texts: pl.Series, words: list[str]) -> csr_array:
    """`words` has the longest first. Searching for them is far quicker than parsing."""
    found = texts.str.extract_many(words, leftmost=True)
    columns = found.explode().drop_nulls().cast(pl.Enum(words)).to_physical().cast(pl.Int32)
    bounds = np.append(0, found.list.len().cum_sum()).astype(np.int32)
    entries = (np.ones(len(columns), np.float32), columns.to_numpy(writable=True), bounds)
    counts = csr_array(entries, shape=(len(texts), len(words)))
    counts.sum_duplicates()
    return counts


@dataclass(frozen=True)
class WordVectors:
    spellings: np.ndarray
    """One a line, in UTF-8."""
    vectors: np.ndarray
    weights: np.ndarray
    centre: np.ndarray

    def points(self, texts: pl.Series) -> np.ndarray:
        return self.placed(self.sums(self.count(texts)))

    def count(self, texts: pl.Series) -> csr_array:
        return count_words(texts, self.spellings.tobytes().decode().split("\n"))

    def sums(self, counts: csr_array) -> np.ndarray:
        values = damped(counts.data) * self.weights[counts.indices]
        return csr_array((values, counts.indices, counts.indptr), counts.shape) @ self.vectors

    def placed(self, sums: np.ndarray) -> np.ndarray:
        return _SHARPNESS**0.5 * unit(unit(sums) - self.centre)
