"""CSV and its relatives. Polars reads the regular ones; a lenient splitter reads the rest."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice

import polars as pl

from yeoron.corpus import limits, names
from yeoron.corpus.formats.grid import HEAD_ROWS, find_top, grid_of, known_names, sheet_of
from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.formats.splitting import split_rows

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_HEAD_BYTES = 200_000


def read_delimited(data: bytes) -> Sheet:
    first_end = re.search(rb"\r\n?|\n", data[:_HEAD_BYTES])
    if first_end and first_end[0] == b"\r":
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    limits.check_stretches(data, b"\n")
    text = data[:_HEAD_BYTES].decode(errors="replace")
    if len(data) > _HEAD_BYTES and text.count('"') % 2:
        text += '"'  # The head ends inside a long cell.
    candidates = [*(mark for mark in _SEPARATORS if mark in text), _NO_SEPARATOR]
    separator = max(candidates, key=partial(_fit, text))
    head = list(islice(split_rows(text, separator), HEAD_ROWS))
    top, has_header = find_top(head)
    width = len(head[top]) if has_header else max(map(len, head))
    limits.check_shape(_count_lines(data), width, len(data))
    grid = _read_regular(data, separator, width, head[:-1])
    sheet = _read_lenient(data, separator, width, top) if grid is None else sheet_of(grid)
    return replace(sheet, separator=separator, doubtful_marks=".," if separator == ";" else "")


def _count_lines(data: bytes) -> int:
    return pl.scan_lines(data).select(pl.len()).collect().item()


def _fit(text: str, separator: str) -> tuple[int, float, int]:
    """How much like a table the first rows look, when split at this separator."""
    filled = (row for row in split_rows(text, separator) if "".join(row).strip())
    if separator == _NO_SEPARATOR:
        return known_names(next(filled, [])), 0.5, 1
    rows = list(islice(filled, HEAD_ROWS // 2))
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0, 0.0, 1
    [(width, count)] = Counter(map(len, split)).most_common(1)
    known, share = max(map(known_names, split)), count / len(rows)
    if known < 2 and known_names(rows[0]) == len(rows[0]) == 1:  # One column, named, with commas.
        return 0, 0.0, 1
    return known if known > 1 or share > 0.5 else 0, share, width


def _read_regular(
    data: bytes, separator: str, width: int, head: list[list[str]]
) -> pl.DataFrame | None:
    """Polars' reading, unless it fails or differs from the lenient one."""
    if any(len(row) > width for row in head):
        return None
    try:
        grid = pl.read_csv(
            data,
            separator=separator,
            has_header=False,
            schema={str(position): pl.String for position in range(width)},
            missing_columns="insert",
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    if grid.head(len(head)).fill_null("").rows() != [(*r, *[""] * (width - len(r))) for r in head]:
        return None
    # In a file without quoting, two posts' own quotation marks would swallow the rows between.
    if separator == "\t" and any(column.str.contains("\t", literal=True).any() for column in grid):
        return None
    return grid


def _fit_to_header(rows: list[list[str]], top: int, width: int, separator: str) -> set[int]:
    """Cut rows to the header's width, and return the numbers of those that lose something."""
    ends_in_text = names.key(rows[top][-1]) in names.TEXT
    damaged = set()
    for number, row in enumerate(rows, 1):
        if len(row) <= width:
            continue
        if number > top and any(cell.strip() for cell in row[width:]):
            if ends_in_text and len(row) <= limits.COLUMNS:
                row[width - 1] = separator.join(row[width - 1 :])
            else:
                damaged.add(number)
        del row[width:]
    return damaged


def _is_cut_off(last: list[str]) -> bool:
    return last[-1].startswith('"') and last[-1].count('"') % 2 == 1


def _read_lenient(data: bytes, separator: str, width: int, top: int) -> Sheet:
    rows = list(split_rows(data.decode(errors="replace"), separator, width))
    damaged = _fit_to_header(rows, top, width, separator)
    if not data.endswith(b"\n") and _is_cut_off(rows[-1]) and len(rows) > top + 2:
        damaged.add(len(rows))
    sheet = sheet_of(grid_of(rows))
    sound = ~sheet.rows.is_in(list(damaged))
    table = sheet.table.select(pl.when(sound).then(pl.all().replace("", None)).name.keep())
    return replace(sheet, table=table, damaged=frozenset(damaged))
