"""From a table of petitions to their fields."""

import os
import re
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypedDict, Unpack

import polars as pl

from yeoron.corpus import find_column, parse_days, parse_numbers, read_table
from yeoron.corpus.dates.stamps import as_cells
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.names import key
from yeoron.corpus.numbers import parse_counts
from yeoron.corpus.text import clean, is_deleted
from yeoron.errors import YeoronError
from yeoron.petitions import names
from yeoron.progress import log

LONGEST = 3_000
"""Characters of a text that are read."""
LONGEST_TITLE = 200
_OPENING = 60
"""Characters of the text that stand in for a missing title."""
# Before the Blue House listed a petition, its moderators masked names and added a notice.
_NOTICE, _MASK = r"\[본 게시물의 일부[^\]]{0,80}\]", r"\*+"
# Word processors swap these marks, which should change no estimate.
_TYPED = {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."}


class Reading(TypedDict, total=False):
    """Where a table keeps its fields, if their names do not tell, and how it writes dates."""

    title_column: str | None
    text_column: str | None
    date_column: str | None
    signatures_column: str | None
    date_format: str | None


@dataclass(frozen=True)
class PetitionTable:
    name: str
    """What messages call it."""
    table: pl.DataFrame
    columns: dict[str, str | None]
    date_format: str | None = None

    def texts(self) -> pl.DataFrame:
        """Every row's `title` and `text`. The title is null only where there are no words."""
        parts = pl.DataFrame([self.words(role) for role in ("purpose", "text", "details")])
        text = parts.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
        text = _plain(text, LONGEST)
        title = _plain(self.words("title"), LONGEST_TITLE).fill_null(text.str.head(_OPENING))
        return pl.DataFrame({"title": title, "text": text})

    def petitions(self) -> pl.DataFrame:
        """For every row, only what is known on the opening day, and a `key` that copies share."""
        rows = self.texts().select(pl.all().str.replace_many(_TYPED), self.days("date"))
        rows = rows.with_columns(
            title_masks=self.cells("title").str.count_matches(_MASK).fill_null(0),
            text_masks=self.cells("text").str.count_matches(_MASK).fill_null(0),
            notices=self.cells("text").str.count_matches(_NOTICE).fill_null(0),
        )
        whole = rows.select(pl.concat_str(pl.all(), separator="\n", ignore_nulls=True)).to_series()
        keys = [int.from_bytes(blake2b(row.encode(), digest_size=7).digest()) for row in whole]
        return rows.with_columns(
            self._categories(), self._serials(), key=pl.Series(keys, dtype=pl.Int64)
        )

    def cells(self, role: str) -> pl.Series:
        if (column := self.columns.get(role)) is None:
            return pl.repeat(None, self.table.height, dtype=pl.String, eager=True).alias(role)
        return as_cells(self.table[column]).alias(role)

    def words(self, role: str) -> pl.Series:
        if self.columns.get(role) is None:
            return self.cells(role)
        word = pl.col("text")
        cleaned = clean(self.cells(role)).to_frame("text")
        return cleaned.select(pl.when(~is_deleted(word)).then(word).alias(role)).to_series()

    def days(self, role: str) -> pl.Series:
        """The opening or the closing days. A period, as in 2024-06-20 ~ 2024-07-20, holds both."""
        cells = self.cells(role)
        column = self.columns[role]
        if role == "closes" and column is None:
            cells = self.cells("date").str.extract(r"[~∼～](.+)")
        elif column is not None and self.table[column].dtype.is_temporal():
            cells = self.table[column]
        else:
            cells = cells.str.replace(r"[~∼～].*", "").str.strip_chars(" []")
        with about(self.name):
            days = parse_days(cells.alias(column or role), self.date_format)
        written = self.cells(role).str.contains(r"\d")
        if role == "date" and len(unread := (days.is_null() & written).arg_true()):
            log.warning(
                f"{self.name}: {len(unread):,} dates cannot be read, such as "
                f"{self.cells(role)[unread[0]][:40]!r}. Those petitions count as undated; "
                "--date-format says how dates are written."
            )
        return days.alias(role)

    def signatures(self) -> pl.Series:
        cells = self.cells("signatures").alias(self.columns["signatures"] or "signatures")
        counts = parse_counts(cells.str.strip_chars())
        with about(self.name):
            rest = parse_numbers(cells.set(counts.is_not_null(), None))
            counts = counts.fill_null(rest.round().cast(pl.Int64, strict=False))
            if len(negative := (counts < 0).arg_true()):
                raise YeoronError(
                    f"column {cells.name!r} has {counts[negative[0]]:,} signatures in data row "
                    f"{negative[0] + 1}. Correct it, or leave the cell empty."
                )
        return counts.alias("signatures")

    def statuses(self) -> pl.Series:
        return self.cells("status").str.to_lowercase().str.replace_all(r"[^\pL]", "")

    def platform(self) -> str | None:
        signs = [*map(key, self.table.columns), *self.cells("url").drop_nulls().head(5)]
        joined = " ".join([*signs, *self.statuses().drop_nulls().unique()])
        return next(
            (name for name, sign in names.PLATFORMS.items() if re.search(sign, joined)), None
        )

    def require(self, *roles: str) -> None:
        """Refuse a table that has a column for none of these."""
        if not any(self.columns[role] for role in roles):
            found = ", ".join(repr(column) for column in self.table.columns[:12])
            raise YeoronError(
                f"{self.name}: no column of {' or '.join(roles)} among {found}. "
                f"Name it with --{roles[-1]}-column."
            )

    def _serials(self) -> pl.Series:
        """The platform's number for each. One in its link is surer than a column's."""
        linked = self.cells("url").str.extract(r"/petitions/(\d+)").cast(pl.Int64, strict=False)
        numbers = linked if linked.count() else parse_counts(self.cells("id").str.strip_chars(" #"))
        return numbers.cast(pl.Float64).alias("serial")

    def _categories(self) -> pl.Series:
        cells = self.cells("category")
        named = cells.str.extract(r'"name": ?"([^"]+)"')  # The UK lists departments as JSON.
        return (
            clean(named.fill_null(cells.str.replace(r"^\[\]$", "")))
            .str.to_lowercase()
            .alias("category")
        )


def open_petitions(source: Any, **reading: Unpack[Reading]) -> PetitionTable:
    """Read a file or a frame, and find its columns."""
    if unknown := sorted(set(reading) - set(Reading.__annotations__)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    table = read_table(source)
    name = str(Path(source)) if isinstance(source, str | os.PathLike) else "the table"
    columns: dict[str, str | None] = {}
    for role, known in names.COLUMNS.items():
        if asked := reading.get(f"{role}_column"):
            columns[role] = find_column(table, str(asked))
            if columns[role] is None:
                found = ", ".join(repr(column) for column in table.columns[:12])
                raise YeoronError(f"{name}: no column {asked!r} among {found}. Name one of these.")
        else:
            spellings = (prefix + word for word in known for prefix in ("", "attributes."))
            columns[role] = find_column(table, *spellings)
    petitions = PetitionTable(name, table, columns, reading.get("date_format"))
    petitions.require("title", "text")
    return petitions


def in_order(petitions: pl.DataFrame) -> pl.DataFrame:
    """Each readable petition once, by day, in an order that does not depend on the file's."""
    readable = petitions.filter(pl.col("title").is_not_null())
    return readable.sort("date", "key", "category", "serial").unique(
        "key", keep="last", maintain_order=True
    )


def titles_only(petitions: pl.DataFrame) -> pl.DataFrame:
    return petitions.with_columns(text=pl.lit(None, pl.String), text_masks=0, notices=0)


def whole_texts(petitions: pl.DataFrame) -> pl.Series:
    """Title and text as one. The title stands twice, since it says most about the subject."""
    whole = pl.concat_str("title", "title", "text", separator=" ", ignore_nulls=True)
    return petitions.select(whole).to_series()


def _plain(texts: pl.Series, longest: int) -> pl.Series:
    spaced = texts.str.head(2 * longest).str.replace_all(f"{_NOTICE}|{_MASK}", " ")
    plain = spaced.str.replace_all(r"\s{2,}|[\s--\x20]", " ").str.strip_chars().str.head(longest)
    return plain.set(~plain.str.contains(r"[\pL\pN]").fill_null(False), None)
