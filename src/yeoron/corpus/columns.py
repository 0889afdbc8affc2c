"""Choosing a table's text, date and other columns, by their names and their content."""

from dataclasses import dataclass, field

import polars as pl

from yeoron.corpus import names
from yeoron.corpus.dates.stamps import as_cells, share_of_dates
from yeoron.corpus.names import find_column, key
from yeoron.corpus.sources import Source
from yeoron.errors import YeoronError

_SAMPLE = 200
# Links, counts, flags, stamps and lists.
_NOT_WORDS = (
    r"(?i)^\s*(?:https?://\S+|[\[(-]?\d[\d.,]*\s*[개건k]?[\])]?|true|false|"
    r"[\d\W]*\dT\d[\d\W]*Z?|\[(?:[{\"'].*)?\])\s*$"
)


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
    sample = table.gather_every(table.height // _SAMPLE + 1)
    chosen = Columns()
    fields = source.fields if source else names.DETAILS
    for role, candidates in fields.items():
        found = [column for name in candidates if (column := find_column(table, name))]
        found = [column for column in dict.fromkeys(found) if not table.schema[column].is_nested()]
        chosen.roles[role] = found if source else found[:1]
    if text_column:
        chosen.roles["text"] = [_named(table, text_column, "--text-column")]
    elif source:
        chosen.title_opens_text = source.title_opens_text
    else:
        _choose_text(table, sample, chosen)
    chosen.titled_rows_are_news = (
        source.titled_rows_are_news if source else _is_news(sample, chosen)
    )
    if not (source or text_column):
        chosen.title_opens_text = chosen.titled_rows_are_news
    if date_column:
        chosen.roles["date"] = [_named(table, date_column, "--date-column")]
    elif dates and not source:
        chosen.roles["date"] = _with_alternates(table, _date_columns(table, sample, chosen))
    return chosen


def require(table: pl.DataFrame, columns: Columns, role: str) -> None:
    if not (columns[role] or (role == "text" and columns.title_opens_text)):
        what = "the posts' text" if role == "text" else "the dates on which the posts were written"
        raise MissingColumnError(
            f"no column seems to hold {what}. Its columns are {_listed(table)}. "
            f"Name the right one with --{role}-column."
        )


def _named(table: pl.DataFrame, name: str, option: str) -> str:
    if column := find_column(table, name):
        return column
    raise MissingColumnError(
        f"it has no column {name!r}. Give {option} one of its columns: {_listed(table)}."
    )


def _listed(table: pl.DataFrame) -> str:
    shown = ", ".join(repr(name[:40]) for name in table.columns[:60])
    return shown + (f" and {table.width - 60} more" if table.width > 60 else "")


def _filled(table: pl.DataFrame, sample: pl.DataFrame, name: str) -> pl.Series:
    """A sample of a column's values, even where it has few."""
    column = sample[name] if sample[name].count() > 20 else table[name].drop_nulls().head(_SAMPLE)
    cells = as_cells(column).drop_nulls().str.head(1000)
    return cells.filter(cells.str.contains(r"\S"))


def _share(flags: pl.Series) -> float:
    return float(flags.sum()) / max(len(flags), 1)


def _variety(cells: pl.Series) -> float:
    return cells.n_unique() / max(len(cells), 1)


def _prose(cells: pl.Series) -> float:
    """How much like people's own sentences the cells are: 0 for names, codes and categories."""
    sentences = cells.str.contains(r"\p{L}\S*\s+\S*\p{L}|\p{Hangul}{5}") & ~cells.str.contains(
        _NOT_WORDS
    )
    length = float(cells.str.len_bytes().clip(0, 400).sum()) / max(len(cells), 1)
    if (
        _share(sentences) < 0.4
        or length < 15
        or share_of_dates(cells.head(20), numbers=False) > 0.5
    ):
        return 0
    return _share(sentences) * _variety(cells) * length


def _choose_text(table: pl.DataFrame, sample: pl.DataFrame, chosen: Columns) -> None:
    for tier in (names.TEXT, names.LESSER_TEXT):
        found = dict.fromkeys(column for name in tier if (column := find_column(table, name)))
        cells = {column: _filled(table, sample, column) for column in found}
        # "comments" is as often a count as a text.
        worded = {
            column: _variety(values)
            for column, values in cells.items()
            if _share(~values.str.contains(_NOT_WORDS)) > 0.3
        }
        # An article's body repeats beside each of its comments.
        varied = [column for column in worded if worded[column] * 2 > max(worded.values())]
        unmistakable = [c for c in cells if key(c) in ("text", "댓글내용") or cells[c].is_empty()]
        if varied or (unmistakable and tier is names.TEXT):
            chosen.roles["text"] = _with_alternates(table, varied or unmistakable[:1])
            return
    taken = {column for columns in chosen.roles.values() for column in columns}
    scores = {
        column: _prose(_filled(table, sample, column))
        * (4 if names.TEXT_HINT.search(key(column)) else 1)
        for column in table.columns
        if column not in taken and (len(column) > 20 or not names.NOT_TEXT.search(key(column)))
    }
    best = max(scores, key=scores.__getitem__, default=None)
    title = _prose(_filled(table, sample, chosen["title"][0])) if chosen["title"] else 0
    if best and scores[best] > title / 2:
        chosen.roles["text"], chosen.text_is_guessed = [best], True
    elif chosen["title"] and _variety(_filled(table, sample, chosen["title"][0])) > 0.5:
        chosen.roles["text"] = chosen["title"]
    elif table.width == 1 and table.dtypes[0] == pl.String:
        chosen.roles["text"] = table.columns


def _date_columns(table: pl.DataFrame, sample: pl.DataFrame, chosen: Columns) -> list[str]:
    """The columns that could date the posts, best first."""
    taken = {column for columns in chosen.roles.values() for column in columns}
    ranks = {}
    for column in table.columns:
        name, last_step = key(column), key(column.rpartition(".")[2])
        if column in taken or names.NOT_DATE.search(name):
            continue
        hinted = bool(names.DATE_HINT.search(name)) or name in names.DATE
        cells = _filled(table, sample, column)
        share = share_of_dates(cells.head(50), numbers=hinted)
        place = names.DATE.index(last_step) if last_step in names.DATE else len(names.DATE)
        if (
            share > 0.6
            or (hinted and share > 0)
            or (name in names.DATE and name not in names.CLOCK)
        ):
            lesser = bool(names.LESSER_DATE.search(name))
            of_comment = name.startswith(("댓글", "comment"))
            ranks[column] = (
                lesser,
                share == 0,
                not of_comment,
                place,
                not hinted,
                -cells.n_unique(),
            )
    return sorted(ranks, key=ranks.__getitem__)


def _with_alternates(table: pl.DataFrame, ranked: list[str]) -> list[str]:
    """The best column, and any that is filled only where it is not, as in merged files."""
    chosen = ranked[:1]
    for column in ranked[1:]:
        filled = table[column].is_not_null()
        if filled.any() and not any(
            (filled & table[other].is_not_null()).any() for other in chosen
        ):
            chosen.append(column)
    return chosen


def _is_news(sample: pl.DataFrame, chosen: Columns) -> bool:
    """Whether each row is an article, rather than a comment beside an article's headline."""
    if not (chosen["title"] and chosen["text"]):
        return False
    text, title = chosen["text"][0], chosen["title"][0]
    if key(text) in names.ARTICLE:
        return True
    from_press = key(title) in names.HEADLINE or find_column(
        sample, *names.PRESS, "originallink", "기자"
    )
    of_readers = chosen["likes"] or any(
        key(column).startswith(("댓글", "comment")) for column in chosen["text"] + chosen["author"]
    )
    is_body = text == title or key(text) in (
        "본문",
        "내용",
        "body",
        "content",
        "text",
        *names.LESSER_TEXT,
    )
    return bool(from_press) and not of_readers and is_body and _variety(sample[title]) > 0.7
