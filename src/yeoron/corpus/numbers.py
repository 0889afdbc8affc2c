"""Numbers as people type them. One decimal mark is settled for a whole column."""

import polars as pl

from yeoron.errors import YeoronError

_MISSING = r"(?i)^(?:|-+|–|—|\.|n/?a|nan|null|none|없음|결측|#[A-Z0/]+[!?]?)$"
_UNITS = r"^[$€£¥₩]|[$€£¥₩%]$|(?:건|개|명|회|원|표)$|[\s']"
_ONLY_DECIMAL = r"^-?0{0}|{0}(?:\d{{0,2}}|\d{{4,}})(?:[eE]|$)|\d{{4}}{0}|{0}\d+[eE]"


def parse_numbers(column: pl.Series, *, strict: bool = True) -> pl.Series:
    """Floats from cells such as 1,234.5, 12,5 and 45%; null for blanks and marks such as n/a.

    Any other cell is an error, or null when not `strict`.
    """
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).fill_nan(None)
    if column.dtype.is_nested() or column.dtype.is_temporal():
        raise YeoronError(f"column {column.name!r} holds {column.dtype}, not numbers.")
    cells = column.cast(pl.String)
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        numbers = _parse_spelled(cells.str.normalize("NFKC").str.strip_chars(), strict)
    return numbers.fill_nan(None)


def check_marks(column: pl.Series) -> None:
    """Refuse 1.234 and 1,234 where, as in a file with semicolons, each has two readings."""
    cells = column.drop_nulls().str.strip_chars()
    marked = cells.filter(cells.str.contains(r"^-?[1-9]\d{0,2}[.,]\d{3}$"))
    if len(marked) and len(marked) + cells.str.contains(r"^-?\d{0,3}$").sum() == len(cells):
        raise YeoronError(
            f"in column {column.name!r}, the mark in {marked[0]} could be a decimal point or a "
            "thousands separator. Save the file with commas between cells and no separator "
            "inside numbers."
        )


def _parse_spelled(cells: pl.Series, strict: bool) -> pl.Series:
    plain = (
        cells.str.replace_all(_UNITS, "")
        .str.replace("−", "-")
        .str.replace(r"^\((.+)\)$|^([^-]+)-$", "-$1$2")
    )
    commas = plain.filter(plain.str.contains(r"^-?[\d.]+,\d+(?:[eE][-+]?\d+)?$"))
    decimal_comma = commas.str.contains(_ONLY_DECIMAL.format(",") + r"|\.").any()
    if decimal_comma or plain.str.contains(r"^-?\d{1,3}(?:\.\d{3}){2,}$").any():
        plain = plain.str.replace_many({",": ".", ".": ","})
    grouped = plain.str.contains(r"^-?\d{1,3}(?:,\d{3})+(?:\.\d*)?$").fill_null(False)
    plain = plain.str.replace_all(",", "").zip_with(grouped, plain)
    numbers = plain.cast(pl.Float64, strict=False)
    unread = (numbers.is_null() & ~cells.str.contains(_MISSING)).arg_true()
    if strict and len(unread):
        raise YeoronError(
            f"{cells[unread[0]][:40]!r} in column {cells.name!r} (data row {unread[0] + 1}) is not "
            "a number. Correct it, or leave the cell empty."
        )
    return (numbers / 100).zip_with(cells.str.ends_with("%").fill_null(False), numbers)
