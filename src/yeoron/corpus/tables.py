"""One file's rows as they are, for the commands that hand every row back."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl
import polars.selectors as cs

from yeoron.corpus import fields, names
from yeoron.corpus.columns import choose_columns, require
from yeoron.corpus.dates import zones
from yeoron.corpus.dates.strays import is_absurd
from yeoron.corpus.files import find_files, printable
from yeoron.corpus.formats import open_sheets, pieces_of
from yeoron.corpus.formats.sheet import Sheet, about
from yeoron.corpus.frames import Frame, is_frame, sheet_of_frame
from yeoron.corpus.numbers import check_marks
from yeoron.corpus.text import is_deleted
from yeoron.errors import YeoronError
from yeoron.output import unguard
from yeoron.progress import log

_WORDY = {*names.TEXT, *names.LESSER_TEXT, *names.DETAILS["title"]}


def read_table(source: str | os.PathLike[str] | Frame) -> pl.DataFrame:
    """The rows of a file or a frame. Cells are text, except from Parquet and from frames."""
    return read_numbered(source)[0]


def read_parts(path: Path) -> Iterator[pl.DataFrame]:
    """`read_table` a part at a time, where `path` is one large file."""
    pieces = pieces_of(path) if path.is_file() else iter(())
    first = next(pieces, None)
    if first is None or (second := next(pieces, None)) is None:
        yield _joined(path, first.sheets())[0] if first else read_table(path)
        return
    pieces, last = chain([first, second], pieces), 0
    del first, second
    damaged: set[int] = set()
    for sheet in (sheet for piece in pieces for sheet in piece.sheets() if sheet.table.height):
        yield _joined(path, [replace(sheet, damaged=frozenset())])[0]
        damaged.update(row + last for row in sheet.damaged)
        last += sheet.rows[-1]
    _note_damaged(printable(path), damaged)


def read_numbered(source: str | os.PathLike[str] | Frame) -> tuple[pl.DataFrame, pl.Series]:
    """`read_table`'s table, and each row's number in the file (in several tables: its position)."""
    if is_frame(source):
        sheet = sheet_of_frame(source)
        return sheet.table, sheet.rows
    if not isinstance(source, str | os.PathLike):
        raise YeoronError(f"Expected a file name or a data frame, not {type(source).__name__}.")
    return _joined(source, [sheet for path in find_files(source) for sheet in open_sheets(path)])


def _joined(source: str | os.PathLike[str], sheets: list[Sheet]) -> tuple[pl.DataFrame, pl.Series]:
    if not sheets:
        raise YeoronError(f"{printable(source)}: it is empty. Export it again.")
    main = max(sheets, key=lambda s: (min(_known(s), 2), s.table.width > 1, s.table.height))
    if not main.table.height:
        raise YeoronError(f"{printable(source)}: it has no rows. Export it again.")
    tables = []
    for sheet in sheets:
        if not _continues(sheet, main):
            log.warning(f"{sheet.label}: left out, because its columns are not the main table's.")
            continue
        _note_damaged(sheet.label, sheet.damaged)
        with about(sheet.label):
            tables.append(sheet.table if sheet.typed else _tidied(sheet))
    table = pl.concat(tables, how="diagonal_relaxed")
    return table, main.rows if len(tables) == 1 else Sheet.of(table).rows


def _note_damaged(label: str, rows: Collection[int]) -> None:
    if rows:
        log.warning(
            f"{label}: {len(rows):,} damaged rows are left empty, starting with row {min(rows)}."
        )


def texts_of(
    table: pl.DataFrame, text_column: str | None = None, *, name: object = "the table"
) -> pl.Series:
    """The cleaned text of every row, in order, and null where it is blank or deleted.

    `name` is what an error calls the table, such as its file.
    """
    return text_fields(table, text_column, name)["text"]


def text_fields(table: pl.DataFrame, text_column: str | None, name: object) -> pl.DataFrame:
    """The `text` that `texts_of` gives, `kind` and, where the table has one, `title`."""
    return next(text_fields_by_part([table], text_column, name))


def text_fields_by_part(
    parts: Iterable[pl.DataFrame], text_column: str | None, name: object
) -> Iterator[pl.DataFrame]:
    """`text_fields` of each part of one table, from the columns that the first part shows."""
    columns, text = None, pl.col("text")
    for sheet in map(sheet_of_frame, parts):
        if columns is None:
            with about(str(name)):
                columns = choose_columns(sheet.table, sheet.source, text_column, dates=False)
                require(sheet.table, columns, "text")
            if text_column is None and columns.describe("text") != "'text'":
                log.info(f"Text from {columns.describe('text')}.")
        yield fields.texts(sheet, columns).with_columns(pl.when(~is_deleted(text)).then(text))


def fields_of(
    table: pl.DataFrame,
    *,
    date_column: str | None = None,
    date_format: str | None = None,
    tz: str | None = None,
) -> pl.DataFrame:
    """For every row, in order: `date`, and where found `time`, `text`, `title` and `kind`.

    The date is null where it is unreadable or absurd.
    """
    sheet = sheet_of_frame(table)
    columns = choose_columns(table, sheet.source, date_column=date_column)
    require(table, columns, "date")
    rows = fields.stamps(table, columns, date_format)
    for_utc: zones.Zone = "UTC"
    if columns["text"]:
        rows = rows.hstack(fields.texts(sheet, columns))
        for_utc = zones.zone_for_utc(rows["text"])
    local = zones.local_time(zones.parse_zone(tz) if tz else None, for_utc)
    time = pl.when(~is_absurd(rows["wall"].dt.date())).then(local)
    dated = rows.select(
        time.dt.date().alias("date"), time.alias("time"), pl.exclude("wall", "offset")
    )
    return dated if fields.has_clock(rows["wall"]) else dated.drop("time")


def _known(sheet: Sheet) -> int:
    return sum(names.key(column) in names.KNOWN for column in sheet.table.columns)


def _continues(sheet: Sheet, main: Sheet) -> bool:
    shared = set(sheet.table.columns) & set(main.table.columns)
    return len(shared) * 2 > main.table.width


def _tidied(sheet: Sheet) -> pl.DataFrame:
    """Names and labels lose stray spaces, so that they compare equal. Posts stay as written."""
    table, short = sheet.table, []
    # In place, a column at a time: a copy takes 16 bytes a cell, even for the empty ones.
    for place in range(table.width):
        column = table.to_series(place)
        if sheet.separator:
            column = column.to_frame().select(unguard(cs.string())).to_series()
        if names.key(column.name) not in _WORDY and not (column.str.len_chars() > 60).any():
            short.append(column.name)
            column = _composed(column.str.strip_chars())
        if not column.equals(table.to_series(place)):
            table.replace_column(place, column)
    if sheet.doubtful_marks and len(short) == table.width:
        for column in table:
            check_marks(column, sheet.doubtful_marks)
    return table


def _composed(column: pl.Series) -> pl.Series:
    is_ascii = (column.str.len_bytes() == column.str.len_chars()).all()
    return column if is_ascii else column.str.normalize("NFC")
