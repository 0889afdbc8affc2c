"""Stars and marks as sites and people write them."""

import re
import unicodedata

import polars as pl

from yeoron.corpus.dates.stamps import as_cells

_DRAWN = re.compile("([★⭐\ufe0f]+)(½?)☆*")
_WRITTEN = re.compile(
    r"(?:rated|별점?|평점|[★⭐]\ufe0f?)?\s*"
    r"(?:\d+\s*[점개]\s*(?:만점|중)에?\s*)?"  # Korean gives the top of the scale first.
    r"([+-]?\d+(?:[.,]\d+)?)\s*(?:stars?|점|개|/5|/10)?"
)


def rating_in(cell: str, alone: bool = False) -> float | None:
    """The number that a cell opens with, such as 4/5, 별 4개 or ★★★★☆. With `alone`, no more."""
    cell = unicodedata.normalize("NFKC", cell).casefold().strip()
    cell = cell.replace("−", "-").replace("1\N{FRACTION SLASH}2", "½")
    find = re.fullmatch if alone else re.match
    if written := find(_WRITTEN, cell):
        return float(written[1].replace(",", "."))
    if drawn := find(_DRAWN, cell):
        return drawn[1].count("★") + drawn[1].count("⭐") + len(drawn[2]) / 2
    return None


def parse_ratings(column: pl.Series) -> pl.Series:
    """Floats, and null for a cell that holds no rating."""
    cells = as_cells(column)
    ratings = {cell: rating_in(cell) for cell in cells.drop_nulls().unique()}
    return cells.replace_strict(ratings, default=None, return_dtype=pl.Float64).cast(pl.Float64)
