"""Finding the text and the dates in an unknown table, by column names and by content."""

from collections.abc import Collection

import polars as pl

from yeoron.corpus import names
from yeoron.corpus.dates.stamps import as_cells
from yeoron.corpus.dates.written import share_of_dates
from yeoron.corpus.names import find_columns, key

_SAMPLE = 200
# Links, counts, flags, stamps and lists.
_NOT_WORDS = (
    r"(?i)^\s*(?:https?://\S+|[\[(-]?[0-9][0-9.,]*\s*[개건k]?[\])]?|true|false|"
    r"[0-9-]+T[0-9:.+-]+Z?|\[(?:[{\"'].*)?\])\s*$"
)
_SENTENCE = r"[A-Za-z가-힣]\S*\s+\S*[A-Za-z가-힣]|[^\x00-\x7f]{5}"
_ABOUT_COMMENT = ("댓글", "comment")


def named_text(table: pl.DataFrame) -> list[str]:
    """The column whose name says that it holds the posts, where its content agrees."""
    for tier in (names.TEXT, names.LESSER_TEXT):
        samples = {column: _sample(table[column]) for column in find_columns(table, tier)}
        # "comments" is as often a count as a text.
        variety = {
            column: _variety(cells)
            for column, cells in samples.items()
            if _share(~cells.str.contains(_NOT_WORDS)) > 0.3
        }
        # An article's body repeats beside each of its comments.
        if varied := [c for c in variety if variety[c] * 2 > max(variety.values())]:
            return _with_alternates(table, varied)
        # Another column must not stand in for a text that is empty.
        for column, cells in samples.items() if tier is names.TEXT else ():
            if key(column) == "text" or (cells.is_empty() and not table[column].dtype.is_nested()):
                return [column]
    return []


def wordiest(table: pl.DataFrame, taken: Collection[str], title: list[str]) -> list[str]:
    """The column that reads most like posts, or else a title that could be one."""
    scores = {}
    for column in table.columns:
        is_question = len(column) > 20  # A survey's may hold any word.
        if column not in taken and (is_question or not names.NOT_TEXT.search(key(column))):
            hinted = names.TEXT_HINT.search(key(column))
            scores[column] = _prose(_sample(table[column])) * (4 if hinted else 1)
    titles = _sample(table[title[0]]) if title else pl.Series(dtype=pl.String)
    if max(scores.values(), default=0) > _prose(titles) / 2:
        return [max(scores, key=scores.__getitem__)]
    if _variety(titles) > 0.5:
        return title
    return table.columns if table.dtypes == [pl.String] else []


def dates(table: pl.DataFrame, taken: Collection[str]) -> list[str]:
    ranks = {}
    for column in table.columns:
        name, last_step = key(column), key(column.rpartition(".")[2])
        if column in taken or names.NOT_DATE.search(name):
            continue
        is_named = name in names.DATE
        hinted = is_named or bool(names.DATE_HINT.search(name))
        cells = _sample(table[column])
        share = share_of_dates(cells.head(50), numbers=hinted)
        if share > (0 if is_named else 0.3 if hinted else 0.6) or (
            is_named and name not in names.CLOCK
        ):
            ranks[column] = (
                bool(names.LESSER_DATE.search(name)),
                share == 0,
                not name.startswith(_ABOUT_COMMENT),
                (*names.DATE, last_step).index(last_step),
                not hinted,
                -cells.n_unique(),
            )
    return _with_alternates(table, sorted(ranks, key=ranks.__getitem__))


def is_news(table: pl.DataFrame, roles: dict[str, list[str]]) -> bool:
    """Whether each row is an article, rather than a comment beside an article's headline."""
    if not (roles["title"] and roles["text"]):
        return False
    text, title = roles["text"][0], roles["title"][0]
    if key(text) in names.ARTICLE:
        return True
    from_press = key(title) in names.HEADLINE or find_columns(table, names.SIGNS_OF_PRESS)
    by_readers = roles["likes"] or any(key(c).startswith(_ABOUT_COMMENT) for c in roles["author"])
    is_body = text == title or key(text) in names.BODY
    # Neighbouring comments share their headline.
    return (
        bool(from_press and is_body and not by_readers)
        and _variety(table[title].head(_SAMPLE)) > 0.7
    )


def _with_alternates(table: pl.DataFrame, ranked: list[str]) -> list[str]:
    """The best column, and any that is filled only where it is not, as in merged files."""
    chosen = ranked[:1]
    for column in ranked[1:]:
        filled = table[column].is_not_null()
        overlaps = any((filled & table[other].is_not_null()).any() for other in chosen)
        if filled.any() and not overlaps:
            chosen.append(column)
    return chosen


def _sample(column: pl.Series) -> pl.Series:
    """Filled cells from all along a column, even where it has few."""
    values = column.drop_nulls() if column.null_count() * 2 > len(column) else column
    cells = as_cells(values.gather_every(len(values) // _SAMPLE + 1)).to_list()
    return pl.Series(
        [cell[:1000] for cell in cells if cell and not cell.isspace()], dtype=pl.String
    )


def _share(flags: pl.Series) -> float:
    return float(flags.sum()) / max(len(flags), 1)


def _variety(cells: pl.Series) -> float:
    return cells.n_unique() / max(len(cells), 1)


def _prose(cells: pl.Series) -> float:
    """How much like people's own sentences the cells are: 0 for names, codes and categories."""
    sentences = _share(cells.str.contains(_SENTENCE) & ~cells.str.contains(_NOT_WORDS))
    length = float(cells.str.len_bytes().clip(0, 400).sum()) / max(len(cells), 1)
    if sentences < 0.4 or length < 15 or share_of_dates(cells.head(20), numbers=False) > 0.5:
        return 0
    return sentences * _variety(cells) * length
