"""Tables too large for memory, kept in parts."""

import io
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator
from typing import IO

import polars as pl
import polars.selectors as cs

from yeoron.errors import YeoronError

PART_BYTES = 64 * 2**20
MEMORY_BYTES = 256 * 2**20


def size_of(table: pl.DataFrame) -> int:
    """Polars leaves the 16 bytes that point to each text out of its estimate."""
    texts = len(cs.expand_selector(table, cs.string()))
    return int(table.estimated_size()) + 16 * texts * table.height


class Spool:
    """A table that can be gone through many times, a part at a time, with the same columns in each.

    Once it is large it moves to a temporary file without a name, which no kill can leave behind.
    """

    def __init__(self, tables: Iterable[pl.DataFrame] = ()) -> None:
        self.height = 0
        self.empty = pl.DataFrame()
        """All the columns, without rows."""
        self._parts: list[pl.DataFrame | tuple[int, int]] = []
        self._waiting: list[pl.DataFrame] = []
        self._waiting_bytes = self._bytes = 0
        self._file: IO[bytes] | None = None
        for table in tables:
            self.add(table)

    def add(self, table: pl.DataFrame) -> None:
        if table.schema != self.empty.schema:
            self.empty = pl.concat([self.empty, table.clear()], how="diagonal_relaxed")
        self.height += table.height
        size = size_of(table)
        self._waiting.append(table)
        self._waiting_bytes += size
        self._bytes += size
        if self._waiting_bytes * 2 >= PART_BYTES:
            self._settle()

    @property
    def is_in_memory(self) -> bool:
        return self._bytes <= MEMORY_BYTES

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return self.parts()

    def parts(self, columns: Collection[str] | None = None) -> Iterator[pl.DataFrame]:
        self._settle()
        empty = self.empty if columns is None else self.empty[list(columns)]
        for part in self._parts:
            if isinstance(part, tuple):
                assert self._file
                self._file.seek(part[0])
                scan = pl.scan_ipc(self._file.read(part[1]))
                part = scan.select(cs.by_name(empty.columns, require_all=False)).collect()
            absent = (name for name in empty.columns if name not in part.columns)
            part = part.hstack([empty[name].clear(part.height) for name in absent])
            yield part[empty.columns].cast(empty.schema)

    def _settle(self) -> None:
        if not self._waiting:
            return
        table = pl.concat(self._waiting, how="diagonal_relaxed")
        rows = table.height // (self._waiting_bytes // PART_BYTES + 1) + 1
        self._parts += list(table.iter_slices(rows)) or [table]
        self._waiting, self._waiting_bytes = [], 0
        if not self.is_in_memory:
            self._parts = [p if isinstance(p, tuple) else self._spill(p) for p in self._parts]

    def _spill(self, part: pl.DataFrame) -> tuple[int, int]:
        packed = io.BytesIO()
        part.write_ipc(packed, compression="lz4")
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spool)
                weakref.finalize(self, self._file.close)
            place = self._file.seek(0, io.SEEK_END), self._file.write(packed.getbuffer())
            self._file.flush()
        except OSError as error:
            raise YeoronError(
                f"Cannot keep the posts in the temporary folder: {error.strerror}. "
                "Free some space there, or set TMPDIR to a folder on a larger disk."
            ) from error
        return place


def rows_at(parts: Iterable[pl.DataFrame], numbers: pl.Series) -> pl.DataFrame:
    """The rows with these numbers, which must ascend."""
    found, start = [], 0
    for part in parts:
        here = numbers.filter(numbers.is_between(start, start + part.height, "left")) - start
        found.append(part if len(here) == part.height else detached(part[here]))
        start += part.height
    return pl.concat(found)


def detached(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy of the texts, since a few rows of a table would keep all its texts in memory."""
    return rows.with_columns(cs.string() + "")
