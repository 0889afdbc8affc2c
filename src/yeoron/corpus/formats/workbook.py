"""Excel workbooks, xlsx and xls."""

import io
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

import fastexcel
import polars as pl

from yeoron.corpus import limits
from yeoron.corpus.formats.grid import sheet_of
from yeoron.corpus.formats.panics import failing_with
from yeoron.corpus.formats.sheet import Sheet
from yeoron.progress import log

_DAMAGED = (
    "this workbook is damaged, or protected by a password or DRM. "
    "Open it in Excel and save an unprotected copy."
)
# One bad size in an .xls file aborts the process that parses it, so another process goes first.
_TRIAL = """
import fastexcel, sys
if sys.platform == "linux":
    import resource
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (2**31 if soft < 0 else min(soft, 2**31), hard))
fastexcel.read_excel(sys.stdin.buffer.read())
"""
_PAST_COLUMN_Z = re.compile(rb' r="([A-Za-z]{2,})\d+"')


def read_workbook(data: bytes) -> list[Sheet]:
    """The visible tabs that hold anything, with every cell as text."""
    with failing_with(_DAMAGED):
        if data.startswith(b"PK"):
            _check_extent(data)
        else:
            command = [sys.executable, "-P", "-c", _TRIAL]
            subprocess.run(command, input=data, capture_output=True, check=True, timeout=120)
        book = fastexcel.read_excel(data)
        grids, hidden = {}, []
        for name in book.sheet_names:
            tab = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if tab.width and tab.visible == "visible":
                grids[name] = tab.to_polars()
            elif tab.width:
                hidden.append(name)
    sheets = [sheet_of(_unescaped(grid)) for grid in grids.values()]
    for name, sheet in zip(grids, sheets, strict=True):
        sheet.name = name if len(grids) > 1 else None
        sheet.doubtful_marks = "."  # A number stored as text looks like any other cell here.
    for name in hidden:
        log.warning(f"Left out the hidden sheet {name}. Unhide it to have it read.")
    return sheets


def _unescaped(grid: pl.DataFrame) -> pl.DataFrame:
    return grid.select(pl.all().str.replace_all("_x000D_", "", literal=True))


def _check_extent(data: bytes) -> None:
    """One stray cell in a far corner would make the parser ask for all memory, and abort."""
    with ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if "sharedStrings" not in name:
                with archive.open(name) as part:
                    _check_addresses(iter(partial(part.read, 16 * limits.MB), b""))


def _check_addresses(chunks: Iterator[bytes]) -> None:
    columns = 26
    for chunk in chunks:
        columns = max([columns, *map(_column_number, set(_PAST_COLUMN_Z.findall(chunk)))])
        most_rows = limits.EMPTY_CELLS // columns
        far_rows = re.findall(rb' r="[A-Za-z]++(\d{%d,12})' % len(str(most_rows)), chunk)
        if any(int(row) > most_rows for row in far_rows):
            raise limits.too_large(
                f"{limits.EMPTY_CELLS:,} cells in a sheet, counting the empty ones",
                "Delete stray cells far from the table, or save it as CSV.",
            )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:7][::-1]))
