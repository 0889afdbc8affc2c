"""A column of dates to stamps: `wall`, the time as written, and `offset`, in minutes or null."""

import re

import polars as pl

from yeoron.corpus.dates.clocks import CLOCK, read_clocks
from yeoron.corpus.dates.spellings import could_be_day, read_days
from yeoron.errors import YeoronError

_WALL = pl.Datetime("us")
_NO_OFFSET = pl.lit(None, pl.Int32)
_NUMBER = r"^-?[0-9]+(?:[.,][0-9]+)?$|^[0-9]\.[0-9]{8,}[eE]\+?[0-9]+$"
_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:([ T])\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?", re.ASCII
)
_COMPACT = r"^((?:19|20)[0-9]{6})[ T_]?([0-9]{2})([0-9]{2})([0-9]{2})?(?:\.0+)?(Z|[+-][0-9:]+)?$"
_EXCEL_1970 = 25_569


def parse_stamps(column: pl.Series, date_format: str | None = None) -> pl.DataFrame:
    """One row for each cell, with a null `wall` where the cell is no date."""
    if column.dtype == pl.Date or column.dtype == pl.Datetime:
        stamps = _from_native(column)
    else:
        cells = as_cells(column)
        date_format = _strftime(date_format) if date_format else None
        stamps = _by_format(cells, date_format) if date_format else _as_iso(cells)
        rest = (stamps["wall"].is_null() & cells.is_not_null()).arg_true()
        if len(rest):
            more = _by_spelling(cells.gather(rest), _order_of(date_format))
            stamps = pl.DataFrame([part.scatter(rest, more[part.name]) for part in stamps])
    if re.search("utc|gmt", column.name, re.IGNORECASE):
        stamps = stamps.with_columns(pl.col("offset").fill_null(0))
    # A few stamps with an offset, among stamps in UTC, do not make a second kind of day.
    offset = stamps["offset"]
    if offset.count() / 2 < (offset == 0).sum() < offset.count():
        utc = pl.col("wall") - pl.duration(minutes=pl.col("offset").fill_null(0))
        stamps = stamps.with_columns(utc, offset * 0)
    return stamps


def share_of_dates(sample: pl.Series, *, numbers: bool) -> float:
    """How many of the filled cells look like dates, counting epochs and serials if `numbers`."""
    if sample.dtype == pl.Date or sample.dtype == pl.Datetime:
        return 1.0
    cells = as_cells(sample).drop_nulls()
    cells = cells.filter(cells != "")
    short = cells.filter(cells.str.len_bytes() < 100)
    is_number = short.str.contains(_NUMBER) & ~short.str.contains(r"^(?:19|20)\d{6}$")
    dated = sum(map(could_be_day, _day_parts(_expanded(short.filter(~is_number)))))
    if numbers and is_number.any():
        dated += _by_spelling(short.filter(is_number), None)["wall"].count()
    return dated / max(len(cells), 1)


def as_cells(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(column.name, dtype=pl.String).extend_constant(None, len(column))
    return column.cast(pl.String)


def _from_native(column: pl.Series) -> pl.DataFrame:
    moment = pl.col("moment")
    if getattr(column.dtype, "time_zone", None) is None:
        return column.to_frame("moment").select(
            wall=moment.cast(_WALL, strict=False), offset=_NO_OFFSET
        )
    offset = moment.dt.base_utc_offset() + moment.dt.dst_offset()
    return column.to_frame("moment").select(
        wall=moment.dt.replace_time_zone(None).cast(_WALL),
        offset=offset.dt.total_minutes().cast(pl.Int32),
    )


def _as_iso(cells: pl.Series) -> pl.DataFrame:
    """The fast way for the commonest spelling: cells written just like the first."""
    like = next(filter(None, map(_ISO.fullmatch, cells.head(20).drop_nulls())), None)
    if like is None:
        return cells.to_frame().select(
            wall=pl.repeat(None, pl.len(), dtype=_WALL), offset=_NO_OFFSET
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
        raise _bad_format(date_format) from error


def _with_layout(cells: pl.Series, wall: pl.Expr, offset: pl.Expr) -> pl.DataFrame:
    # %Y also takes two digits, and would put 25-03-12 in the year 25.
    whole_year = pl.when(pl.col("wall") >= pl.datetime(1000, 1, 1)).then("wall")
    stamps = cells.to_frame("cell").lazy().select(wall=wall)
    return stamps.select(whole_year, offset=offset).collect()


def _by_spelling(cells: pl.Series, order: str | None) -> pl.DataFrame:
    cells = cells.str.strip_chars(" \t\r\n\u00a0\ufeff'\"")
    cells = _expanded(cells.zip_with(cells.str.len_bytes() < 100, cells.clear(len(cells))))
    is_moment = cells.str.contains(_NUMBER) & ~cells.str.contains(r"^(?:[0-9]{2})?[0-9]{6}$")
    words = cells.clear(len(cells)).zip_with(is_moment.fill_null(True), cells)
    parts = pl.DataFrame({"day": _day_parts(words), "clock": words.str.extract(CLOCK, 0)})
    days = read_days(
        dict(parts["day"].drop_nulls().value_counts().sort("day").rows()), cells.name, order
    )
    clocks = parts["clock"].drop_nulls().unique().to_frame()
    clocks = clocks.hstack(read_clocks(clocks["clock"]))
    since_midnight = pl.when(pl.col("clock").is_null()).then(0).otherwise("since_midnight")
    day = (
        pl.col("day").replace_strict(days, default=None, return_dtype=pl.Date)
        if days
        else pl.lit(None, pl.Date)
    )
    number = (
        pl.lit(cells).str.replace(",", ".").cast(pl.Float64, strict=False)
        if is_moment.any()
        else pl.lit(None, pl.Float64)
    )
    number = pl.when(pl.lit(is_moment)).then(number)
    return parts.join(clocks, on="clock", how="left", maintain_order="left").select(
        wall=pl.coalesce(
            day.cast(_WALL) + pl.duration(microseconds=since_midnight), _moment(number)
        ),
        offset=pl.when(number >= 1e8).then(0).otherwise("offset").cast(pl.Int32),
    )


def _expanded(cells: pl.Series) -> pl.Series:
    """Write 20250301140500 with a clock, and 20250301.0 as a whole number."""
    if not cells.str.contains(r"^(?:19|20)[0-9]{6}.").any():
        return cells
    cells = cells.str.replace(_COMPACT, "$1 $2:$3:$4$5")
    return cells.str.replace(r"^((?:19|20)[0-9]{6})\.0+$", "$1")


def _day_parts(cells: pl.Series) -> pl.Series:
    return cells.str.replace(re.sub(r"\?P<\w+>", "?:", CLOCK), " ")


def _moment(number: pl.Expr) -> pl.Expr:
    """An Excel serial, or an epoch in any unit: their sizes do not overlap."""
    is_serial = number.is_between(10_000, 80_000)
    milliseconds = 1000 * pl.coalesce(
        pl.when(is_serial).then(((number - _EXCEL_1970) * 86_400).round()),
        *(pl.when((number / n).is_between(1e8, 1e10)).then(number / n) for n in (1, 1e3, 1e6, 1e9)),
        pl.when(number.is_in([0.0, -1.0])).then(0),  # Placeholders, which are skipped as such.
    )
    return (milliseconds.round().cast(pl.Int64) * 1000).cast(_WALL)


def _strftime(date_format: str) -> str:
    """Accept DD/MM/YYYY as well as %d/%m/%Y."""
    if "%" not in date_format:
        codes = {
            "YYYY": "%Y",
            "YY": "%y",
            "MMM": "%b",
            "MM": "%m",
            "M": "%m",
            "DD": "%d",
            "D": "%d",
        }
        day = re.split(r"\s*[T ]H", date_format.upper())[0]
        date_format = re.sub("|".join(codes), lambda code: codes[code[0]], day)
    date_format = date_format.replace(".%f", "%.f")
    if not (_order_of(date_format) or re.search("%[sj+]", date_format)):
        raise _bad_format(date_format)
    return date_format


def _order_of(date_format: str | None) -> str | None:
    spelled = (date_format or "").replace("%F", "%Y%m%d").replace("%D", "%m%d%y")
    order = "".join(re.findall("%-?([YymbBde])", spelled)).translate(str.maketrans("YbBe", "ymmd"))
    return order if sorted(order) == ["d", "m", "y"] else None


def _bad_format(date_format: str) -> YeoronError:
    return YeoronError(
        f"--date-format {date_format} is not understood. Give the year, the month and the day, "
        "such as %d/%m/%Y or '%Y-%m-%d %H:%M'."
    )
