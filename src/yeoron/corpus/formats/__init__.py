"""Files to tables. A format is told by its first bytes, since extensions often lie."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl
import polars.selectors as cs

from yeoron.corpus import limits
from yeoron.corpus.files import printable
from yeoron.corpus.formats.delimited import read_delimited
from yeoron.corpus.formats.encoding import as_utf8
from yeoron.corpus.formats.panics import failing_with
from yeoron.corpus.formats.sheet import Sheet, about
from yeoron.corpus.sources import recognise
from yeoron.errors import YeoronError

_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18", b"PK\x03\x04", b"PK\x05\x06")
_JSON = re.compile(rb'(?:\s*+(?://|#|```).*+)*+\s*+(?:\{\s*["}]|\[\s*[\[{"\]])')
# JSON inside a line of JavaScript: Naver's callbacks and X's account archives.
_SCRIPT = re.compile(rb"[\w.$]{1,80}(?:\(| = )(?=[{\[])")
_HTML = re.compile(rb"\s*<(?:!doctype|html|head|meta|body|table|style|\?xml)", re.IGNORECASE)


def open_sheets(path: Path) -> list[Sheet]:
    """Every table in a file: one for each tab or archive member, and none if it is empty."""
    label = printable(path)
    try:
        if path.stat().st_size > limits.UNPACKED_BYTES:
            with about(label):
                raise limits.too_large(f"{limits.UNPACKED_BYTES // limits.MB:,} MB in one file")
        return list(_sheets(label, path.read_bytes()))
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
            for sheet in _parse(content):
                longest = sheet.table.select(cs.string().str.len_bytes().max())
                limits.check_cell(max((column[0] or 0 for column in longest), default=0))
                source = sheet.source or recognise(sheet.table.columns)
                yield replace(sheet, file=name, source=source)


def _parse(data: bytes) -> list[Sheet]:
    if data.startswith(b"PAR1"):
        return [_read_parquet(data)]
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


def _read_parquet(data: bytes) -> Sheet:
    with failing_with("this Parquet file is damaged or cut off. Export it again."):
        scan = pl.scan_parquet(data)
        limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        while structs := [n for n, dtype in scan.collect_schema().items() if dtype == pl.Struct]:
            scan = scan.unnest(structs, separator=".")
        return Sheet.of(scan.collect())
