"""Columns for how fresh a petition is: its turn in its day, and that beside all else about it."""

from dataclasses import dataclass, replace

import numpy as np

from yeoron.petitions.interplay import LANDMARKS, Kernel, spread_rows
from yeoron.petitions.turns import lateness

# How far each kind of column may move a score, beside the whole text's grams at 1.
_TURN, _INTERPLAY, _SUBJECT_BY_ECHO = 0.2, 1.1, 0.35
_SUBJECT_BY_TURN, _RATING_BY_TURN, _CHOICE_BY_TURN = 0.18, 0.07, 0.12
_ECHO = 1
"""Among a crowd's measures, the likeness to the nearest five of the day."""
_FEWEST_FOR_INTERPLAY = 2_000
"""With fewer petitions, these columns learn more noise than signal."""


@dataclass(frozen=True)
class Freshness:
    centre: np.ndarray
    spread: np.ndarray
    profiles: np.ndarray | None
    """Some petitions' own, as landmarks."""

    @classmethod
    def of(cls, turns: np.ndarray, crowd: np.ndarray, ratings: np.ndarray) -> "Freshness":
        """From every petition's turn, and its standardised crowd and ratings."""
        known = np.ma.masked_invalid(_measures(turns))
        spread = known.std(axis=0).filled(0)
        found = cls(known.mean(axis=0).filled(0), np.where(spread > 1e-5, spread, np.inf), None)
        if len(turns) < _FEWEST_FOR_INTERPLAY:
            return found
        profiles = _profiles(found.standard(turns), crowd, ratings)
        return replace(found, profiles=profiles[spread_rows(len(turns), LANDMARKS // 2)])

    def standard(self, turns: np.ndarray) -> np.ndarray:
        """An unknown turn is the average one, so it tells nothing."""
        return np.nan_to_num((_measures(turns) - self.centre) / self.spread).clip(-4, 4)

    def columns(
        self,
        turn: np.ndarray,
        crowd: np.ndarray,
        ratings: np.ndarray,
        places: np.ndarray,
        choices: np.ndarray,
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Those of the standardised turn alone, and those of its interplay.

        `places` are among the subjects, and `choices` are of category and weekday.
        """
        if self.profiles is None:
            return _TURN * turn, []
        return _TURN * turn, [
            _INTERPLAY * Kernel(self.profiles).columns(_profiles(turn, crowd, ratings)),
            _SUBJECT_BY_ECHO * places * crowd[:, [_ECHO]],
            _SUBJECT_BY_TURN * places * turn[:, :1],
            _RATING_BY_TURN * ratings * turn[:, :1],
            _CHOICE_BY_TURN * choices * turn[:, :1],
        ]


def _measures(turns: np.ndarray) -> np.ndarray:
    return np.column_stack([lateness(turns), np.log1p(turns)])


def _profiles(turn: np.ndarray, crowd: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    return np.hstack([0.2 * turn, 0.14 * crowd, 0.12 * ratings], dtype=np.float32)
