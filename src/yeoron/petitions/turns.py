"""A petition's turn among those that opened with it, by the numbers that the platform gave them.

Platforms list a petition once it has its first backers, and number a day's list in the order of
writing. So the last of its day found those backers fastest. No later day's number is read.
"""

import numpy as np
import polars as pl

from yeoron.petitions.crowd import day_spans

_EARLIER = 200
"""Petitions that a day's numbers are compared with."""
_RISING = 0.8
_SORTED = 0.8
"""A correlation that no platform's numbers reach. The Blue House's is about 0.25."""
_SMALL_DAY = 5
"""Petitions at which a turn says half as much as on a long list."""


def turns_of(serials: np.ndarray, days: np.ndarray) -> np.ndarray:
    """How many of its day come before and after each, or NaN. All are in order of day.

    A day counts only if its numbers carry on a rising series, as a sheet's row numbers may not.
    """
    turns = np.full((len(days), 2), np.nan, np.float32)
    rows = np.lexsort((serials, days))
    rows = rows[np.isfinite(serials[rows])]
    numbers = serials[rows]
    for start, end in day_spans(days[rows]):
        today, earlier = numbers[start:end], numbers[:start]
        first, latest = earlier[:_EARLIER], earlier[-_EARLIER:]
        if _rise(first, today) and _rise(latest, today) and _rise(*np.array_split(latest, 2)):
            turns[rows[start:end], 0] = np.searchsorted(today, today)
            turns[rows[start:end], 1] = len(today) - np.searchsorted(today, today, "right")
    return turns


def lateness(turns: np.ndarray) -> np.ndarray:
    """From near -1 for the first of a long list to near 1 for its last."""
    before, after = turns.T
    return (before - after) / (before + after + 1 + _SMALL_DAY)


def _rise(first: np.ndarray, then: np.ndarray) -> bool:
    return np.searchsorted(np.sort(first), then).sum() > _RISING * len(first) * len(then)


def numbered_in_hindsight(petitions: pl.DataFrame) -> bool:
    """Whether the rows were sorted by their signatures and then numbered."""
    places = [
        (pl.col(name).rank() - (pl.len() + 1) / 2).over("date") for name in ("serial", "signatures")
    ]
    correlation = petitions.drop_nulls(["serial", "date"]).select(pl.corr(*places).fill_nan(0))
    return abs(correlation.item() or 0) > _SORTED
