"""A column of dates to stamps: `wall`, the time as written, and `offset`, in minutes or null."""

import re

import polars as pl

from yeoron.corpus.dates.clocks import read_clocks
from yeoron.corpus.dates.user_format import as_strftime, bad_format, order_of
from yeoron.corpus.dates.written import WALL, read_written

_NO_OFFSET = pl.lit(None, pl.Int32)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([ T])\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?", re.A)


def parse_stamps(column: pl.Series, date_format: str | None = None) -> pl.DataFrame:
    """One row for each cell, with a null `wall` where the cell is no date."""
    if column.dtype == pl.Date or column.dtype == pl.Datetime:
        stamps = _from_native(column)
    else:
        cells = as_cells(column)
        date_format = as_strftime(date_format) if date_format else None
        stamps = _by_format(cells, date_format) if date_format else _as_iso(cells)
        rest = (stamps["wall"].is_null() & cells.is_not_null()).arg_true()
        if len(rest):
            more = read_written(cells.gather(rest), order_of(date_format))
            stamps = pl.DataFrame([part.scatter(rest, more[part.name]) for part in stamps])
    if re.search("(?<![a-z])(?:utc|gmt)(?![a-z]|\\s*[+-]\\d)", column.name, re.IGNORECASE):
        stamps = stamps.with_columns(pl.col("offset").fill_null(0))
    # A few stamps with an offset, among stamps in UTC, do not make a second kind of day.
    offset = stamps["offset"]
    if offset.count() / 2 < (offset == 0).sum() < offset.count():
        utc = pl.col("wall") - pl.duration(minutes=pl.col("offset").fill_null(0))
        stamps = stamps.with_columns(utc, offset * 0)
    return stamps


def as_cells(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(column.name, dtype=pl.String).extend_constant(None, len(column))
    return column.cast(pl.String)


def _from_native(column: pl.Series) -> pl.DataFrame:
    moment = pl.col("moment")
    if getattr(column.dtype, "time_zone", None) is None:
        return column.to_frame("moment").select(
            wall=moment.cast(WALL, strict=False), offset=_NO_OFFSET
        )
    offset = moment.dt.base_utc_offset() + moment.dt.dst_offset()
    return column.to_frame("moment").select(
        wall=moment.dt.replace_time_zone(None).cast(WALL),
        offset=offset.dt.total_minutes().cast(pl.Int32),
    )


def _as_iso(cells: pl.Series) -> pl.DataFrame:
    """The fast way for the commonest spelling: cells written just like the first."""
    like = next(filter(None, map(_ISO.fullmatch, cells.head(20).drop_nulls())), None)
    if like is None:
        return cells.to_frame().select(
            wall=pl.repeat(None, pl.len(), dtype=WALL), offset=_NO_OFFSET
        )
    between, seconds, fraction, zone = like.groups("")
    layout = (
        "%Y-%m-%d" + (between and f"{between}%H:%M") + (seconds and ":%S") + (fraction and "%.f")
    )
    cell = pl.col("cell")
    offset = _NO_OFFSET
    if zone:
        cell = pl.when(cell.str.ends_with(zone)).then(cell.str.strip_suffix(zone))
        offset = pl.lit(read_clocks(pl.Series([f"0:00{zone}"]))["offset"][0], pl.Int32)
    return _with_layout(
        cells, cell.str.to_datetime(layout, time_unit="us", strict=False, cache=False), offset
    )


def _by_format(cells: pl.Series, date_format: str) -> pl.DataFrame:
    if re.search("%[:#]*[zZs+]", date_format):  # Offsets and epochs are read by their spelling.
        return _as_iso(cells)
    wall = pl.col("cell").str.to_datetime(date_format, time_unit="us", strict=False)
    try:
        return _with_layout(
            cells, wall, pl.lit(0, pl.Int32) if date_format.endswith("Z") else _NO_OFFSET
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise bad_format(date_format) from error


def _with_layout(cells: pl.Series, wall: pl.Expr, offset: pl.Expr) -> pl.DataFrame:
    # %Y also takes two digits, and would put 25-03-12 in the year 25.
    whole_year = pl.when(pl.col("wall") >= pl.datetime(1000, 1, 1)).then("wall")
    stamps = cells.to_frame("cell").lazy().select(wall=wall)
    return stamps.select(whole_year, offset=offset).collect()
