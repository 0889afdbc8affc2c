"""How much a petition resembles those that opened with it, and in the two weeks before.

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
SPAN_OF_MEASURE = np.repeat([0, 1, 2, 0, 2], [4, 8, 4, 1, 1])
"""For each of a crowd's measures, the last of its `sizes` that it depends on."""


@dataclass(frozen=True)
class Crowd:
    likeness: np.ndarray
    """Shaped (petitions, 4, 4): to those of its day, of the last opening day, of the rest of the
    week and of the week before; and for each, to the nearest, to the nearest five, to all, and to
    all with the near ones counting most."""
    lead: np.ndarray
    """How much fuller it is than the like ones of its day, and how new their subject is."""
    sizes: np.ndarray
    """How many others opened that day, in the last week and in the one before; -1 without a day."""

    @classmethod
    def unknown(cls, count: int) -> "Crowd":
        likeness, lead = np.zeros((count, 4, 4), np.float32), np.zeros((count, 2), np.float32)
        return cls(likeness, lead, np.full((count, 3), -1))

    def __getitem__(self, rows: slice | np.ndarray) -> "Crowd":
        return Crowd(self.likeness[rows], self.lead[rows], self.sizes[rows])

    def measures(self) -> np.ndarray:
        return np.hstack([self.likeness.reshape(-1, 16), self.lead])


def crowd_of(counts: csr_array, days: np.ndarray, first: int = 0) -> Crowd:
    """The crowd of the rows from `first` on. All are in order of day."""
    rows = np.arange(first, len(days))
    vectors, fullness = _novel_grams(counts, days), np.log1p(np.diff(counts.indptr))
    start, end = (np.searchsorted(days, days, side) for side in ("left", "right"))
    week = np.maximum(np.searchsorted(days, days - _WEEK), start - MOST_EARLIER)
    oldest = np.maximum(np.searchsorted(days, days - 2 * _WEEK), week - MOST_EARLIER)
    eve = np.maximum(week, start[np.maximum(start - 1, 0)])
    end = np.minimum(end, start + MOST_THAT_DAY)
    crowd = Crowd.unknown(len(rows))
    for at in range(0, len(rows), _BLOCK):
        here = slice(at, at + _BLOCK)
        block = rows[here]
        spans = set(zip(oldest[block], end[block], strict=True))
        pool = np.unique(np.concatenate([np.arange(*span) for span in spans]))
        cosines = (vectors[pool] @ vectors[block].T).T.toarray()
        for kind, (high, low) in enumerate(pairwise([end, start, eve, week, oldest])):
            among = (pool >= low[block, None]) & (pool < high[block, None])
            among &= pool != block[:, None]
            near = cosines * among
            crowd.likeness[here, kind] = _summary(near, among.sum(axis=1))
            if kind == 0:
                excess = (near**2 * (fullness[block, None] - fullness[pool])).sum(axis=1)
                crowd.lead[here, 0] = excess / ((near**2).sum(axis=1) + 0.02)
    nearest = crowd.likeness[:, :, 0]
    crowd.lead[:, 1] = (nearest[:, 0] - nearest[:, 1:].max(axis=1)).clip(min=0)
    crowd.sizes[:] = np.column_stack([end - start - 1, start - week, week - oldest])[rows]
    return crowd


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
    squares = (cosines**2).sum(axis=1) / (sizes + 10)
    return np.log(np.column_stack([*means, squares]) + np.array([0.003, 0.003, 0.0005, 0.00002]))
