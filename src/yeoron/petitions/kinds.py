"""Kinds of petition and manners of writing, by word lists. Events pass, but their kinds return."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from yeoron.petitions.cues import WHOLE

_TITLE = 1.5
"""What a word in the title counts for, beside the logarithm of a rate in the whole."""


@dataclass(frozen=True)
class Kinds:
    patterns: list[str]
    """A model keeps those that it was fitted with. There are none for English."""
    centre: np.ndarray
    spread: float

    @classmethod
    def of(cls, petitions: pl.DataFrame, korean: bool) -> "Kinds":
        lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        patterns = list(lists.values()) if korean else []
        found = _found(petitions.gather_every(1 + petitions.height // 2_000), patterns)
        return cls(patterns, found.mean(axis=0), max(1.0, float(found.var(axis=0).sum())) ** 0.5)

    def rows(self, petitions: pl.DataFrame) -> np.ndarray:
        """About 1 long, and 0 for the average petition."""
        return (_found(petitions, self.patterns) - self.centre) / self.spread


def _found(petitions: pl.DataFrame, patterns: list[str]) -> np.ndarray:
    whole, title = pl.col("whole").str, pl.col("title").str
    thousands = (whole.len_chars() + 300) / 1_000
    rates = [(whole.count_matches(pattern) / thousands).log1p() for pattern in patterns]
    titled = [_TITLE * title.contains(pattern) for pattern in patterns]
    named = (column.alias(str(place)) for place, column in enumerate(rates + titled))
    found = petitions.select("title", whole=WHOLE).select(named).to_numpy()
    return found.astype(np.float32, order="C").reshape(petitions.height, 2 * len(patterns))
