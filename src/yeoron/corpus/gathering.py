"""Going through the files, and passing over the notes that lie beside the posts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus.columns import MissingColumnError, choose_columns
from yeoron.corpus.files import Files, find_files, printable
from yeoron.corpus.formats import open_sheets
from yeoron.corpus.formats.sheet import Sheet, about
from yeoron.corpus.frames import Frame, is_frame, sheet_of_frame
from yeoron.corpus.rows import Overrides, rows_of
from yeoron.errors import YeoronError
from yeoron.progress import log, progress

Table = tuple[pl.DataFrame, dict[str, Any]]


def gather_tables(files: Files | Frame, overrides: Overrides) -> Iterator[Table]:
    if is_frame(files):
        with about("the table"):
            yield rows_of(sheet_of_frame(files), overrides)
        return
    found = find_files(files)
    with progress("Reading", len(found)) as advance:
        for path, named in found.items():
            yield from _tables_in(path, named, overrides)
            advance(1)


def _tables_in(path: Path, named: bool, overrides: Overrides) -> list[Table]:
    """A file that was named must hold posts. A tab, or a file in a folder or zip, need not."""
    tables, notes = [], []
    sheets = open_sheets(path)
    if named and not sheets:
        raise YeoronError(f"{printable(path)}: it is empty. Export it again.")
    for sheet in sheets:
        try:
            with about(sheet.label):
                tables.append(rows_of(sheet, overrides))
        except MissingColumnError as error:
            if _has_undated_posts(sheet):
                raise
            notes.append((sheet.table.height, sheet.label, error))
    if named and not tables:
        raise max(notes, key=lambda note: note[0])[2]
    for _, label, _ in notes:
        log.warning(f"{label}: left out, because it is not a table of dated posts.")
    return tables


def _has_undated_posts(sheet: Sheet) -> bool:
    """Whether passing over this table would lose posts."""
    columns = choose_columns(sheet.table, sheet.source)
    has_text = bool(columns["text"]) and not columns.text_is_guessed and sheet.table.width > 1
    return has_text and (bool(columns["date"]) or sheet.table.height > 30 or not sheet.name)
