"""Petitions as sparse rows of hashed character n-grams and words. Saved models hold the hashes."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from yeoron.geometry import unit_rows
from yeoron.sentiment.ngrams import UNUSED, hash_ngrams

BUCKETS = 2**20
_ONE_TO_THREE = [0, 2, 4]
"""Among the rows of `hash_ngrams`."""
_CHUNK = 256
"""Texts at a time: few enough that a row's number and a bucket share 32 bits."""
_STEM = 7
"""Letters that tell a Latin word, so that vaccinate and vaccination are one."""


def count_grams(texts: pl.Series) -> csr_array:
    """How often each text has each 1- to 3-gram, and each word in Latin letters."""
    parts = [_count(texts.slice(start, _CHUNK)) for start in range(0, len(texts), _CHUNK)]
    return vstack(parts, format="csr") if parts else csr_array((0, BUCKETS), dtype=np.float32)


def _count(texts: pl.Series) -> csr_array:
    hashes, starts = hash_ngrams(texts, BUCKETS)
    sizes = np.diff(starts, append=hashes.shape[1])
    rows = np.arange(len(texts), dtype=np.uint32) * np.uint32(BUCKETS)
    words = texts.str.to_lowercase().str.extract_all("[a-z]{3,}")
    stems = words.explode().drop_nulls().str.strip_suffix("s").str.head(_STEM)
    buckets = {stem: crc32(stem.encode()) % BUCKETS for stem in stems.unique()}
    cells = np.append(
        hashes[_ONE_TO_THREE] + np.repeat(rows, sizes),
        stems.replace_strict(buckets, return_dtype=pl.UInt32).to_numpy().astype(np.uint32)
        + np.repeat(rows, words.list.len()),
    )
    cells, counts = np.unique(cells[cells % BUCKETS != UNUSED], return_counts=True)
    bounds = np.append(np.searchsorted(cells, rows), len(cells)).astype(np.int32)
    entries = (counts.astype(np.float32), (cells % BUCKETS).astype(np.int32), bounds)
    return csr_array(entries, shape=(len(texts), BUCKETS))


def damped(counts: np.ndarray) -> np.ndarray:
    """What a term counts for, used once or more."""
    return 1 + np.log(counts)


def weighed(counts: csr_array, rarity: np.ndarray) -> csr_array:
    """TF-IDF rows of length 1. `rarity` has one value for each of the matrix's entries."""
    values = damped(counts.data) * rarity
    return unit_rows(csr_array((values, counts.indices, counts.indptr), counts.shape))


def largest(values: np.ndarray, bounds: np.ndarray, most: int) -> np.ndarray:
    """True for the `most` largest entries of each row of a sparse matrix."""
    kept = np.ones(len(values), bool)
    for row in np.flatnonzero(np.diff(bounds) > most):
        start, end = bounds[row : row + 2]
        kept[start + np.argpartition(values[start:end], -most)[:-most]] = False
    return kept


def strongest(rows: csr_array, most: int) -> csr_array:
    """Each row's `most` largest values, again at length 1."""
    rows = rows.copy()
    rows.data *= largest(rows.data, rows.indptr, most)
    rows.eliminate_zeros()
    return unit_rows(rows)


@dataclass(frozen=True)
class Vocabulary:
    """The buckets that more than one petition uses, which become a model's columns."""

    buckets: np.ndarray
    rarity: np.ndarray

    @classmethod
    def of(cls, counts: csr_array, fewest: int = 2) -> "Vocabulary":
        uses = np.bincount(counts.indices, minlength=BUCKETS)
        buckets = np.flatnonzero(uses >= fewest).astype(np.int32)
        rarity = np.log((counts.shape[0] + 1) / (uses[buckets] + 1)) + 1
        return cls(buckets, rarity.astype(np.float32))

    def rows(self, counts: csr_array) -> csr_array:
        known = counts[:, self.buckets]
        return weighed(known, self.rarity[known.indices])
