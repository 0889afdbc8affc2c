"""How near two Korean texts are in subject, even where they share no word."""

from itertools import combinations

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.geometry import unit
from yeoron.stance.grams import character_grams

BUCKETS = 49_999


def topic_grams(texts: pl.Series) -> csr_array:
    letters = texts.str.replace_all("[^가-힣A-Za-z]+", " ")
    return character_grams(letters, BUCKETS, kinds=[2, 4])  # Two and three letters.


def nearness(name: str, vectors: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The cosine between each two of a row's target, headline and post."""
    return {
        f"{name}_{one}_{other}": (unit(vectors[one]) * unit(vectors[other])).sum(axis=1)
        for one, other in combinations(vectors, 2)
    }
