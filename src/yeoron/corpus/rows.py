"""One table's rows as posts, each with the reason, if any, why it cannot be used."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from yeoron.corpus import fields, repeats
from yeoron.corpus.columns import Columns, choose_columns, require
from yeoron.corpus.dates.strays import is_absurd
from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.text import is_deleted
from yeoron.errors import YeoronError

_DATE_FAULTS = ["no date", "unreadable date", "placeholder or absurd date"]
Reason = pl.Enum(
    [
        *("damaged row", "blank", "deleted", "marked 중복 or 예외", *_DATE_FAULTS, "repeat"),
        *("before --since", "after --until", "no --match word", "has an --exclude word"),
    ]
)


@dataclass(frozen=True)
class Overrides:
    text_column: str | None
    date_column: str | None
    date_format: str | None


def first_reason(tests: dict[str, pl.Expr]) -> pl.Expr:
    """The reason that a row has already, or else the first whose test it meets."""
    met = (pl.when(test).then(pl.lit(name, Reason)) for name, test in tests.items())
    return pl.coalesce("reason", *met)


def rows_of(sheet: Sheet, overrides: Overrides) -> tuple[pl.DataFrame, dict[str, Any]]:
    """The rows, and an account of the columns chosen."""
    table = sheet.table
    columns = choose_columns(table, sheet.source, overrides.text_column, overrides.date_column)
    require(table, columns, "text")
    require(table, columns, "date")
    rows = fields.texts(sheet, columns).with_columns(
        *fields.stamps(table, columns, overrides.date_format),
        *fields.details(table, columns),
        file=pl.lit(sheet.file),
        row=sheet.rows,
        reason=pl.lit(None, Reason),
    )
    if sheet.name:
        rows = rows.with_columns(sheet=pl.lit(sheet.name))
    rows = _with_reasons(rows, sheet, columns)
    _refuse_if_most_fail(rows, columns)
    choice = {
        "file": sheet.file,
        "sheet": sheet.name,
        "source": sheet.source and sheet.source.name,
        "rows": table.height,
        "text": columns.describe("text"),
        "date": columns.describe("date"),
    }
    timed = pl.lit(fields.has_clock(rows["wall"]))
    return rows.with_columns(timed=timed, **repeats.evidence(sheet, columns, rows)), choice


def _with_reasons(rows: pl.DataFrame, sheet: Sheet, columns: Columns) -> pl.DataFrame:
    text, wall = pl.col("text"), pl.col("wall")
    tests = {
        "damaged row": pl.col("row").is_in([*sheet.damaged, *_garbled(sheet, columns)]),
        "blank": text.is_null(),
        "deleted": is_deleted(text),
    }
    if columns["excluded"]:
        marks = fields.cells_of(sheet.table, columns["excluded"])
        tests["marked 중복 or 예외"] = pl.lit(marks.str.contains("중복|예외"))
    absurd = is_absurd(rows["wall"].dt.date())
    if rows["wall"].has_nulls() or absurd.any():
        written = fields.cells_of(sheet.table, columns["date"]).str.strip_chars().str.head(60)
        rows = rows.with_columns(value=pl.when(wall.is_null() | absurd).then(written))
        faults = (wall.is_null() & (pl.col("value").fill_null("") == ""), wall.is_null(), absurd)
        tests["blank"] &= wall.is_not_null() | faults[0]  # Else it is a piece of a broken row.
        tests |= dict(zip(_DATE_FAULTS, faults, strict=True))  # type: ignore[arg-type]
    return rows.lazy().with_columns(reason=first_reason(tests)).collect()


def _garbled(sheet: Sheet, columns: Columns) -> pl.Series:
    """The numbers of rows whose text was lost to another encoding, as in joined files."""
    cells = fields.cells_of(sheet.table, columns["text"] or columns["title"])
    suspects = cells.str.contains("\ufffd", literal=True).arg_true()
    if suspects.is_empty():
        return suspects
    cells = cells.gather(suspects)
    lost = cells.str.count_matches("\ufffd", literal=True)
    return sheet.rows.gather(suspects).filter(lost * 3 > cells.str.len_chars())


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
