"""Which words of a title drew signatures in 2018 and 2019."""

from datetime import date

import numpy as np
import polars as pl

from yeoron.petitions.grams import Vocabulary, count_grams
from yeoron.petitions.ridge import Ridge
from yeoron.petitions.stack import Stack
from yeoron.training.rounding import in_int8

_NEW_RULES = date(2019, 4, 1)
"""From this day, a petition needed 100 signatures to be listed."""
_UNTIL = date(2019, 12, 1)
"""Petitions opened before this day had closed before 2020, where the measured ones begin."""


def learn_prior(titles: pl.DataFrame) -> dict[str, np.ndarray]:
    petitions = titles.filter(pl.col("date") < _UNTIL)
    counts = count_grams(petitions["title"])
    words = Vocabulary.of(counts)
    grams, logs = words.rows(counts), np.log1p(petitions["signatures"].to_numpy())
    early = (petitions["date"] < _NEW_RULES).to_numpy()
    columns = []
    for rows, target, penalty in ((early, logs, 3), (early, logs.clip(3.5), 6), (~early, logs, 3)):
        no_columns = Stack([np.empty((rows.sum(), 0), np.float32)])
        columns.append(Ridge(Stack([grams[rows]]), no_columns, penalty).weights(target[rows])[0])
    return {"buckets": words.buckets, "weights": in_int8(np.column_stack(columns))[0]}
