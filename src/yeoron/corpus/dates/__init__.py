"""Dates: their spellings, their time zones, and those that cannot be true."""

import polars as pl

from yeoron.corpus.dates.stamps import parse_stamps


def parse_days(column: pl.Series, date_format: str | None = None) -> pl.Series:
    """The calendar day of each cell as it is written, and null where the cell is no date."""
    days = parse_stamps(column, date_format)["wall"].dt.date().alias(column.name)
    return days.set(~days.dt.year().is_between(1, 9999).fill_null(False), None)
