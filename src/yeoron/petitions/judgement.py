"""Columns from the rater: what a petition is about, how it is rated, and that beside its crowd."""

from dataclasses import dataclass, replace

import numpy as np

from yeoron.petitions.interplay import LANDMARKS, Kernel, spread_rows
from yeoron.petitions.rater import Rated

# How far each kind of column may move a score, beside the whole text's grams at 1.
_RATING, _SUBJECT, _TITLE_SUBJECT, _INTERPLAY = 0.2, 1.1, 0.55, 0.9


@dataclass(frozen=True)
class Judgement:
    centre: np.ndarray
    spread: np.ndarray
    subjects: np.ndarray
    title_subjects: np.ndarray
    profiles: np.ndarray
    """These three are some petitions' own, as landmarks."""

    @classmethod
    def of(cls, sample: Rated, crowd: np.ndarray) -> "Judgement":
        """`sample` is `LANDMARKS` petitions at most, and `crowd` their standardised measures."""
        half = spread_rows(len(crowd), LANDMARKS // 2)
        spread = sample.ratings.std(axis=0)
        found = cls(
            sample.ratings.mean(axis=0),
            np.where(spread > 1e-4 * np.abs(sample.ratings).max(), spread, np.inf),
            sample.subjects,
            sample.title_subjects[half],
            np.empty(0),
        )
        return replace(found, profiles=found._profiles(sample, crowd)[half])

    def wording(self, rated: Rated) -> np.ndarray:
        return np.hstack(
            [
                _RATING * self.standard(rated),
                _SUBJECT * Kernel(self.subjects).columns(rated.subjects),
                _TITLE_SUBJECT * Kernel(self.title_subjects).columns(rated.title_subjects),
            ]
        )

    def wording_weights(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Those of `wording`'s columns, restated for the ratings and each kernel's landmarks."""
        sizes = [len(self.spread), len(self.subjects), len(self.title_subjects)]
        ratings, subject, title_subject, _ = np.split(weights, np.cumsum(sizes))
        return (
            _RATING * ratings / self.spread,
            _SUBJECT * Kernel(self.subjects).whitening @ subject,
            _TITLE_SUBJECT * Kernel(self.title_subjects).whitening @ title_subject,
        )

    def interplay(self, rated: Rated, crowd: np.ndarray) -> np.ndarray:
        return _INTERPLAY * Kernel(self.profiles).columns(self._profiles(rated, crowd))

    def standard(self, rated: Rated) -> np.ndarray:
        return ((rated.ratings - self.centre) / self.spread).clip(-4, 4)

    def _profiles(self, rated: Rated, crowd: np.ndarray) -> np.ndarray:
        return np.hstack([self.standard(rated) / 6.5, crowd / 7], dtype=np.float32)
