"""One table of a file, whatever the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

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
