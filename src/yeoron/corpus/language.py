"""Which posts the models can read."""

import polars as pl


def is_korean(texts: pl.Series) -> pl.Series:
    """True where a text has Hangul."""
    return texts.str.contains(r"\p{Hangul}").fill_null(False)


def is_supported(texts: pl.Series) -> pl.Series:
    """True for Korean, English, and texts without letters, such as emoji alone."""
    return is_korean(texts) | ~texts.str.contains(r"[\p{L}--\p{Latin}]").fill_null(True)
