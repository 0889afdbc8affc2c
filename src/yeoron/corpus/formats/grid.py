"""Finding the table in a grid of cells: below titles and notes, above totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import polars as pl

from yeoron.corpus import limits, names
from yeoron.corpus.formats.sheet import Sheet

Row = Sequence[str | None]

HEAD_ROWS = 100
_NUMBER = re.compile(r"[-+(]?\d[\d.,]*(e[-+]?\d+)?[)%]?", re.IGNORECASE)
_DATE = re.compile(
    r"\d{1,4} ?[-./년] ?\w{1,3} ?[-./월] ?\d{1,4}(?!\d*[^\W\d일T]).{0,30}"  # A day,
    r"|.{0,20}\d:\d\d.{0,20}|[12]\d{7,12}"  # a clock, or an epoch.
)
_YEAR = re.compile(r"(19|20)\d\d")
_TOTAL = {"total", "totals", "grandtotal", "sum", "합계", "총계", "총합", "총합계", "계"}


def grid_of(rows: Sequence[Row]) -> pl.DataFrame:
    width = max(map(len, rows), default=0)
    limits.check_shape(len(rows), width)
    return pl.DataFrame(
        {
            str(at): pl.Series(
                [row[at] if at < len(row) else None for row in rows], dtype=pl.String
            )
            for at in range(width)
        }
    )


def sheet_of(grid: pl.DataFrame) -> Sheet:
    """The table in a grid whose first row is the file's first."""
    limits.check_shape(*grid.shape)
    head = grid.head(HEAD_ROWS).select(pl.all().str.head(1000)).rows()
    first, has_header = find_top(head)
    header = head[first] if has_header else [None] * grid.width
    first += has_header
    body = grid.slice(first)
    body.columns = _column_names(header)
    body = body[
        [bool(_clean(name)) or not _is_empty(c) for name, c in zip(header, body, strict=True)]
    ]
    rows = pl.int_range(first + 1, first + 1 + body.height, eager=True)
    if body.width > 1:  # In a single column, an empty row is an empty post.
        if _has_units_row(body):
            body, rows = body[1:], rows[1:]
        filled = _is_filled(body)
        if not filled.all():
            body, rows = body.filter(filled), rows.filter(filled)
    while body.height and _is_footer(body):
        body, rows = body[:-1], rows[:-1]
    return Sheet(body, rows)


def find_top(head: Sequence[Row]) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    rows = {at: cells for at, row in enumerate(head) if (cells := _filled(row))}
    if not rows:
        return 0, False
    widths = Counter(map(len, rows.values()))
    usual = max(widths, key=lambda width: (widths[width] * width, width))
    known = {at: known_names(cells) for at, cells in rows.items()}
    known = {at: count if count and not _is_record(head, at) else 0 for at, count in known.items()}
    wide = [at for at, cells in rows.items() if len(cells) * 2 > usual and not _is_note(cells)]
    # A later row of names is a second header, as in files joined end to end.
    runs = (at for at in wide if all(n in wide and _has_date(rows[n]) for n in range(at, at + 3)))
    body = next(runs, len(head))
    best = max(known, key=lambda at: known[at] * (at < body))
    if known[best] >= 2 or (known[best] == usual == 1 and best < 6):
        return best, True
    if not wide:
        return min(rows), True
    for at in wide[:12]:  # Labels between an empty row and the first values.
        after_gap = min(rows) < at < body and at - 1 not in rows
        if after_gap and not _has_values(rows[at]) and _has_values(rows.get(at + 1, [])):
            return at, True
    # Group names may stand above the column names.
    if labels := list(takewhile(lambda at: not _has_values(rows[at]), wide[:3])):
        top = max(labels, key=lambda at: (known[at], len(rows[at])))
        is_sentence = usual == len(rows[top]) == 1 and " " in rows[top][0] and not known[top]
        return top, not (is_sentence and len(rows[top][0]) > 15)
    return wide[0], known[wide[0]] > 0


def known_names(row: Row) -> int:
    """How many of a row's cells are well-known column names."""
    short = (cell for cell in row if cell and len(cell) < 30 and not cell[0].isdigit())
    usual = names.KNOWN if len(row) > 1 else names.KNOWN_ALONE
    known = len(usual.intersection(map(names.key, short)))
    return known if known and not (_is_note(cells := _filled(row)) or _has_date(cells)) else 0


def _is_record(head: Sequence[Row], at: int) -> bool:
    """Whether a row carries on the table above it, though its values are column names too."""
    if not 0 < at < len(head) - 1:
        return False
    above, own, below = map(_shape, head[at - 1 : at + 2])
    if above == own == below and True in own.values():
        return True
    row = head[at]
    named = [(column, cell) for column, cell in enumerate(row) if known_names([cell, None])]
    # A header that comes again, as in joined files, comes whole.
    others = {cell for other in head if other != row for cell in enumerate(other)}
    return above.keys() >= own.keys() and sum(cell in others for cell in named) * 2 > len(named)


def _shape(row: Row) -> dict[int, bool]:
    """For each filled column, whether it holds a number or a date."""
    return {at: _has_values([_clean(cell)]) for at, cell in enumerate(row) if _clean(cell)}


def _clean(cell: str | None) -> str:
    return (cell or "").strip()


def _filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell and not cell.isspace()]


def _is_note(cells: list[str]) -> bool:
    labelled = cells[0].endswith(":") and not all(cell.endswith(":") for cell in cells[1:] or " ")
    return labelled or cells[0].startswith(("# ", "```", "sep=", "※"))


def _has_date(cells: list[str]) -> bool:
    return any(len(cell) < 60 and _DATE.fullmatch(cell) for cell in cells)


def _has_values(cells: list[str]) -> bool:
    numbers = (cell for cell in cells if len(cell) < 60 and _NUMBER.fullmatch(cell))
    return _has_date(cells) or not all(map(_YEAR.fullmatch, numbers))


def _column_names(header: Row) -> list[str]:
    taken: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = unicodedata.normalize("NFC", _clean(cell).lstrip("\ufeff")) or f"column_{position}"
        while name in taken:
            name += f"_{position}"
        taken[name] = None
    return list(taken)


def _is_empty(column: pl.Series) -> bool:
    return not column.str.contains(r"\S").any()


def _is_filled(body: pl.DataFrame) -> pl.Series:
    filled = body.to_series().str.contains(r"\S").fill_null(False)
    if filled.all():
        return filled
    return body.select(pl.any_horizontal(pl.all().str.contains(r"\S").fill_null(False))).to_series()


def _has_units_row(body: pl.DataFrame) -> bool:
    """Whether the first row has only short labels, each above numbers."""
    if body.height < 2:
        return False
    pairs = [(_clean(a), _clean(b)) for a, b in zip(*body.head(2).rows(), strict=True)]
    units = [(unit, below) for unit, below in pairs if unit]
    return bool(units) and all(
        re.fullmatch(r"\D{1,8}", unit) and _NUMBER.fullmatch(below) for unit, below in units
    )


def _is_footer(body: pl.DataFrame) -> bool:
    *before, last = map(_filled, body.tail(2).rows())
    if last == ["```"]:
        return True
    return (
        len(last) > 1
        and names.key(last[0]) in _TOTAL
        and all(_NUMBER.fullmatch(cell) for cell in last[1:])
        and not any(last[0] in row for row in before)  # A series may be called "total".
    )
