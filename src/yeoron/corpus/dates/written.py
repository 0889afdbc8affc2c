"""Dates in any spelling. Each is split into a day and a clock, or is a single number."""

import re

import polars as pl

from yeoron.corpus.dates.clocks import CLOCK, read_clocks
from yeoron.corpus.dates.spellings import could_be_day, read_days

WALL = pl.Datetime("us")

_LONGEST = 100
_NUMBER = r"^-?[0-9]+(?:[.,][0-9]+)?$|^[0-9]\.[0-9]{8,}[eE]\+?[0-9]+$"
_DAY_IN_DIGITS = r"^(?:[0-9]{2})?[0-9]{6}$"
_COMPACT = r"^((?:19|20)[0-9]{6})[ T_]?([0-9]{2})([0-9]{2})([0-9]{2})?(?:\.0+)?(Z|[+-][0-9:]+)?$"
_BARE_CLOCK = re.sub(r"\?P<\w+>", "?:", CLOCK)
_EXCEL_1970 = 25_569


def read_written(cells: pl.Series, order: str | None) -> pl.DataFrame:
    """`wall` and `offset` for each cell. Days and clocks repeat, so each is read only once."""
    cell = pl.col("cell")
    is_number = cell.str.contains(_NUMBER) & ~cell.str.contains(_DAY_IN_DIGITS)
    parts = (
        _expanded(cells.str.strip_chars(" \t\r\n\u00a0\ufeff'\""))
        .to_frame("cell")
        .lazy()
        .select(
            number=pl.when(is_number).then(cell).str.replace(",", ".").cast(pl.Float64),
            words=pl.when(~is_number & (cell.str.len_bytes() < _LONGEST)).then(cell),
        )
        .select(
            "number",
            day=pl.col("words").str.replace(_BARE_CLOCK, " "),
            clock=pl.col("words").str.extract(_BARE_CLOCK, 0),
        )
        .collect()
    )
    counts = parts.drop_nulls("day").group_by("day").len().sort("day")
    days = read_days(dict(counts.iter_rows()), cells.name, order)
    clocks = parts["clock"].drop_nulls().unique()
    parts = parts.join(
        read_clocks(clocks).with_columns(clocks), on="clock", how="left", maintain_order="left"
    )
    day = pl.col("day").replace_strict(
        pl.Series(list(days), dtype=pl.String),
        pl.Series(list(days.values()), dtype=pl.Date),
        default=None,
    )
    since_midnight = pl.when(pl.col("clock").is_null()).then(0).otherwise("since_midnight")
    number = pl.col("number")
    return parts.select(
        wall=pl.coalesce(
            day.cast(WALL) + pl.duration(microseconds=since_midnight), _moment(number)
        ),
        offset=pl.when(number >= 1e8).then(0).otherwise("offset").cast(pl.Int32),
    )


def share_of_dates(cells: pl.Series, *, numbers: bool) -> float:
    """How many of these cells look like dates, counting epochs and serials if `numbers`."""
    short = cells.filter((cells.str.len_bytes() < _LONGEST) & cells.str.contains(r"\d\D*\d\D*\d"))
    if short.is_empty():
        return 0
    is_number = short.str.contains(_NUMBER) & ~short.str.contains(r"^(?:19|20)[0-9]{6}$")
    days = _expanded(short.filter(~is_number)).str.replace(_BARE_CLOCK, " ")
    dated = sum(map(could_be_day, days))
    if numbers and is_number.any():
        dated += read_written(short.filter(is_number), None)["wall"].count()
    return dated / len(cells)


def _expanded(cells: pl.Series) -> pl.Series:
    """Write 20250301140500 with a clock, and 20250301.0 as a whole number."""
    if not cells.str.contains(r"^(?:19|20)[0-9]{6}.").any():
        return cells
    cells = cells.str.replace(_COMPACT, "$1 $2:$3:$4$5")
    return cells.str.replace(r"^((?:19|20)[0-9]{6})\.0+$", "$1")


def _moment(number: pl.Expr) -> pl.Expr:
    """An Excel serial, or an epoch in any unit: their sizes do not overlap."""
    is_serial = number.is_between(10_000, 80_000)
    milliseconds = 1000 * pl.coalesce(
        pl.when(is_serial).then(((number - _EXCEL_1970) * 86_400).round()),
        *(pl.when((number / n).is_between(1e8, 1e10)).then(number / n) for n in (1, 1e3, 1e6, 1e9)),
        pl.when(number.is_in([0.0, -1.0])).then(0),  # Placeholders, which are skipped as such.
    )
    return (milliseconds.round().cast(pl.Int64) * 1000).cast(WALL)
