"""Texts as sparse rows of hashed character n-grams and words."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.geometry import unit_rows
from yeoron.sentiment.distinct import once_each
from yeoron.sentiment.ngrams import UNUSED, hash_ngrams


def character_grams(texts: pl.Series, buckets: int, kinds: list[int] | None = None) -> csr_array:
    """1 for each n-gram that a text has. `kinds` chooses among the rows of `hash_ngrams`."""
    hashes, starts = hash_ngrams(texts, buckets)
    hashes = hashes[kinds or slice(None)]
    bounds = np.append(starts, hashes.shape[1]) * len(hashes)
    return _marks(hashes.T.ravel(), bounds, buckets)


def word_grams(texts: pl.Series, buckets: int) -> csr_array:
    """1 for each word and pair of words. Polars may change its hash, so never store these."""
    words = texts.str.to_lowercase().str.extract_all(r"\w+|[?!]")
    pairs = words.list.eval(pl.element() + " " + pl.element().shift(fill_value=""))
    both = words.list.concat(pairs)
    hashes = both.explode().drop_nulls().hash().to_numpy() % buckets
    return _marks(hashes, np.append(0, both.list.len().cum_sum()), buckets)


def gram_rows(texts: pl.Series, buckets: int) -> csr_array:
    return once_each(texts, lambda distinct: unit_rows(character_grams(distinct, buckets)))


def echo(grams: csr_array, titles: pl.Series) -> np.ndarray:
    """How much of its headline each post repeats."""
    return grams.multiply(gram_rows(titles, grams.shape[1])).sum(axis=1)


def rarity(matrix: csr_array) -> np.ndarray:
    """Inverse document frequency."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return (np.log((matrix.shape[0] + 1) / (counts + 1)) + 1).astype(np.float32)


def _marks(columns: np.ndarray, bounds: np.ndarray, buckets: int) -> csr_array:
    entries = (columns != UNUSED, columns.astype(np.int32), bounds.astype(np.int32))
    matrix = csr_array(entries, shape=(len(bounds) - 1, buckets))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix.astype(np.float32)
