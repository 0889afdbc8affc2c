"""Learns the words of the government's and the opposition's supporters.

A label or a few insults give some comments away. The other comments of the same writer, and under
the same article, lean the same way, and a regression over all of them finds the quieter words.
"""

import numpy as np
import polars as pl
from scipy.sparse import vstack
from scipy.sparse.linalg import lsqr

from yeoron.geometry import unit_rows
from yeoron.stance.grams import character_grams
from yeoron.stance.questions import CAMPS

ROUNDS = 2
PENALTY = 1.5


def others_leaning(group: str) -> pl.Expr:
    """The mean `leaning` of the other comments in a group, and nearer 0 the fewer they are."""
    leaning = pl.col("leaning")
    return ((leaning.sum().over(group) - leaning) / (pl.len().over(group) + 1)).alias(group)


def learn_camps(
    stream: pl.DataFrame, labelled: pl.DataFrame, seeds: dict[str, str], buckets: int
) -> tuple[np.ndarray, np.ndarray]:
    """A weight for each n-gram, and each comment's leaning; above 0 is the government's camp."""
    features = vstack(
        [unit_rows(character_grams(part["text"], buckets)) for part in stream.iter_slices(8_192)],
        format="csr",
    )
    ours, theirs = (stream["text"].str.contains(seeds[c]) for c in ("government", "opposition"))
    insults = ours.cast(pl.Float64) - theirs.cast(pl.Float64)
    told = labelled.unique("text", keep="first")
    signs = told["camp"].replace_strict(CAMPS, [1.0, -1.0, 0.0], return_dtype=pl.Float64)
    given = stream["text"].replace_strict(told["text"], signs, default=None)
    known = (given.is_not_null() | (insults != 0)).to_numpy()
    leaning = given_away = given.fill_null(insults).to_numpy()
    for _ in range(ROUNDS):
        context = stream.with_columns(leaning=leaning).select(
            others_leaning("author"), others_leaning("title"), constant=1.0
        )
        around = context.to_numpy()
        trust = np.linalg.lstsq(around[known], given_away[known])[0]
        wanted = np.where(known, given_away, (around @ trust).clip(-1, 1))
        weights = lsqr(features, wanted.astype(np.float32), damp=PENALTY**0.5, iter_lim=25)[0]
        leaning = np.where(known, given_away, features @ weights)
    return weights, features @ weights
