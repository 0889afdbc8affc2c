"""Placeholder and absurd dates, which would stretch a series over years of nothing."""

from datetime import UTC, date, datetime, timedelta

import polars as pl

Island = list[tuple[date, int]]

_YEAR = 365
_ZERO_DAYS = {date(1969, 12, 31), date(1970, 1, 1)}


def is_absurd(days: pl.Series) -> pl.Series:
    in_range = days.is_between(date(1905, 1, 1), date(2098, 12, 31))
    counts = days.filter(in_range).to_frame("day").group_by("day").len().sort("day").rows()
    tomorrow = datetime.now(UTC).date() + timedelta(1)
    islands = _islands([(day, posts) for day, posts in counts if day not in _ZERO_DAYS], tomorrow)
    main = max(islands, key=lambda island: (island[0][0] <= tomorrow, _posts(island)), default=[])
    strays = [
        day
        for island in islands
        if island is not main and _is_stray(island, main, tomorrow)
        for day, _ in island
    ]
    return (~in_range | days.is_in([*strays, *_ZERO_DAYS])).fill_null(False)


def _islands(counts: Island, tomorrow: date) -> list[Island]:
    """Runs of days without a long silence between them."""
    islands: list[Island] = []
    for day, posts in counts:
        if not islands or (day - islands[-1][-1][0]).days > (31 if day > tomorrow else _YEAR):
            islands.append([])
        islands[-1].append((day, posts))
    return islands


def _posts(island: Island) -> int:
    return sum(posts for _, posts in island)


def _is_stray(island: Island, main: Island, tomorrow: date) -> bool:
    if island[0][0] > tomorrow >= main[0][0]:
        return True
    posts, bulk = _posts(island), _posts(main)
    distance = max(island[0][0] - main[-1][0], main[0][0] - island[-1][0])
    if distance.days > 5 * _YEAR:
        new_years_day = all((day.month, day.day) == (1, 1) for day, _ in island)
        if (new_years_day and posts < bulk) or (posts <= 3 and posts * 4 <= bulk):
            return True
    return posts <= 10 and posts * 200 <= bulk and distance > main[-1][0] - main[0][0]
