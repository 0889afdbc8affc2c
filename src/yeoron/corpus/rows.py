"""One table's rows with their dates, each with the reason, if any, why it cannot be used."""

from dataclasses import dataclass

import polars as pl

from yeoron.corpus import fields
from yeoron.corpus.columns import Columns
from yeoron.corpus.dates.strays import is_absurd
from yeoron.errors import YeoronError

_DATE_FAULTS = ["no date", "unreadable date", "placeholder or absurd date"]
_FLAGS = {
    "damaged": "damaged row",
    "blank": "blank",
    "deleted": "deleted",
    "marked": "marked 중복 or 예외",
}
Reason = pl.Enum(
    [
        *(*_FLAGS.values(), *_DATE_FAULTS, "repeat"),
        *("before --since", "after --until", "no --match word", "has an --exclude word"),
    ]
)


@dataclass(frozen=True)
class Overrides:
    text_column: str | None
    date_column: str | None
    date_format: str | None


def first_reason(tests: dict[str, pl.Expr], already: pl.Expr | str = "reason") -> pl.Expr:
    """The reason that a row has already, or else the first whose test it meets."""
    met = (pl.when(test).then(pl.lit(name, Reason)) for name, test in tests.items())
    return pl.coalesce(already, *met)


def dated_rows(
    marks: pl.DataFrame, dates: pl.DataFrame, columns: Columns, date_format: str | None
) -> pl.DataFrame:
    """A whole table's marks, with `wall`, `offset`, `timed` and `reason` in place of the faults."""
    rows = marks.hstack(fields.stamps(dates, columns, date_format))
    wall = pl.col("wall")
    tests = {reason: pl.col(flag) for flag, reason in _FLAGS.items()}
    absurd = is_absurd(rows["wall"].dt.date())
    if rows["wall"].has_nulls() or absurd.any():
        bad = rows["wall"].is_null() | absurd
        written = fields.cells_of(dates.filter(bad), columns["date"]).str.strip_chars().str.head(60)
        rows = rows.with_columns(value=written.clear(rows.height).scatter(bad.arg_true(), written))
        faults = (wall.is_null() & (pl.col("value").fill_null("") == ""), wall.is_null(), absurd)
        tests["blank"] &= wall.is_not_null() | faults[0]  # Else it is a piece of a broken row.
        tests |= dict(zip(_DATE_FAULTS, faults, strict=True))  # type: ignore[arg-type]
    reason, timed = first_reason(tests, pl.lit(None, Reason)), fields.has_clock(rows["wall"])
    rows = rows.lazy().with_columns(reason=reason, timed=timed).drop(*_FLAGS).collect()
    _refuse_if_most_fail(rows, columns)
    return rows


def _refuse_if_most_fail(rows: pl.DataFrame, columns: Columns) -> None:
    reason = rows["reason"]
    if reason.count() * 2 <= rows.height:
        return
    blank = (reason == "blank").sum()
    if blank == rows.height > 0 or (columns.text_is_guessed and blank * 2 > rows.height):
        raise YeoronError(
            f"{blank:,} of {rows.height:,} rows have no text in column "
            f"{(columns['text'] or columns['title'])[0]!r}. Name the right one with --text-column."
        )
    failed = rows.filter(reason.is_in(["damaged row", *_DATE_FAULTS]))
    if failed.height <= reason.null_count() + (reason == "marked 중복 or 예외").sum():
        return
    commonest = str(failed["reason"].mode().sort()[0])
    example = failed.filter(reason=commonest).row(0, named=True)
    problem = f"{failed.height:,} of {rows.height:,} rows cannot be used"
    if commonest == "damaged row":
        raise YeoronError(
            f"{problem}: row {example['row']}, for one, is cut off, garbled or has more cells "
            "than the header. Export it again in UTF-8, with quotation marks around the text."
        )
    value = f" ({example['value']!r})" if example["value"] else ""
    raise YeoronError(
        f"{problem}: {commonest} in column {columns['date'][0]!r}, as in row {example['row']}"
        f"{value}. A date needs its year, month and day. Name another column with --date-column, "
        "or the spelling with --date-format."
    )
