"""Cutting a file that is too large for memory into pieces that can each be read alone.

Each later piece of a text file is read behind the file's opening rows, so the header, separator and
encoding are understood just as in the first. Those rows are then dropped again.
"""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

import polars as pl

from yeoron import spool
from yeoron.corpus import limits
from yeoron.corpus.formats.panics import failing_with

WHOLE_BYTES = 192 * limits.MB
"""Up to this size, a file is read whole."""
OPENING_BYTES = 250_000

_OPENS_CELL, _ENDS_CELL = rb'(?<![^,;\t|\n])"', rb'"(?![^,;\t|\r\n])'
_INSIDE = rb'(?:[^"]++|"")*+'
# As in `split_rows`, a quotation mark is the writer's own unless it wraps the whole cell.
_WHOLE_ROWS = re.compile(
    rb'(?:(?:[^"\n]++|%b(?:%b%b|(?:[^"\\]++|\\.)*+%b)|(?!%b%b\Z)")*+\n)*+'
    % (_OPENS_CELL, _INSIDE, _ENDS_CELL, _ENDS_CELL, _OPENS_CELL, _INSIDE),
    re.DOTALL,
)


def end_of_rows(data: bytes, quoted: bool) -> int:
    """Where the last whole row that is not empty ends. With `quoted`, cells may hold line ends."""
    end = data.rfind(b"\n") + 1
    if quoted and b'"' in data:
        end = 0
        while match := _WHOLE_ROWS.match(data, end):
            end = match.end()
            if len(data) - end <= limits.CELL_BYTES or (stray := data.find(b"\n", end)) < 0:
                break
            end = stray + 1  # No cell is that long, so this mark opened none.
    tail = data[max(0, end - limits.MB) : end]
    filled = end - len(tail) + len(tail.rstrip(b"\r\n\t ,;|"))
    return data.find(b"\n", filled, end) + 1


def blocks_of(head: bytes, read: Callable[[int], bytes], quoted: bool) -> Iterator[bytes]:
    """Whole rows, from the `head` that was read already and all that follows it."""
    rest = head
    while more := read(spool.PART_BYTES * 3 // 4):
        rest += more
        end = end_of_rows(rest, quoted)
        if end:
            block, rest = rest[:end], rest[end:]
            yield block
        elif len(rest) > WHOLE_BYTES:
            limits.check_cell(len(rest))
    if rest:
        yield rest


def parquet_tables(source: BinaryIO | bytes) -> Iterator[pl.DataFrame]:
    """One table, or several slices of a large one. Nested fields become dotted columns."""
    damaged = "this Parquet file is damaged or cut off. Export it again."
    with failing_with(damaged):
        scan = pl.scan_parquet(source)
        height = scan.select(pl.len()).collect().item()
        limits.check_shape(height, len(scan.collect_schema()))
        while structs := [n for n, dtype in scan.collect_schema().items() if dtype == pl.Struct]:
            scan = scan.unnest(structs, separator=".")
        table = scan.head(1_000).collect()
    if height == table.height:
        yield table
        return
    row_bytes = spool.size_of(table) // table.height + 1
    rows = (
        height if height * row_bytes <= WHOLE_BYTES else spool.PART_BYTES * 3 // 4 // row_bytes + 1
    )
    for start in range(0, height, rows):
        with failing_with(damaged):
            table = scan.slice(start, rows).collect()
        yield table
