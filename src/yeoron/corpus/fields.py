"""From a table's own columns to the fields of a post."""

import polars as pl

from yeoron.corpus import names
from yeoron.corpus.columns import Columns
from yeoron.corpus.dates.clocks import CLOCK
from yeoron.corpus.dates.stamps import as_cells, parse_stamps
from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.numbers import parse_counts
from yeoron.corpus.ratings import parse_ratings
from yeoron.corpus.text import clean, is_deleted


def cells_of(table: pl.DataFrame, columns: list[str]) -> pl.Series:
    """Each row's first value among the columns, as text."""
    first, *rest = (as_cells(table[column]) for column in columns)
    for other in rest:
        first = first.zip_with((first != "").fill_null(False), other)
    return first


def texts(sheet: Sheet, columns: Columns) -> pl.DataFrame:
    """`text`, `kind` and, where the table has one, `title`."""
    cells = cells_of(sheet.table, columns["text"] or columns["title"])
    if sheet.source and sheet.source.escapes_newlines:
        cells = cells.str.replace_all(r"\n", "\n", literal=True)
    fields = clean(cells).to_frame("text")
    text, title = pl.col("text"), pl.col("title")
    is_news = pl.lit(False)
    if columns["title"]:
        fields = fields.with_columns(title=clean(cells_of(sheet.table, columns["title"])))
        if columns.title_opens_text:
            lead = pl.when(~is_deleted(text) | title.is_null()).then(text)
            joined = pl.concat_str(title, lead, separator="\n")
            joined = pl.when(lead.str.starts_with(title)).then(lead).otherwise(joined)
            fields = fields.with_columns(text=pl.coalesce(joined, lead, title))
        if columns.titled_rows_are_news:
            is_news = title.is_not_null()
    if "kind" in sheet.table.columns and not sheet.source:  # Posts that were read before.
        is_news = is_news | pl.lit(as_cells(sheet.table["kind"]).eq_missing("news"))
    return fields.with_columns(kind=pl.when(is_news).then(pl.lit("news")).otherwise(pl.lit("post")))


def stamps(table: pl.DataFrame, columns: Columns, date_format: str | None) -> pl.DataFrame:
    """`wall` and `offset`, joining a column of days to one of times beside it."""
    found = columns["date"]
    days = table[found[0]] if len(found) == 1 else cells_of(table, found)
    parsed = parse_stamps(days, date_format)
    beside = names.find_column(table, *names.CLOCK)
    if beside is None or beside in found or has_clock(parsed["wall"]):
        return parsed
    times = as_cells(table[beside]).str.replace(r"^1899-12-3[01] ", "")  # Excel's bare times.
    day = parsed["wall"].dt.date()
    spelled = pl.select(
        pl.when(times.str.contains(rf"^\s*(?:{CLOCK})\s*$"))
        .then(day.cast(pl.String) + " " + times)
        .when(times.str.starts_with(pl.lit(day).cast(pl.String)))
        .then(times)
    ).to_series()
    timed = parse_stamps(spelled.alias(f"{days.name} {beside}"))
    is_timed = timed["wall"].is_not_null()
    return pl.DataFrame([part.zip_with(is_timed, parsed[part.name]) for part in timed])


def date_columns(table: pl.DataFrame, columns: Columns) -> list[str]:
    """All that `stamps` looks at."""
    return list(dict.fromkeys([*columns["date"], *names.find_columns(table, names.CLOCK)[:1]]))


def has_clock(walls: pl.Series) -> bool:
    return any((part != part.dt.truncate("1d")).any() for part in (walls.head(100), walls))


def details(table: pl.DataFrame, columns: Columns) -> list[pl.Series]:
    """Those of `author`, `source`, `likes`, `rating`, `id` and `url` that the table has."""
    fields = []
    for role in ("author", "source", "likes", "rating", "id", "url"):
        if not columns[role]:
            continue
        cells = cells_of(table, columns[role])
        if role == "likes":
            cells = parse_counts(cells)
        elif role == "rating":
            cells = parse_ratings(cells)
        elif role in ("id", "url"):
            cells = _unwrapped(cells)
        else:
            cells = clean(cells)
        fields.append(cells.alias(role))
    return fields


def _unwrapped(ids: pl.Series) -> pl.Series:
    """Exports put ids in quotes so that Excel leaves them alone, and pandas adds ".0"."""
    if ids.cast(pl.UInt64, strict=False).null_count() == ids.null_count():
        return ids
    ids = ids.str.strip_chars_start(" \"'=").str.strip_chars_end(' "').str.strip_suffix(".0")
    return ids.set(ids == "", None)
