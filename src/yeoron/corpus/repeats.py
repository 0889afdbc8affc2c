"""Telling a row that was saved twice from two people who wrote the same words."""

import polars as pl

from yeoron.corpus import names
from yeoron.corpus.columns import Columns
from yeoron.corpus.dates.stamps import as_cells
from yeoron.corpus.formats.sheet import Sheet

COMPARED = "^(moment|content|id|has_real_id|id_names_post|table)$"
_CONTENT = ("text", "author", "title", "source", "url")
_ROUNDED = r"[eE]\+\d+$|^\d{13,}000$"


def fingerprints(sheet: Sheet, columns: Columns, present: list[str]) -> dict[str, pl.Expr]:
    """`content` and any `id` as numbers, so that rows can be compared without their words."""
    nothing = pl.lit(None, pl.String)
    others = []
    if "author" not in present and not sheet.source:
        # With no author, any column such as a region or an age can show a second person.
        used = columns.used - set(columns["rating"])
        others = [
            pl.lit(as_cells(column).str.strip_chars().fill_null(""))
            for column in sorted(sheet.table, key=lambda column: names.key(column.name))
            if column.name not in used and not names.VOLATILE.search(names.key(column.name))
        ]
    content = [pl.col(name) if name in present else nothing for name in _CONTENT]
    content.append(pl.concat_str(others, separator="\0") if others else nothing)
    found = {"content": _fingerprint(*content)}
    if "id" in present:
        found["id"] = pl.when(pl.col("id").is_not_null()).then(pl.col("id").hash())
    return found


def id_evidence(ids: pl.Series, walls: pl.Series, known_source: bool) -> dict[str, pl.Expr]:
    """What a table's first ids and times say of all its ids, as columns for `is_repeat`."""
    ids = ids.drop_nulls()
    # A row counter starts anew in every export, and a rounded id is shared by neighbours.
    numbers = ids.cast(pl.Int64, strict=False)
    counts_rows = numbers.null_count() == 0 and numbers.head(1).is_in([0, 1]).any()
    is_real = not (counts_rows or ids.str.contains(_ROUNDED).sum() * 2 > len(ids))
    # In an unknown table, "id" may as well name the writer or the article.
    to_the_second = (walls.head(100).dt.second() != 0).any()
    names_post = known_source or (to_the_second and ids.n_unique() > 0.8 * len(ids))
    has_real_id = pl.col("id").is_not_null() & is_real
    return {"has_real_id": has_real_id, "id_names_post": has_real_id & names_post}


def is_repeat(rows: pl.DataFrame) -> pl.Series:
    """True for each row but the first of a post. `table` numbers the tables that rows are from."""
    # Repeats share their moment, and most rows share it with no other.
    ordered = rows["moment"].sort()
    is_shared = ordered == ordered.shift()
    if is_shared.sum() * 3 > rows.height:
        return _compare(rows)
    suspects = rows["moment"].is_in(ordered.filter(is_shared).implode())
    return suspects.scatter(suspects.arg_true(), _compare(rows.filter(suspects)))


def _compare(rows: pl.DataFrame) -> pl.Series:
    content = pl.col("content")
    rows = rows.with_columns(content=_fingerprint(pl.col("moment"), content))
    if "id" not in rows.columns:
        return ~rows["content"].is_first_distinct()
    repeat = rows.select(~_fingerprint(content, pl.col("id")).is_first_distinct()).to_series()
    if rows["id_names_post"].any():  # The text may have been edited between two saves.
        post = pl.when("id_names_post").then(_fingerprint(pl.col("id"), pl.col("moment")))
        repeat |= rows.select(post.is_not_null() & ~post.is_first_distinct()).to_series()
    has_real_id = pl.col("has_real_id").fill_null(False)
    if rows["table"].n_unique() > 1:
        # Where ids cannot be compared, the nth copy in one file is the nth copy in another.
        left = rows.select(content, has_real_id, "table").with_row_index().filter(~repeat)
        doubtful = left.filter(content.is_duplicated()).filter(~has_real_id.all().over(content))
        copies = doubtful.with_columns(nth=pl.int_range(pl.len()).over(content, "table"))
        repeat.scatter(copies.filter(~pl.struct(content, "nth").is_first_distinct())["index"], True)
    return repeat


def _fingerprint(first: pl.Expr, *rest: pl.Expr) -> pl.Expr:
    """64 bits: two of ten million different posts collide in one run out of 300,000."""
    mixed = first.hash()
    for seed, column in enumerate(rest, 1):
        mixed = (mixed ^ column.hash(seed)).hash()
    return mixed
