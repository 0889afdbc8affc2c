"""A user's table of series, checked and brought to `unique_id`, `ds`, `y`, `n`, `is_share`."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, parse_days, parse_numbers, read_table
from yeoron.errors import YeoronError

KINDS = ("count", "share")
LARGEST = 1e15


def read_series(source: Any, kind: str, date_format: str | None = None) -> pl.DataFrame:
    if kind not in KINDS:
        raise YeoronError(f"The kind must be count or share, not {kind!r}.")
    table = read_table(source)
    try:
        return _checked(_long_form(table, kind, date_format), kind)
    except YeoronError as error:
        name = source if isinstance(source, str | Path) else "The table of series"
        raise YeoronError(f"{name}: {error}") from None


def _long_form(table: pl.DataFrame, kind: str, date_format: str | None) -> pl.DataFrame:
    name = find_column(table, "unique_id", "series", "id")
    day = find_column(table, "ds", "date", "day", "날짜", "일자")
    value = find_column(table, "y", "value", "값", kind)
    posts = find_column(table, "n", "posts") if kind == "share" else None
    if day is None or value is None:
        raise YeoronError(
            f"there is no {'`ds`' if day is None else '`y`'} column among "
            f"{', '.join(table.columns[:12])}. Name the dates `ds` and the values `y`."
        )
    return table.select(
        unique_id=pl.col(name).cast(pl.String).str.strip_chars() if name else pl.lit(value),
        written=pl.col(day).cast(pl.String),
        ds=parse_days(table[day], date_format),
        y=parse_numbers(table[value]),
        n=parse_numbers(table[posts]) if posts else pl.lit(None, pl.Float64),
    )


def _checked(table: pl.DataFrame, kind: str) -> pl.DataFrame:
    return table.drop("written").with_columns(is_share=pl.lit(kind == "share"))
