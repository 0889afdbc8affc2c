"""A user's table of series, checked and brought to `unique_id`, `ds`, `y`, `n`, `is_share`."""

from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, parse_days, parse_numbers, read_table
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.names import key
from yeoron.errors import YeoronError
from yeoron.progress import log

KINDS = ("count", "share")
LARGEST = 1e15
FIRST_DAY, LAST_DAY = date(1800, 1, 1), date(2199, 12, 31)
_NO_POSTS = pl.lit(None, pl.Float64)


def name_of(source: Any) -> str:
    return str(source) if isinstance(source, str | Path) else "The table of series"


def read_series(source: Any, kind: str | None, date_format: str | None = None) -> pl.DataFrame:
    """With no `kind`, values that all lie from 0 to 1, and not all at its ends, are shares."""
    if kind not in (*KINDS, None):
        raise YeoronError(f"The kind must be count or share, not {kind!r}.")
    table, name = read_table(source), name_of(source)
    if kind is None:
        y = series_in(table, "any", name, date_format)["y"]
        kind = "share" if y.is_between(0, 1).all() and (y % 1 > 0).any() else "count"
        log.info(f"Reading the values as {kind}s. Give --kind to choose.")
    return series_in(table, kind, name, date_format)


def series_in(
    table: pl.DataFrame, kind: str, name: str, date_format: str | None = None
) -> pl.DataFrame:
    """A row for each series and day, in the table's order. Other kinds than ours have no bounds."""
    with about(name):
        rows = _long_form(table, kind, date_format).with_columns(pl.col("y", "n").fill_nan(None))
        rows = _checked(rows, kind)
        _refuse_respelled_names(rows)
    # A share of no posts is no observation.
    y = pl.when(pl.col("n").ne_missing(0)).then("y")
    n = pl.when(y.is_not_null()).then("n")
    return rows.select("unique_id", "ds", y=y, n=n, is_share=pl.lit(kind == "share"))


def _long_form(table: pl.DataFrame, kind: str, date_format: str | None) -> pl.DataFrame:
    name = find_column(table, "unique_id", "series", "id")
    day = find_column(table, "ds", "date", "day", "날짜", "일자")
    value = find_column(table, "y", "value", "값", *((kind,) if kind in KINDS else KINDS))
    posts = find_column(table, "n", "posts") if kind == "share" else None
    others = [c for c in table.columns if c not in (day, posts, find_column(table, "n"))]
    if day is None or (value is None and (name or not others)):
        raise YeoronError(
            f"there is no `{'y' if day else 'ds'}` column among {', '.join(table.columns[:12])}. "
            "Name the series `unique_id`, the dates `ds` and the values `y`."
        )
    if table.is_empty():
        raise YeoronError("there are no rows under the header. Add one for each day.")
    days = pl.DataFrame({"written": table[day], "ds": parse_days(table[day], date_format)})
    if value is None and {"status", "unscored"} <= set(others):
        return _from_daily_table(table, days, kind)
    n = parse_numbers(table[posts]) if posts else _NO_POSTS
    if value is None:  # A column for each series.
        return pl.concat(
            days.with_columns(unique_id=pl.lit(column), y=parse_numbers(table[column]), n=n)
            for column in others
        )
    names = table[name].cast(pl.String).str.strip_chars() if name else pl.lit(value)
    return days.with_columns(unique_id=names, y=parse_numbers(table[value]), n=n)


def _from_daily_table(table: pl.DataFrame, days: pl.DataFrame, kind: str) -> pl.DataFrame:
    """What `yeoron series` writes. Days that were not fully collected are unknown."""
    series = []
    for status in (column for column in table.columns if column.endswith("status")):
        prefix = status.removesuffix("status")
        start = f"{prefix}share_"
        labels = [c.removeprefix(start) for c in table.columns if c.startswith(start)]
        counts = [f"{prefix}{label}" for label in ("posts", *labels, "unscored")]
        if missing := sorted(set(counts) - set(table.columns)):
            raise YeoronError(f"the `{missing[0]}` column is gone. Run `yeoron series` again.")
        posts, unscored = (parse_numbers(table[column]) for column in (counts[0], counts[-1]))
        if kind == "share":
            columns = [start + label for label in labels]
        else:
            columns = counts if unscored.sum() else counts[:-1]
        is_whole = table[status].eq_missing("ok")
        series += [
            days.with_columns(
                unique_id=pl.lit(column),
                y=pl.when(is_whole).then(parse_numbers(table[column])),
                n=posts - unscored if kind == "share" else _NO_POSTS,
            ).filter(~(pl.col("ds") > pl.col("ds").filter(is_whole).max()).fill_null(False))
            for column in columns
        ]
    return pl.concat(series)


def _checked(rows: pl.DataFrame, kind: str) -> pl.DataFrame:
    y, n, day, name = pl.col("y"), pl.col("n"), pl.col("ds"), pl.col("unique_id")
    at = "{unique_id} on {ds}"
    faults = {
        "a row of {written} has no `unique_id`. Fill it in on every row.": name.fill_null("") == "",
        "{unique_id} has a row with no date. Fill it in, or delete the row.": (
            pl.col("written").is_null()
        ),
        "{unique_id} has the date '{written}', which cannot be read as a day of 1800 to 2199. "
        "Correct it, or give --date-format.": ~day.is_between(FIRST_DAY, LAST_DAY).fill_null(False),
        at + " is {y:g}, and values up to 10^15 are taken. Correct or empty it.": y.abs() > LARGEST,
        at + " has {n:g} posts in `n`. Correct or empty it.": ~n.is_between(0, LARGEST),
    }
    if kind in KINDS:
        faults[at + f" is {{y:g}}, but a {kind} cannot be negative. Empty it if unknown."] = y < 0
    if kind == "share":
        faults[
            at + " is {y:g}, but a share lies from 0 to 1. "
            "Divide percentages by 100, or give --kind count."
        ] = y > 1
    for message, fault in faults.items():
        if (found := rows.filter(fault)).height:
            raise YeoronError(message.format(**found.row(0, named=True)))
    in_order = (day > day.shift()).all()
    if rows.group_by(name).agg(in_order)["ds"].all():
        return rows
    rows = rows.unique(["unique_id", "ds", "y", "n"], keep="first", maintain_order=True)
    if (found := rows.filter(pl.len().over(name, day) > 1)).height:
        raise YeoronError(
            f"{at} has rows with different values. Keep one row a day, and give each series its "
            "own name in a `unique_id` column.".format(**found.row(0, named=True))
        )
    return rows


def _refuse_respelled_names(rows: pl.DataFrame) -> None:
    """`Lease` and `lease.` are two series if they share a day or lie far apart; else, unclear."""
    spellings: dict[str, list[str]] = {}
    for name in rows["unique_id"].unique(maintain_order=True):
        spellings.setdefault(key(name) or name, []).append(name)
    pairs = [pair for names in spellings.values() for pair in pairwise(names)]
    if not pairs:
        return
    alike = rows.filter(pl.col("unique_id").is_in([name for pair in pairs for name in pair]))
    days = {name: set(own) for name, own in alike.group_by("unique_id").agg("ds").iter_rows()}
    for one, other in pairs:
        a, b = days[one], days[other]
        if a.isdisjoint(b) and max(min(a), min(b)) - min(max(a), max(b)) <= timedelta(7):
            raise YeoronError(
                f"{one!r} and {other!r} look like one series spelled two ways. "
                "Spell it one way in `unique_id`, or give them clearly different names."
            )
