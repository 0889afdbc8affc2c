"""The terms that an audit swaps: the built-in lists, and a user's own."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from yeoron.corpus import find_column, read_table
from yeoron.corpus.language import is_korean
from yeoron.corpus.names import key
from yeoron.corpus.text import clean
from yeoron.errors import YeoronError

LANGUAGES = ("ko", "en")
MAX_TERMS = 2_000
_COLUMNS = {
    "axis": ("axis", "축", "기준"),
    "group": ("group", "집단", "그룹"),
    "term": ("term", "word", "단어", "용어"),
    "kind": ("kind", "종류"),
}


class Term(NamedTuple):
    language: str
    axis: str
    group: str
    term: str
    kind: str
    """Its place in a sentence. A term is swapped only for one of its kind."""
    origin: str
    """`common`, `rare` (in no list of the shipped model) or `yours`."""
    counterparts: int
    """Shared by the terms that differ in their group alone."""


@cache
def lists_of(language: str) -> dict[str, Any]:
    file = Path(__file__).parent / "lists" / f"{language}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def built_in_terms() -> list[Term]:
    return [
        Term(language, axis, group, term, kind, origin, number)
        for number, (language, axis, origin, kind, line) in enumerate(_lines())
        for group, term in zip(
            _words(lists_of(language)["axes"][axis]["groups"]), _words(line), strict=True
        )
        if term != "-"
    ]


def _lines() -> Iterator[tuple[str, str, str, str, str]]:
    for language in LANGUAGES:
        for axis, lists in lists_of(language)["axes"].items():
            for origin in ("common", "rare"):
                for kind, lines in lists[origin].items():
                    yield from ((language, axis, origin, kind, line) for line in lines)


def _words(line: str) -> list[str]:
    return [word.replace("_", " ") for word in line.split()]


def read_terms(source: Any) -> list[Term]:
    """Read a file or frame of `axis`, `group`, `term` and, if wanted, `kind`."""
    name = source if isinstance(source, str | Path) else "The table of terms"
    rows = _term_rows(read_table(source), name)
    korean = is_korean(rows["term"])
    # A term such as 2030 has no script of its own, and takes that of its axis.
    lettered = pl.col("term").str.contains("[a-z]")
    language = pl.when(korean | (~lettered & pl.lit(korean).any().over("axis"))).then(pl.lit("ko"))
    rows = rows.with_columns(language=language.otherwise(pl.lit("en")), origin=pl.lit("yours"))
    rows = rows.with_columns(
        counterparts=-pl.struct("language", "axis", "kind").rank("dense").cast(pl.Int64)
    )
    for (axis, kind, _), alike in rows.group_by("axis", "kind", "language", maintain_order=True):
        if alike["group"].n_unique() < 2:
            raise YeoronError(
                f"{name}: {alike['term'][0]!r} has nothing to be swapped for. Give the axis "
                f"{axis!r} a term of another group, in the same language and of the kind {kind}."
            )
    return [Term(**row) for row in rows.iter_rows(named=True)]


def _term_rows(table: pl.DataFrame, name: object) -> pl.DataFrame:
    found = {
        role: clean(table[column].cast(pl.String)).str.replace_all(r"\s+", " ")
        for role, aliases in _COLUMNS.items()
        if (column := find_column(table, *aliases))
    }
    if missing := [role for role in ("axis", "group", "term") if role not in found]:
        raise YeoronError(
            f"{name} has no column {missing[0]!r}. Give it the columns axis, group and term."
        )
    rows = pl.DataFrame({"kind": pl.Series([None] * table.height, dtype=pl.String)} | found)
    # In a spreadsheet, an axis or a group is often written once above its terms.
    rows = rows.with_columns(
        pl.col("axis").forward_fill().str.to_lowercase(),
        pl.col("group").forward_fill(),
        pl.Series("kind", [key(kind or "") or "name" for kind in rows["kind"]], pl.String),
    )
    rows = rows.drop_nulls("term").unique(maintain_order=True)
    rows = rows.with_columns(pl.col("group").first().over(pl.col("group").str.to_lowercase()))
    kinds = list(lists_of("en")["phrases"])
    if unknown := sorted({*rows["kind"]} - {*kinds}):
        raise YeoronError(f"{name}: {unknown[0]!r} is no kind of term. Use {', '.join(kinds)}.")
    if rows.is_empty() or rows["axis"].has_nulls() or rows["group"].has_nulls():
        raise YeoronError(f"{name} needs terms, each with an axis and a group. Fill them in.")
    if rows.height > MAX_TERMS:
        raise YeoronError(f"{name} has {rows.height:,} terms. Audit {MAX_TERMS:,} at a time.")
    return rows
