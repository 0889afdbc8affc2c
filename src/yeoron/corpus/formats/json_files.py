"""JSON and JSON Lines: from bytes to documents, and from their records to a table."""

import io
import json
import re
from collections.abc import Iterator
from decimal import Decimal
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
# Not a float of more than 15 digits, which would be an id that Polars rounds.
_PLAIN_VALUE = r'"(?:[^"\\]|\\.)*"|true|false|null|-?\d+|-?\d{1,15}[.eE][-+eE\d]+'
_NOT_DATA = re.compile(rb"\s*(?://|#|```|[\[\]],?\s*$|$)")
_ESCAPE = re.compile(
    rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w|[\0-\x08\x0b\x0c\x0e-\x1f]", re.IGNORECASE
)
_LAST_COMMA = re.compile(rb",(?=\s*+(?:[\]}]\s*+)?\Z)")
_BETWEEN_DOCUMENTS = re.compile(rb"(?<=\n[}\]])\s*+(?=[{\[])")


def read_json(data: bytes) -> list[Sheet]:
    limits.check_stretches(data, b'"')
    if (table := _read_flat_lines(data)) is not None:
        return [Sheet(table, pl.int_range(1, table.height + 1, eager=True))]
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

    table, source = _tabulate(records(), len(data))
    if damaged and not table.width:
        raise YeoronError("none of its lines is whole JSON. Export it again.")
    sheet = Sheet(table, pl.Series(rows, dtype=pl.Int64), frozenset(damaged), source=source)
    return [sheet] if table.width else []


def _read_flat_lines(data: bytes) -> pl.DataFrame | None:
    """Polars is eight times as fast, where every line has only plain values under known keys."""
    try:
        head = [jiter.from_json(line) for line in islice(io.BytesIO(data), 100)]
        keys = dict.fromkeys(name for record in head for name in record)
        spelled = {json.dumps(name, ensure_ascii=plain) for name in keys for plain in (True, False)}
        pair = rf"""(?:{"|".join(map(pl.escape_regex, spelled))}): ?(?:{_PLAIN_VALUE})"""
        is_flat = pl.first().str.contains(rf"^\{{{pair}(?:, ?{pair})*\}}\r?$").all()
        if 0 < len(keys) < 100 and pl.scan_lines(data).select(is_flat).collect().item():
            return pl.read_ndjson(data, schema=dict.fromkeys(keys, pl.String))
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        pass
    return None


def _documents(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each document with its line, or None for a line that is broken."""
    if b"\n" not in data[:-2]:
        data = data.replace(b"\r", b"\n")
    if has_a_document_a_line(data):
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


def has_a_document_a_line(data: bytes) -> bool:
    head = [line for _, line in islice(_lines(data), 5)]
    return len(head) > 1 and sum(map(_is_whole_line, head)) * 2 >= len(head)


def _lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(io.BytesIO(data), 1):
        if line.startswith(b"{") or not _NOT_DATA.match(line):
            yield number, line


def _is_whole_line(line: bytes) -> bool:
    return re.match(rb"\s*[{\[]", line) is not None and line.rstrip(b", \t\r\n")[-1:] in b"}]"


def _loads(document: bytes) -> Any:
    try:
        return jiter.from_json(document, float_mode="decimal")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise limits.too_large(f"{limits.NESTING} levels of nesting") from None
    # Mend half an emoji, broken bytes and a comma after the last item.
    mended = _ESCAPE.sub(lambda match: match[1] or b"", document)
    mended = _LAST_COMMA.sub(b"", mended).decode(errors="replace").encode()
    return jiter.from_json(mended, float_mode="decimal")


def _tabulate(records: Iterator[Record], size: int) -> tuple[pl.DataFrame, Source | None]:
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
        limits.check_shape(height, len(columns), size)
        cells = {name: _as_text([record.get(name) for record in flat]) for name in columns}
        batches.append(pl.DataFrame(cells) if cells else pl.DataFrame(height=len(batch)))
    return pl.concat(batches, how="diagonal") if batches else pl.DataFrame(), source


def _as_text(values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {bool}:
        return pl.Series(values).cast(pl.String)
    return pl.Series(values if kinds <= {str} else list(map(_spell, values)), dtype=pl.String)


def _spell(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value
    if type(value) in (int, Decimal) or value == []:
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=float)
