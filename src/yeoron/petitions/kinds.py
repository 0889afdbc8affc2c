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
    whole, title = petitions.select(WHOLE).to_series(), petitions["title"]
    thousands = (whole.str.len_chars().to_numpy() + 300) / 1_000
    found = np.empty((len(whole), 2, len(patterns)), np.float32)
    for kind, pattern in enumerate(patterns):
        found[:, 0, kind] = np.log1p(whole.str.count_matches(pattern).to_numpy() / thousands)
        found[:, 1, kind] = _TITLE * title.str.contains(pattern).to_numpy()
    return found.reshape(len(whole), 2 * len(patterns))
