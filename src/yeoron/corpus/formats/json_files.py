"""JSON and JSON Lines: from bytes to documents, and from their records to a table."""

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import jiter
import polars as pl

from yeoron.corpus import limits
from yeoron.corpus.formats.records import Record, flatten, pick, records_in
from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.sources import Source, recognise
from yeoron.errors import YeoronError

_BATCH = 2_000
_NOT_DATA = re.compile(rb"\s*(?://|#|```|[\[\]],?\s*$|$)")
_ESCAPE = re.compile(
    rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w|[\0-\x08\x0b\x0c\x0e-\x1f]", re.IGNORECASE
)
_LAST_COMMA = re.compile(rb",(?=\s*+(?:[\]}]\s*+)?\Z)")
_BETWEEN_DOCUMENTS = re.compile(rb"(?<=\n[}\]])\s*+(?=[{\[])")


def read_json(data: bytes) -> Sheet:
    rows: list[int] = []
    damaged = set()

    def records() -> Iterator[Record]:
        for line, document in _documents(data):
            if document is None:
                damaged.add(max(line, rows[-1] + 1 if rows else 1))
            for record in [{}] if document is None else records_in(document):
                # A line's number, unless pages of posts have run ahead of it.
                rows.append(max(line, rows[-1] + 1 if rows else 1))
                yield record

    table, source = _tabulate(records())
    if not table.width:
        raise YeoronError("it holds no records that can be read. Export it again.")
    return Sheet(table, pl.Series(rows, dtype=pl.Int64), frozenset(damaged), source=source)


def _documents(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each document with its line, or None for a line that is broken."""
    if b"\n" not in data[:-2]:
        data = data.replace(b"\r", b"\n")
    head = [line for _, line in islice(_lines(data), 5)]
    if len(head) > 1 and sum(map(_is_whole_line, head)) * 2 >= len(head):
        for number, line in _lines(data):
            try:
                yield number, _loads(line)
            except ValueError:
                yield number, None
        return
    data = re.sub(rb"\A(?:\s*+(?://|#|```).*+)++", b"", data).rstrip().removesuffix(b"```")
    for document in _BETWEEN_DOCUMENTS.split(data):
        try:
            yield 1, _loads(document)
        except ValueError as error:
            raise YeoronError(
                f"its JSON is damaged or cut off ({error}). Mend that place, or export it again."
            ) from error


def _lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(io.BytesIO(data), 1):
        if line.startswith(b"{") or not _NOT_DATA.match(line):
            yield number, line


def _is_whole_line(line: bytes) -> bool:
    return re.match(rb"\s*[{\[]", line) is not None and line.rstrip(b", \t\r\n")[-1:] in b"}]"


def _loads(document: bytes) -> Any:
    try:
        return jiter.from_json(document)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise limits.too_large(f"{limits.NESTING} levels of nesting") from None
    # Mend half an emoji, broken bytes and a comma after the last item.
    mended = _ESCAPE.sub(lambda match: match[1] or b"", document)
    return jiter.from_json(_LAST_COMMA.sub(b"", mended).decode(errors="replace").encode())


def _tabulate(records: Iterator[Record]) -> tuple[pl.DataFrame, Source | None]:
    """Nested fields become dotted columns: all of them, or those that a known source names."""
    batches: list[pl.DataFrame] = []
    columns: dict[str, None] = {}
    source, height = None, 0
    while batch := list(islice(records, _BATCH)):
        if not columns:
            source = recognise({name for record in batch[:100] for name in flatten(record)})
        flat = [pick(record, source.paths) if source else flatten(record) for record in batch]
        for shape in dict.fromkeys(map(tuple, flat)):
            columns.update(dict.fromkeys(shape))
        height += len(batch)
        limits.check_shape(height, len(columns))
        cells = {name: _as_text([record.get(name) for record in flat]) for name in columns}
        batches.append(pl.DataFrame(cells) if cells else pl.DataFrame(height=len(batch)))
    return pl.concat(batches, how="diagonal") if batches else pl.DataFrame(), source


def _as_text(values: list[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except TypeError:
        return pl.Series([_spell(value) for value in values], dtype=pl.String)


def _spell(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value
    return str(value) if type(value) is int else json.dumps(value, ensure_ascii=False)
