"""One table of a file, whatever the format."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl

from yeoron.corpus.sources import Source
from yeoron.errors import YeoronError


@dataclass
class Sheet:
    table: pl.DataFrame
    rows: pl.Series
    """Where each row is in the file, as a spreadsheet or an editor would number it."""
    damaged: frozenset[int] = frozenset()
    """The numbers of rows that could not be taken apart. Their cells are null."""
    file: str = ""
    name: str | None = None
    """The tab's name, in a workbook that has several."""
    separator: str | None = None
    doubtful_marks: str = ""
    """Marks that, in this kind of file, may separate either decimals or thousands."""
    source: Source | None = None
    typed: bool = False
    """Whether the cells were stored with their types, rather than as someone's spelling."""

    def __post_init__(self) -> None:
        # Polars would take these names for patterns.
        patterns = [name for name in self.table.columns if re.fullmatch(r"\*|\^.*\$", name)]
        if patterns:
            self.table = self.table.rename({name: f"({name})" for name in patterns})

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Sheet":
        return cls(table, pl.int_range(1, table.height + 1, eager=True), typed=True)

    def after(self, row: int) -> "Sheet":
        """The rows after this one, numbered from there."""
        later = self.rows > row
        damaged = frozenset(number - row for number in self.damaged if number > row)
        table, rows = self.table.filter(later), self.rows.filter(later) - row
        return replace(self, table=table, rows=rows, damaged=damaged)

    def having(self, columns: Iterable[str]) -> "Sheet":
        """With an empty column for each of these that it lacks."""
        absent = sorted(set(columns) - set(self.table.columns))
        empty = [pl.Series(name, dtype=pl.String).clear(self.table.height) for name in absent]
        return replace(self, table=self.table.hstack(empty))

    def followed_by(self, more: "Sheet") -> "Sheet":
        last = self.rows[-1] if len(self.rows) else 0
        return replace(
            self,
            table=pl.concat([self.table, more.table], how="diagonal_relaxed"),
            rows=pl.concat([self.rows, more.rows + last]),
            damaged=self.damaged | {number + last for number in more.damaged},
        )

    @property
    def label(self) -> str:
        return f"{self.file}, sheet {self.name}" if self.name else self.file


@contextmanager
def about(label: str) -> Iterator[None]:
    """Put a file's name before the message of any error raised inside."""
    try:
        yield
    except YeoronError as error:
        raise type(error)(f"{label}: {error}") from error.__cause__
