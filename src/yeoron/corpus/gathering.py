"""Going through the files, and passing over the notes that lie beside the posts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import polars as pl

from yeoron.corpus import repeats
from yeoron.corpus.columns import Columns, MissingColumnError, choose_columns, require
from yeoron.corpus.files import Files, find_files
from yeoron.corpus.formats import Piece, pieces_of
from yeoron.corpus.formats.sheet import Sheet, about
from yeoron.corpus.frames import Frame, is_frame, sheet_of_frame
from yeoron.corpus.rows import Overrides, dated_rows
from yeoron.corpus.selection import Selection
from yeoron.corpus.stretches import Stretch, stretch_of
from yeoron.engine.setting import spread
from yeoron.errors import YeoronError
from yeoron.progress import log, progress
from yeoron.spool import Spool, detached

Table = tuple[pl.DataFrame, dict[str, Any]]
Task = tuple[Piece, bool, Columns | None]
"""A piece, whether its file was named, and any columns that an earlier piece settled."""


def gather_tables(
    files: Files | Frame, overrides: Overrides, selection: Selection, words: Spool
) -> Iterator[Table]:
    """Each table's rows and an account of its columns. The rows' words go into `words`."""
    table = None
    for continues, stretch in _stretches(files, overrides, selection):
        if table and not continues:
            yield table.finish(overrides.date_format)
        table = table if table and continues else _Unfinished(stretch)
        table.add(stretch)
        words.add(stretch.words)
    if table:
        yield table.finish(overrides.date_format)


class _Unfinished:
    """A table whose stretches are still coming in."""

    def __init__(self, first: Stretch) -> None:
        self._columns, self._choice, self._label = first.columns, first.choice, first.label
        self._ids = first.words.head(5_000).get_column("id", default=None)
        self._marks: list[pl.DataFrame] = []
        self._dates: list[pl.DataFrame] = []
        self._last_row = 0

    def add(self, stretch: Stretch) -> None:
        self._marks.append(stretch.marks.with_columns(pl.col("row") + self._last_row))
        self._last_row = self._marks[-1]["row"].last() or self._last_row  # type: ignore[assignment]
        self._dates.append(detached(stretch.dates) if self._dates else stretch.dates)

    def finish(self, date_format: str | None) -> Table:
        marks, dates = (pl.concat(s, how="diagonal_relaxed") for s in (self._marks, self._dates))
        self._marks, self._dates = [], []
        with about(self._label):
            rows = dated_rows(marks, dates, self._columns, date_format)
        if "id" in rows.columns:
            ids = pl.Series(dtype=pl.String) if self._ids is None else self._ids
            known_source = self._choice["source"] is not None
            rows = rows.with_columns(**repeats.id_evidence(ids, rows["wall"], known_source))
        return rows, self._choice | {"rows": rows.height}


def _stretches(
    files: Files | Frame, overrides: Overrides, selection: Selection
) -> Iterator[tuple[bool, Stretch]]:
    if is_frame(files):
        with about("the table"):
            sheet = sheet_of_frame(files)
            stretch = stretch_of(sheet, _columns_of(sheet, overrides), selection)
        yield False, stretch
        return
    work = partial(_stretches_in, overrides, selection)
    for continues, stretches, left_out in spread(work, _tasks(files, overrides)):
        for label in left_out:
            log.warning(f"{label}: left out, because it is not a table of dated posts.")
        yield from ((continues, stretch) for stretch in stretches)


def _tasks(files: Files, overrides: Overrides) -> Iterable[Task]:
    found = find_files(files)
    with progress("Reading", len(found)) as advance:
        for path, named in found.items():
            pieces = pieces_of(path)
            first, columns = next(pieces), None
            yield first, named, None
            for piece in pieces:
                columns = columns or _columns_of_posts(first, overrides)
                if columns is None:
                    break
                yield piece, named, columns
            advance(1)


def _columns_of(sheet: Sheet, overrides: Overrides) -> Columns:
    return choose_columns(sheet.table, sheet.source, overrides.text_column, overrides.date_column)


def _columns_of_posts(piece: Piece, overrides: Overrides) -> Columns | None:
    """None where the piece holds no posts, which its own task reports."""
    with suppress(YeoronError):
        for sheet in piece.sheets():
            columns = _columns_of(sheet, overrides)
            require(sheet.table, columns, "text")
            require(sheet.table, columns, "date")
            return columns
    return None


def _stretches_in(
    overrides: Overrides, selection: Selection, task: Task
) -> tuple[bool, list[Stretch], list[str]]:
    """A file that was named must hold posts. A tab, or a file in a folder or zip, need not."""
    piece, named, settled = task
    stretches, notes = [], []
    sheets = piece.sheets()
    if named and not sheets:
        raise YeoronError(f"{piece.label}: it is empty. Export it again.")
    for sheet in sheets:
        try:
            with about(sheet.label):
                # A known source's fields are told by name, and may first turn up late in a file.
                columns = settled if settled and not sheet.source else _columns_of(sheet, overrides)
                stretches.append(stretch_of(sheet.having(columns.used), columns, selection))
        except MissingColumnError as error:
            if piece.continues or _has_undated_posts(sheet):
                raise
            notes.append((sheet.table.height, sheet.label, error))
    if named and not stretches:
        raise max(notes, key=lambda note: note[0])[2]
    return piece.continues, stretches, [label for _, label, _ in notes]


def _has_undated_posts(sheet: Sheet) -> bool:
    """Whether passing over this table would lose posts."""
    columns = choose_columns(sheet.table, sheet.source)
    has_text = bool(columns["text"]) and not columns.text_is_guessed and sheet.table.width > 1
    return has_text and (bool(columns["date"]) or sheet.table.height > 30 or not sheet.name)
