"""A second opinion on a Korean petition's ratings, from all the word pieces of its opening."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from yeoron.petitions.interplay import Kernel
from yeoron.petitions.vectors import WordVectors

_CHARACTERS = 300


def openings(petitions: pl.DataFrame) -> pl.Series:
    """With a space before, as the piece that begins a word has."""
    text = pl.col("text").str.head(_CHARACTERS).fill_null("")
    return petitions.select(pl.format(" {}. {}", "title", text)).to_series()


@dataclass(frozen=True)
class OpeningRater:
    pieces: WordVectors
    landmarks: np.ndarray
    by_landmark: np.ndarray
    left_out: np.ndarray
    """As `Rater.left_out`, and for the same petitions."""

    def rate(self, petitions: pl.DataFrame) -> np.ndarray:
        points = self.pieces.points(openings(petitions))
        return Kernel(self.landmarks.astype(np.float32)).nearness(points) @ self.by_landmark
