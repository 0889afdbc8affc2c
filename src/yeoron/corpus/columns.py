"""Which of a table's columns fill which role in a post."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from yeoron.corpus import guessing, names
from yeoron.corpus.names import find_column, find_columns
from yeoron.corpus.sources import Source
from yeoron.errors import YeoronError


class MissingColumnError(YeoronError):
    """The table has no text or no dates, so it may be a page of notes rather than posts."""


@dataclass
class Columns:
    """For each role, the columns that fill it. A row takes the first in which it has a value."""

    roles: dict[str, list[str]] = field(default_factory=dict)
    title_opens_text: bool = False
    titled_rows_are_news: bool = False
    text_is_guessed: bool = False

    def __getitem__(self, role: str) -> list[str]:
        return self.roles.get(role, [])

    @property
    def used(self) -> set[str]:
        return {column for columns in self.roles.values() for column in columns}

    def describe(self, role: str) -> str:
        named = " or ".join(map(repr, self[role]))
        if role == "text" and self.title_opens_text and self["title"] not in ([], self["text"]):
            return " + ".join(filter(None, [repr(self["title"][0]), named]))
        return named


def choose_columns(
    table: pl.DataFrame,
    source: Source | None,
    text_column: str | None = None,
    date_column: str | None = None,
    *,
    dates: bool = True,
) -> Columns:
    """Whatever the table has. A role that no column fills is empty."""
    chosen = Columns()
    roles = chosen.roles
    for role, candidates in (source.fields if source else {}).items():
        roles[role] = _present(table, candidates)
    for role in ("author", "likes") if source else names.DETAILS:
        roles[role] = chosen[role] or _present(table, names.DETAILS[role])[:1]
    if text_column:
        roles["text"] = [_named(table, text_column, "--text-column")]
    elif not source:
        named = guessing.named_text(table)
        roles["text"] = named or guessing.wordiest(table, chosen.used, chosen["title"])
        chosen.text_is_guessed = not named
    if date_column:
        roles["date"] = [_named(table, date_column, "--date-column")]
    elif dates and not source:
        roles["date"] = guessing.dates(table, chosen.used)
    is_news = source.titled_rows_are_news if source else guessing.is_news(table, roles)
    chosen.titled_rows_are_news = is_news
    chosen.title_opens_text = not text_column and (source.title_opens_text if source else is_news)
    return chosen


def require(table: pl.DataFrame, columns: Columns, role: str) -> None:
    if not (columns[role] or (role == "text" and columns.title_opens_text)):
        what = "the posts' text" if role == "text" else "the dates on which the posts were written"
        raise MissingColumnError(
            f"no column seems to hold {what}. Its columns are {_listed(table)}. "
            f"Name the right one with --{role}-column."
        )


def _present(table: pl.DataFrame, candidates: Iterable[str]) -> list[str]:
    return [name for name in find_columns(table, candidates) if not table[name].dtype.is_nested()]


def _named(table: pl.DataFrame, name: str, option: str) -> str:
    if column := find_column(table, name):
        return column
    raise MissingColumnError(
        f"it has no column {name!r}. Give {option} one of its columns: {_listed(table)}."
    )


def _listed(table: pl.DataFrame) -> str:
    shown = ", ".join(repr(name[:40]) for name in table.columns[:60])
    return shown + (f" and {table.width - 60} more" if table.width > 60 else "")
