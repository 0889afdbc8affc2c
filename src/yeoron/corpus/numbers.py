"""Numbers as people type them. One decimal mark is settled for a whole column."""

import polars as pl

from yeoron.errors import YeoronError

_MISSING = r"(?i)^(?:|-+|–|—|\.|n/?a|nan|null|none|없음|결측|#[A-Z0/]+[!?]?)$"
_UNITS = r"^[$€£¥₩]|[$€£¥₩%]$|(?:건|개|명|회|원|표)$|[\s']"
_SIZES = {"k": 1_000, "m": 1_000_000, "천": 1_000, "만": 10_000}
# No thousands separator stands like this.
_DECIMAL_COMMA = r"^-?0,|,(?:\d{0,2}|\d{4,})$|\d{4},|,\d+[eE]|\."


def parse_numbers(column: pl.Series) -> pl.Series:
    """Floats from cells such as 1,234.5, 12,5 and 45%; null for blanks and marks such as n/a."""
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).fill_nan(None)
    if column.dtype.is_nested() or column.dtype.is_temporal():
        raise YeoronError(f"column {column.name!r} holds {column.dtype}, not numbers.")
    cells = column.cast(pl.String)
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        numbers = _parse_spelled(cells.str.normalize("NFKC").str.strip_chars())
    return numbers.fill_nan(None)


def parse_counts(cells: pl.Series) -> pl.Series:
    """Whole numbers as sites show them, such as 1,200, 1.2K and 3만; null for anything else."""
    counts = cells.cast(pl.Int64, strict=False)
    if counts.null_count() == cells.null_count():
        return counts
    plain = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(_UNITS, "")
    plain = plain.str.replace_all(r"[.,](\d{3})\b", "$1").str.replace("−", "-")
    size = plain.str.tail(1).replace_strict(_SIZES, default=1)
    numbers = plain.str.strip_chars_end("".join(_SIZES)).cast(pl.Float64, strict=False) * size
    return numbers.round().cast(pl.Int64, strict=False)


def check_marks(column: pl.Series, marks: str) -> None:
    """Refuse a column in which every one of these marks could be read in two ways."""
    cells = column.drop_nulls().str.strip_chars()
    marked = cells.filter(cells.str.contains(rf"^-?[1-9]\d{{0,2}}[{marks}]\d{{3}}$"))
    if len(marked) and len(marked) + cells.str.contains(r"^-?\d{0,3}$").sum() == len(cells):
        raise YeoronError(
            f"in column {column.name!r}, the mark in {marked[0]} could be a decimal point or a "
            "thousands separator. Save it as CSV with commas between the cells, and no "
            "thousands separators."
        )


def _parse_spelled(cells: pl.Series) -> pl.Series:
    plain = (
        cells.str.replace_all(_UNITS, "")
        .str.replace("−", "-")
        .str.replace(r"^\((.+)\)$|^([^-]+)-$", "-$1$2")
    )
    commas = plain.filter(plain.str.contains(r"^-?[\d.]+,\d+(?:[eE][-+]?\d+)?$"))
    decimal_comma = commas.str.contains(_DECIMAL_COMMA).any()
    if decimal_comma or plain.str.contains(r"^-?\d{1,3}(?:\.\d{3}){2,}$").any():
        plain = plain.str.replace_many({",": ".", ".": ","})
    grouped = plain.str.contains(r"^-?\d{1,3}(?:,\d{3})+(?:\.\d*)?$").fill_null(False)
    plain = plain.str.replace_all(",", "").zip_with(grouped, plain)
    numbers = plain.cast(pl.Float64, strict=False)
    unread = (numbers.is_null() & ~cells.str.contains(_MISSING)).arg_true()
    if len(unread):
        raise YeoronError(
            f"{cells[unread[0]][:40]!r} in column {cells.name!r} (data row {unread[0] + 1}) is not "
            "a number. Correct it, or leave the cell empty."
        )
    return (numbers / 100).zip_with(cells.str.ends_with("%").fill_null(False), numbers)
