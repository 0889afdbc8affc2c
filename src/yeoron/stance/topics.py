"""How near two Korean texts are in subject, even where they share no word."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.stance.grams import character_grams

BUCKETS = 49_999
NEARNESS = ("target_near_title", "target_near_text", "title_near_text")


def topic_grams(texts: pl.Series) -> csr_array:
    letters = texts.str.replace_all("[^가-힣A-Za-z]+", " ")
    return character_grams(letters, BUCKETS, kinds=[2, 4])  # Two and three letters.


def nearness(topics: np.ndarray, targets: pl.Series, posts: pl.DataFrame) -> dict[str, np.ndarray]:
    """`topics` has a vector for each n-gram. `targets` has one target, or one a post."""

    def direction(texts: pl.Series) -> np.ndarray:
        vectors = topic_grams(texts.unique().sort()) @ topics
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        return vectors[texts.rank("dense").to_numpy() - 1]

    target, title, text = map(direction, (targets, posts["title"], posts["text"]))
    products = (target * title, target * text, title * text)
    return {name: both.sum(axis=1) for name, both in zip(NEARNESS, products, strict=True)}
