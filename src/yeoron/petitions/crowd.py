"""How much a petition resembles those that opened with it, and in the week before.

An event that moves people brings several petitions on one day, in words that were rare until then.
Only words and opening days are read, and nothing from after a petition's own day.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from yeoron.petitions.grams import BUCKETS, strongest, weighed

_USUAL = 2_000
"""Earlier petitions that say which words are usual."""
_GRAMS = 400
# Bounds on a petition's comparisons, so that time grows no faster than the table.
MOST_THAT_DAY, MOST_EARLIER = 600, 400
_WEEK = 7
_NEAREST = 5
_BLOCK = 256


@dataclass(frozen=True)
class Crowd:
    likeness: np.ndarray
    """Shaped (petitions, 3, 3): to those of its day, of the last opening day, and of the rest of
    the week; and for each, to the nearest, to the nearest five and to all."""
    sizes: np.ndarray
    """How many others opened that day, and in the week before. Both are -1 without a day."""


def crowd_of(counts: csr_array, days: np.ndarray, first: int = 0) -> Crowd:
    """The crowd of the rows from `first` on. All are in order of day."""
    rows = np.arange(first, len(days))
    vectors = _novel_grams(counts, days)
    start, end = (np.searchsorted(days, days, side) for side in ("left", "right"))
    oldest = np.maximum(np.searchsorted(days, days - _WEEK), start - MOST_EARLIER)
    eve = np.maximum(oldest, start[np.maximum(start - 1, 0)])
    end = np.minimum(end, start + MOST_THAT_DAY)
    likeness = np.empty((len(rows), 3, 3), np.float32)
    for at in range(0, len(rows), _BLOCK):
        block = rows[at : at + _BLOCK]
        spans = set(zip(oldest[block], end[block], strict=True))
        pool = np.unique(np.concatenate([np.arange(*span) for span in spans]))
        cosines = (vectors[pool] @ vectors[block].T).T.toarray()
        for kind, (low, high) in enumerate([(start, end), (eve, start), (oldest, eve)]):
            among = (pool >= low[block, None]) & (pool < high[block, None])
            among &= pool != block[:, None]
            likeness[at : at + _BLOCK, kind] = _summary(cosines * among, among.sum(axis=1))
    return Crowd(likeness, np.column_stack([end - start - 1, start - oldest])[rows])


def day_spans(days: np.ndarray) -> list[tuple[int, int]]:
    """Where each day's rows start and end."""
    return list(pairwise([*np.unique(days, return_index=True)[1].tolist(), len(days)]))


def _novel_grams(counts: csr_array, days: np.ndarray) -> csr_array:
    """Each petition's grams, weighed by how rare they were up to its own day."""
    uses, oldest = np.zeros(BUCKETS, np.float32), 0
    parts, bounds = [counts[:0]], counts.indptr
    for start, end in day_spans(days):
        gone, oldest = oldest, max(0, start - _USUAL)
        np.add.at(uses, counts.indices[bounds[start] : bounds[end]], np.float32(1))
        np.add.at(uses, counts.indices[bounds[gone] : bounds[oldest]], np.float32(-1))
        today = counts[start:end]
        novelty = np.log(np.float32(end - oldest + 1) / uses[today.indices]) ** 2
        parts.append(strongest(weighed(today, novelty), _GRAMS))
    return vstack(parts, format="csr")


def _summary(cosines: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    nearest = np.sort(cosines, axis=1)[:, -_NEAREST:]
    means = [nearest[:, -1], nearest.sum(axis=1) / _NEAREST, cosines.sum(axis=1) / (sizes + 1)]
    return np.log(np.column_stack(means) + np.array([0.003, 0.003, 0.0005]))
