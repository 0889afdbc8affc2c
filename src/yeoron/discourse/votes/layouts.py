"""A wide or long table to rows of `person`, `item` and `value`."""

from dataclasses import dataclass, replace

import polars as pl

from yeoron.corpus.dates.stamps import as_cells, parse_stamps
from yeoron.corpus.names import find_column, key
from yeoron.discourse.votes import columns
from yeoron.discourse.votes.values import holds_values, read_cells
from yeoron.errors import YeoronError


@dataclass(frozen=True)
class Rows:
    table: pl.DataFrame
    """A value is null where someone was asked and did not vote."""
    value_column: str | None = None
    titles: pl.DataFrame | None = None
    are_posts: bool = False
    has_blanks: bool = False
    numbered: int = 0
    """How many people it has, if they go by their row for want of names."""
    note: str | None = None
    """How the table was understood."""
    moments: pl.Series | None = None
    """When each vote was cast: times, or numbers that rise with them."""


def rows_of(
    table: pl.DataFrame, topic: str | None, person: str | None, item: str | None, value: str | None
) -> Rows:
    """`topic` is what scored posts are about, where no column says so."""
    person, item, value = (_named(table, name) for name in (person, item, value))
    is_long = bool(item or value)
    person = person or find_column(table, *columns.PERSON)
    others = table.drop([person] if person else [])
    item = item or find_column(others, *columns.ITEM)
    value = value or find_column(others, *columns.VALUE)
    if key(value or "") in ("stance", "입장") and find_column(table, "text", "p_favor"):
        item = item if is_long else find_column(table, "target", "topic", "대상", "주제")
        return _posts(table, person, item, str(value), topic)
    if not is_long and person and not table[person].drop_nulls().is_duplicated().any():
        return _wide(table, person)
    if item and not (person or value or is_long):
        wide = _wide(table, item)
        turned = wide.table.select(person="item", item="person", value="value")
        return replace(wide, table=turned, has_blanks=True)
    if not item and (value or len(_item_columns(others)) < 3):
        item = find_column(others, *columns.LESSER_ITEM)
    if person and item:
        return _long(table, person, item, value)
    if value or item:
        raise _unknown_layout(table)
    return _wide(table, person)


def names_in(cells: pl.Series) -> pl.Series:
    """As text, so that 7, 7.0 and "7" are one name."""
    if cells.dtype.is_nested():
        raise YeoronError(f"column {cells.name!r} holds {cells.dtype}, not names.")
    names = cells.cast(pl.String)
    if cells.dtype.is_numeric():
        return names.str.strip_suffix(".0")
    written = names.unique().drop_nulls()
    tidy = written.str.normalize("NFC").str.replace_all(r"[\s\x00]+", " ").str.strip_chars()
    tidy = tidy.replace("", None)
    return names if tidy.equals(written) else names.replace(written, tidy)


def _named(table: pl.DataFrame, name: str | None) -> str | None:
    if name is None:
        return None
    if columns.is_personal(name) and key(name) not in columns.PLACE:
        raise YeoronError(f"{name!r} says who people are. Only what they did can be used.")
    if found := find_column(table, name):
        return found
    raise YeoronError(f"it has no column {name!r}. Its columns are {_listed(table.columns)}.")


def _long(table: pl.DataFrame, person: str, item: str, value: str | None) -> Rows:
    if value is None:
        rest = table.drop(person, item)
        if unnamed := [c for c in _item_columns(rest) if _are_votes(rest[c])]:
            raise YeoronError(
                f"column {unnamed[0]!r} may hold the votes. Give --value-column {unnamed[0]!r}, "
                "or remove it if every row is a signature."
            )
    note = f"People from {person!r}, items from {item!r}, values from {value or 'no column'!r}."
    rows = pl.DataFrame({"person": names_in(table[person]), "item": names_in(table[item])})
    rows = rows.with_columns(value=read_cells(table[value]) if value else 1.0)
    titles = None
    if title := find_column(table.drop(person, item), *columns.TITLE):
        titles = rows.select("item", title=table[title].cast(pl.String)).drop_nulls()
    time = find_column(table, *columns.TIME)
    return Rows(rows, value, titles, note=note, moments=_moments(table[time]) if time else None)


def _moments(times: pl.Series) -> pl.Series | None:
    """None, which keeps the file's order, if days could pass for months."""
    if not times.dtype.is_temporal():
        numbers = as_cells(times).cast(pl.Float64, strict=False)
        if numbers.count() * 2 > times.count():
            return numbers
    try:
        stamps = parse_stamps(times)
    except YeoronError:
        return None
    offset = pl.duration(minutes=pl.col("offset").fill_null(0))
    return stamps.select(pl.col("wall") - offset).to_series()


def _posts(
    table: pl.DataFrame, author: str | None, target: str | None, stance: str, topic: str | None
) -> Rows:
    if author is None:
        raise YeoronError("its posts have no author. Give --person-column.")
    if target is None and topic is None:
        raise YeoronError("its posts have no `target` column. Give --item-column.")
    rows = pl.DataFrame({"person": names_in(table[author])}).with_columns(
        item=names_in(table[target]) if target else pl.lit(topic), value=read_cells(table[stance])
    )
    # A post without a stance is off the topic, which is not a pass on it.
    return Rows(rows.filter(pl.col("value") != 0), stance, are_posts=True)


def _wide(table: pl.DataFrame, person: str | None) -> Rows:
    person = person or find_column(table, "id", "번호")
    others = table.drop([person] if person else [])
    values = {name: read_cells(others[name]).cast(pl.Float32) for name in _item_columns(others)}
    votes = {name: cells for name, cells in values.items() if (cells.abs() <= 1).all()}
    if len(votes) * 2 > len(values):
        for name in values.keys() - votes.keys():
            if (values[name].abs() <= 1).sum() > 0.9 * values[name].count():
                row = (values[name].abs() > 1).arg_true()[0]
                raise YeoronError(
                    f"{table[name][row]!r} in column {name!r} (data row {row + 1}) is not a vote. "
                    "Write 1, -1 or 0, or leave the cell empty."
                )
        values = votes
    if len(values) < 2:
        raise _unknown_layout(table)
    unused = [c.name for c in others if c.name not in values and c.count()]
    note = f"Not votes, so left out: {_listed(unused)}." if unused else None
    people = names_in(table[person]) if person else pl.int_range(1, table.height + 1, eager=True)
    people = people.cast(pl.String).cast(pl.Categorical)
    rows = pl.concat(
        pl.DataFrame({"person": people, "value": cells})
        .drop_nulls("value")
        .select("person", pl.lit(name, pl.Categorical).alias("item"), "value")
        for name, cells in values.items()
    )
    return Rows(
        rows,
        has_blanks=rows.height < table.height * len(values),
        numbered=0 if person else table.height,
        note=note,
    )


def _item_columns(table: pl.DataFrame) -> list[str]:
    return [
        column.name
        for column in table
        if not (columns.is_personal(column.name) or columns.is_bookkeeping(column.name))
        and key(column.name) not in columns.PERSON
        and holds_values(column)
    ]


def _are_votes(cells: pl.Series) -> bool:
    try:
        values = read_cells(cells)
    except YeoronError:
        return False
    return bool((values.abs() <= 1).all()) and values.n_unique() > 1


def _unknown_layout(table: pl.DataFrame) -> YeoronError:
    return YeoronError(
        f"cannot tell who voted on what from its columns, {_listed(table.columns)}. Give "
        "--person-column and --item-column, or a row for each person and a column for each item."
    )


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 12:,} more" if len(names) > 12 else ""
    return ", ".join(repr(name[:40]) for name in names[:12]) + more
