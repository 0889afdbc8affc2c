"""Learns the words of the government's and the opposition's supporters, with no labels.

A few insults give some comments away. The other comments of the same writer, and under the same
article, lean the same way, and a regression over all of them finds the quieter words.
"""

import numpy as np
import polars as pl
from scipy.sparse import vstack
from scipy.sparse.linalg import lsqr

from yeoron.stance.grams import character_grams, unit_rows

ROUNDS = 2
PENALTY = 1.5


def learn_camps(stream: pl.DataFrame, seeds: dict[str, str], buckets: int) -> np.ndarray:
    """A weight for each n-gram, above 0 for the government's camp."""
    features = vstack(
        [unit_rows(character_grams(part["text"], buckets)) for part in stream.iter_slices(8_192)],
        format="csr",
    )
    ours, theirs = (stream["text"].str.contains(seeds[c]) for c in ("government", "opposition"))
    given_away = (ours.cast(pl.Float64) - theirs.cast(pl.Float64)).to_numpy()
    known, leaning = given_away != 0, given_away
    for _ in range(ROUNDS):
        x = pl.col("leaning")
        others = ((x.sum().over(c) - x) / (pl.len().over(c) + 1) for c in ("author", "title"))
        context = stream.with_columns(leaning=leaning).select(
            *(column.alias(str(place)) for place, column in enumerate(others)), constant=1.0
        )
        around = context.to_numpy()
        trust = np.linalg.lstsq(around[known], given_away[known])[0]
        wanted = np.where(known, given_away, (around @ trust).clip(-1, 1))
        weights = lsqr(features, wanted.astype(np.float32), damp=PENALTY**0.5, iter_lim=25)[0]
        leaning = np.where(known, given_away, features @ weights)
    return weights
