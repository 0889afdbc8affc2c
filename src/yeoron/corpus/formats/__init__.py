"""Files to tables. A format is told by its first bytes, since extensions often lie."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import polars as pl
import polars.selectors as cs

from yeoron.corpus import limits
from yeoron.corpus.files import printable
from yeoron.corpus.formats import pieces
from yeoron.corpus.formats.delimited import read_delimited
from yeoron.corpus.formats.encoding import as_utf8
from yeoron.corpus.formats.sheet import Sheet, about
from yeoron.corpus.sources import recognise
from yeoron.errors import YeoronError

_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18", b"PK\x03\x04", b"PK\x05\x06")
_JSON = re.compile(rb'(?:\s*+(?://|#|```).*+)*+\s*+(?:\{\s*["}]|\[\s*[\[{"\]])')
# JSON inside a line of JavaScript: Naver's callbacks and X's account archives.
_SCRIPT = re.compile(rb"[\w.$]{1,80}(?:\(| = )(?=[{\[])")
_HTML = re.compile(rb"\s*<(?:!doctype|html|head|meta|body|table|style|\?xml)", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """A file, or a stretch of a large one. It pickles, so another machine can take it apart."""

    label: str
    content: bytes | pl.DataFrame
    continues: bool = False
    """Whether it goes on from the piece before. Its rows are numbered from 1 all the same."""
    opening: bytes = b""

    def sheets(self) -> list[Sheet]:
        """One for each tab or archive member, and none if it is empty."""
        with _opening(self.label):
            if isinstance(self.content, pl.DataFrame):
                with about(self.label):
                    return [_checked(Sheet.of(self.content), self.label)]
            sheets = list(_sheets(self.label, self.opening + self.content))
            if not self.opening:
                return sheets
            seen = [row for sheet in _sheets(self.label, self.opening) for row in sheet.rows[-1:]]
            return [sheet.after(max(seen, default=0)) for sheet in sheets]


def pieces_of(path: Path) -> Iterator[Piece]:
    """The whole file, unless it is a large one of delimited text, JSON Lines or Parquet."""
    label = printable(path)
    with _opening(label), about(label), path.open("rb") as file:
        size, magic = path.stat().st_size, file.peek(4)[:4]
        if magic == b"PAR1":
            for number, table in enumerate(pieces.parquet_tables(file if size else file.read())):
                yield Piece(label, table, continues=number > 0)
            return
        if read := _reader_of_large(file, size, magic):
            head = read(pieces.OPENING_BYTES)
            if (quoted := _has_quoted_lines(head)) is not None and (
                end := pieces.end_of_rows(head, quoted)
            ):
                for number, block in enumerate(pieces.blocks_of(head, read, quoted)):
                    yield Piece(label, block, number > 0, head[:end] if number else b"")
                return
            file.seek(0)
        if size > limits.UNPACKED_BYTES:
            raise limits.too_large(f"{limits.UNPACKED_BYTES // limits.MB:,} MB in one file")
        yield Piece(label, path.read_bytes() if size else file.read())  # A pipe is read only once.


def open_sheets(path: Path) -> list[Sheet]:
    """Every table in a file, whole."""
    sheets: list[Sheet] = []
    for piece in pieces_of(path):
        found = piece.sheets()
        sheets = [sheets[0].followed_by(more) for more in found] if piece.continues else found
    return sheets


def _reader_of_large(file: BinaryIO, size: int, magic: bytes) -> Callable[[int], bytes] | None:
    if magic.startswith(_PACKED) and size * 10 > pieces.WHOLE_BYTES:
        from yeoron.corpus.formats.archives import inflating

        return inflating(file, magic)
    return file.read if size > pieces.WHOLE_BYTES else None


def _has_quoted_lines(head: bytes) -> bool | None:
    """Whether a row may go over several lines. None for a format that has no rows of text."""
    head = head.removeprefix(codecs.BOM_UTF8)
    is_binary = head.startswith((*_PACKED, b"PAR1")) or head[:1000].count(0) > 1
    if is_binary or _SCRIPT.match(head) or _HTML.match(head):
        return None
    if not _JSON.match(head):
        return True
    from yeoron.corpus.formats.json_files import has_a_document_a_line

    return False if has_a_document_a_line(head) else None


@contextmanager
def _opening(label: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise YeoronError(f"{label}: it cannot be opened ({error.strerror}).") from error
    except MemoryError:
        raise YeoronError(f"{label}: it does not fit in memory. Split the file.") from None


def _sheets(label: str, data: bytes) -> Iterator[Sheet]:
    members: Iterator[tuple[str, bytes]] = iter([(label, data)])
    if data.startswith(_PACKED):
        from yeoron.corpus.formats.archives import unpack

        members = unpack(label, data)
    for name, content in members:
        with about(name):
            yield from (_checked(sheet, name) for sheet in _parse(content))


def _checked(sheet: Sheet, file: str) -> Sheet:
    longest = sheet.table.select(cs.string().str.len_bytes().max())
    limits.check_cell(max((column[0] or 0 for column in longest), default=0))
    return replace(sheet, file=file, source=sheet.source or recognise(sheet.table.columns))


def _parse(data: bytes) -> list[Sheet]:
    if data.startswith(b"PAR1"):
        return [Sheet.of(pl.concat(pieces.parquet_tables(data)))]
    if data.startswith((b"PK", b"\xd0\xcf\x11\xe0")) and b"\0" in data[:64]:
        from yeoron.corpus.formats.workbook import read_workbook

        return read_workbook(data)
    data = as_utf8(data)
    if not data or data.isspace():
        return []
    if script := _SCRIPT.match(data):
        data = data[script.end() :].rstrip(b"); \r\n")
    if _JSON.match(data):
        from yeoron.corpus.formats.json_files import read_json

        return read_json(data)
    if _HTML.match(data):
        from yeoron.corpus.formats.web_table import read_web_tables

        return read_web_tables(data)
    return [read_delimited(data)]
