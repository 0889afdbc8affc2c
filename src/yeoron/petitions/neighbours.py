"""What petitions on the same subject say of one: the closed ones, and those opening beside it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array

from yeoron.geometry import unit
from yeoron.petitions.crowd import MOST_EARLIER, MOST_THAT_DAY, day_spans

_COMMON = 20_000
_AXES = 128
MOST_PRECEDENTS = 8_000
_DAYS = 2
_PRECEDENT, _COMPANY = 0.25, 0.5
"""How far each moves a score."""
_BLOCK = 1_000


@dataclass(frozen=True)
class Subjects:
    """The main axes of the commonest grams (latent semantic analysis)."""

    columns: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, latest: csr_array) -> "Subjects":
        uses = np.bincount(latest.indices, minlength=latest.shape[1])
        columns = np.sort(np.argsort(-uses, kind="stable")[:_COMMON])
        common = latest[:, columns]
        size = min(_AXES, *common.shape)
        basis = np.random.default_rng(0).standard_normal((common.shape[0], size), np.float32)
        for _ in range(2):
            basis = qr(common @ (common.T @ basis), mode="economic", check_finite=False)[0]
        axes = common.T @ basis
        sizes, turn = np.linalg.eigh(axes.T.astype(np.float64) @ axes)
        # The largest axis is what all petitions share.
        kept = np.flatnonzero(sizes > 1e-4)[:-1]
        return cls(columns, (axes @ (turn[:, kept] / np.sqrt(sizes[kept]))).astype(np.float16))

    def places(self, grams: csr_array) -> np.ndarray:
        return unit(grams[:, self.columns] @ self.axes.astype(np.float32))


@dataclass(frozen=True)
class Precedents:
    places: np.ndarray
    outcomes: np.ndarray

    @classmethod
    def of(cls, places: np.ndarray, outcomes: np.ndarray) -> "Precedents":
        latest = slice(-MOST_PRECEDENTS, None)
        return cls(places[latest].astype(np.float16), outcomes[latest].astype(np.float32))

    def parts(self, places: np.ndarray) -> np.ndarray:
        """From how the nearest closed petitions did."""
        known, parts = self.places.astype(np.float32).T, np.zeros(len(places))
        for at in range(0, len(places), _BLOCK):
            near = np.maximum(places[at : at + _BLOCK] @ known, 0)
            near *= np.square(np.square(near))
            parts[at : at + _BLOCK] = near @ self.outcomes / (near.sum(axis=1) + 0.3)
        return _PRECEDENT * parts


def company_parts(places: np.ndarray, scores: np.ndarray, days: np.ndarray) -> np.ndarray:
    """From the scores of like petitions of that day and the two before. Undated rows come first."""
    parts, undated = np.zeros(len(days)), int(np.isnan(days).sum())
    for start, end in np.array(day_spans(days[undated:]), int).reshape(-1, 2) + undated:
        oldest = undated + np.searchsorted(days[undated:], days[start] - _DAYS)
        pool = np.arange(max(oldest, start - MOST_EARLIER), min(end, start + MOST_THAT_DAY))
        for at in range(start, end, _BLOCK):
            rows = np.arange(at, min(at + _BLOCK, end))
            near = np.maximum(places[rows] @ places[pool].T, 0) ** 3 * (rows[:, None] != pool)
            parts[rows] = near @ scores[pool] / (near.sum(axis=1) + 1)
    return _COMPANY * parts
