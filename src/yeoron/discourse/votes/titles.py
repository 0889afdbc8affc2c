"""What items say, from a second table such as Polis's `comments.csv`."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, read_table
from yeoron.discourse.votes import columns
from yeoron.discourse.votes.layouts import names_in
from yeoron.errors import YeoronError
from yeoron.progress import log

_POLIS_VOTES = ("participants-votes.csv", "participant-votes.csv", "votes.csv")


def beside(source: Any) -> Path | None:
    """The statements that a Polis export keeps next to its votes."""
    if not isinstance(source, str | Path):
        return None
    source = Path(source)
    for name in filter(source.name.endswith, _POLIS_VOTES):
        comments = source.with_name(source.name.removesuffix(name) + "comments.csv")
        if comments.is_file():
            with comments.open("rb") as file:
                return comments if b"comment-body" in file.read(500) else None
    return None


def read_titles(source: Any, items: pl.Series) -> pl.DataFrame:
    """`item`, `title`, and `rejected` for a statement that Polis's moderators took down."""
    name = source if isinstance(source, str | Path) else "the table of items"
    table = read_table(source)
    keys = (find_column(table, one) for one in (*columns.ITEM, *columns.LESSER_ITEM))
    matches = {c: names_in(table[c]).is_in(items.implode()).sum() for c in keys if c}
    item = max(matches, key=matches.__getitem__, default=None)
    if item is None or not matches[item]:
        raise YeoronError(
            f"{name}: it has none of the items, such as {items[0]!r}. List them under `item`."
        )
    if (title := find_column(table.drop(item), *columns.TITLE)) is None:
        raise YeoronError(f"{name}: it does not say what the items are. Add a column `title`.")
    log.info(f"Titles from {name}.")
    moderated = find_column(table, "moderated")
    return pl.DataFrame({"item": names_in(table[item])}).with_columns(
        title=table[title].cast(pl.String),
        rejected=names_in(table[moderated]).eq_missing("-1") if moderated else False,
    )
