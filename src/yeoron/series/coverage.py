"""Which days were really collected. A fall in collecting must not pass for a fall in interest."""

import math

import numpy as np
import polars as pl

_NEIGHBOURS = 14
_THIN = 0.25
"""A day is thin below this part of its quiet neighbours' volume."""
_MOST_IN_TAIL = 0.05
"""A tail that holds more of the posts than this is a quiet period, not stragglers."""


def coverage(collected: pl.DataFrame) -> pl.DataFrame:
    """Every calendar day from the first post to the last, with its `status`.

    `unknown`: nothing was collected. `thin`: stragglers before or after the collection.
    `partial`: the collection began or ended in the middle of the day. Otherwise `ok`.
    """
    span = collected.select(date=pl.date_range(pl.col("date").min(), pl.col("date").max()))
    days = span.join(collected["date"].value_counts(), "date", "left", maintain_order="left")
    counts = days["count"].fill_null(0).to_numpy().astype(float)
    status = np.where(counts > 0, "ok", "unknown").astype(object)
    for order in (1, -1):  # The start of a collection is its end, seen backwards.
        volume, marks = counts[::order], status[::order]
        end = _end_of_collection(volume)
        marks[end:][volume[end:] > 0] = "thin"
        last = int(np.flatnonzero(volume[:end])[-1])
        if (marks[:last] == "ok").any() and (
            _far_below_neighbours(volume, last)
            or _stops_early(collected, days["date"][last if order == 1 else -1 - last], order)
        ):
            marks[last] = "partial"
    return span.with_columns(status=pl.Series(status.tolist(), dtype=pl.String))


def _quiet_level(volume: np.ndarray) -> float:
    """The volume of a quiet day, such as a Sunday, among the last days collected."""
    known = volume[volume > 0][-_NEIGHBOURS:]
    return float(np.quantile(known, 0.2, method="nearest")) if len(known) else 0.0


def _end_of_collection(volume: np.ndarray) -> int:
    remaining = np.cumsum(volume[::-1])[::-1]
    highest_from = np.maximum.accumulate(volume[::-1])[::-1]
    for day in np.flatnonzero((remaining <= _MOST_IN_TAIL * volume.sum()) & (volume > 0)):
        before = volume[:day]
        level = min(_quiet_level(before), float(np.median(before[before > 0])))
        if level >= 20 and highest_from[day] < _THIN * level:
            return int(day)
    return len(volume)


def _far_below_neighbours(volume: np.ndarray, day: int) -> bool:
    level = _quiet_level(volume[:day])
    return volume[day] < min(0.6 * level, level - 3 * math.sqrt(level))


def _stops_early(collected: pl.DataFrame, day: object, order: int) -> bool:
    """Whether the day's posts end at an hour when the other days still had many to come."""
    if "time" not in collected.columns:
        return False
    clock = collected.select("date", at=pl.col("time").dt.time().cast(pl.Int64) * order)
    own = clock.filter(pl.col("date") == day)["at"].drop_nulls()
    others = clock.filter(pl.col("date") != day)["at"].drop_nulls()
    if own.is_empty() or len(others) < 50 or clock["date"].n_unique() < 3:
        return False
    to_come = (others > own.max()).sum() / len(others)
    by_chance = (1 - to_come) ** len(own)
    return to_come > 0.15 and by_chance < 0.002


def looks_capped(days: pl.DataFrame) -> bool:
    """Whether volume is too flat to be natural: real interest moves by a fifth or more a day."""
    volume = days.filter(pl.col("status") == "ok")["posts"].to_numpy()
    if len(volume) < 14:
        return False
    low, middle, high, top = np.quantile(volume, [0.25, 0.5, 0.75, 0.98])
    return bool(middle >= 50 and high - low < 0.15 * middle and top < 1.25 * middle)
