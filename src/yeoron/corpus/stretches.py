"""A stretch of a table's rows as posts: their words, and what must be known of all rows at once."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from yeoron.corpus import fields, repeats
from yeoron.corpus.columns import Columns, require
from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.rows import Reason, first_reason
from yeoron.corpus.selection import Selection
from yeoron.corpus.text import is_deleted

Kind = pl.Enum(["news", "post"])


@dataclass(frozen=True)
class Stretch:
    words: pl.DataFrame
    """`text` and the details. Only this is large."""
    marks: pl.DataFrame
    """`row`, `kind`, fingerprints, a flag for each fault, and `has_DETAIL`."""
    dates: pl.DataFrame
    """The table's own columns of dates. Their order and strays are settled for a whole table."""
    columns: Columns
    choice: dict[str, Any]
    label: str


def stretch_of(sheet: Sheet, columns: Columns, selection: Selection) -> Stretch:
    table = sheet.table
    require(table, columns, "text")
    require(table, columns, "date")
    words = fields.texts(sheet, columns).with_columns(*fields.details(table, columns))
    text = pl.col("text")
    details = [name for name in words.columns if name not in ("text", "kind")]
    marks = words.lazy().select(
        *(pl.col(name).is_not_null().alias(f"has_{name}") for name in details),
        row=sheet.rows,
        kind=pl.col("kind").cast(Kind),
        damaged=sheet.rows.is_in([*sheet.damaged, *_garbled(sheet, columns)]),
        blank=text.is_null(),
        deleted=is_deleted(text),
        marked=_marked(table, columns),
        off_topic=first_reason(selection.off_topic(words.columns), pl.lit(None, Reason)),
        **repeats.fingerprints(sheet, columns, words.columns),
    )
    choice = {
        "file": sheet.file,
        "sheet": sheet.name,
        "source": sheet.source and sheet.source.name,
        "rows": table.height,
        "text": columns.describe("text"),
        "date": columns.describe("date"),
    }
    dates = table[fields.date_columns(table, columns)]
    return Stretch(words.drop("kind"), marks.collect(), dates, columns, choice, sheet.label)


def _marked(table: pl.DataFrame, columns: Columns) -> pl.Expr:
    if not columns["excluded"]:
        return pl.lit(False)
    return pl.lit(fields.cells_of(table, columns["excluded"]).str.contains("중복|예외"))


def _garbled(sheet: Sheet, columns: Columns) -> pl.Series:
    """The numbers of rows whose text was lost to another encoding, as in joined files."""
    cells = fields.cells_of(sheet.table, columns["text"] or columns["title"])
    suspects = cells.str.contains("\ufffd", literal=True).arg_true()
    if suspects.is_empty():
        return suspects
    cells = cells.gather(suspects)
    lost = cells.str.count_matches("\ufffd", literal=True)
    return sheet.rows.gather(suspects).filter(lost * 3 > cells.str.len_chars())
