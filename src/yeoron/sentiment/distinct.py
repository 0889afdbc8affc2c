"""Work done once for each distinct text, since posts and their headlines repeat."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl


def distinct_texts(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """Return the distinct texts, sorted, and each text's place among them. None may be null."""
    places = texts.rank("dense").to_numpy().astype(np.intp) - 1
    rows = np.empty(places.max(initial=-1) + 1, np.intp)
    rows[places] = np.arange(len(places))
    return texts.gather(rows), places


def once_each(texts: pl.Series, compute: Callable[[pl.Series], Any]) -> Any:
    """Return `compute(texts)`, an array or table with a row a text, from distinct texts alone."""
    distinct, places = distinct_texts(texts)
    return compute(distinct)[places]
