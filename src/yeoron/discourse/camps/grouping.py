"""Points to camps: k-means, with the fewest camps whose silhouette is as good as the best."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans, vq
from scipy.spatial.distance import cdist

SMALLEST = 5
"""No camp, dot or figure stands for fewer people."""
MOST_CAMPS = 8
_PEOPLE_A_CAMP = 12  # As in Polis: a small crowd cannot show many camps.
_FITTED_ON = 5_000
_JUDGED_ON = 1_500
_GAP = 0.5
"""Camps are distinct where the middle between them is less than half as crowded as they are."""


@dataclass(frozen=True)
class Grouping:
    camps: np.ndarray
    """Each person's camp, numbered from the largest."""
    silhouette: float
    error: float
    distinct: bool


def group(places: np.ndarray, counted: np.ndarray, axes: int, count: int | None) -> Grouping | None:
    """Group those who are `counted`, on the first `axes`, and give the rest their nearest camp."""
    rng = np.random.default_rng(0)
    sample = rng.permutation(np.flatnonzero(counted))[:_FITTED_ON]
    judged = places[sample[:_JUDGED_ON], : max(2, axes)]
    distances = cdist(judged, judged)
    most = min(MOST_CAMPS, 2 + len(sample) // _PEOPLE_A_CAMP)
    tried = []
    for k in [count] if count else range(2, most + 1):
        # The centres of k camps span k - 1 dimensions, and more would add only noise.
        points = np.ascontiguousarray(places[:, : max(2, min(axes, k - 1))])
        centres = _large_enough(_centres(points[sample], k, rng), points[counted])
        if len(centres) < 2:
            continue
        camps = vq(points, centres)[0]
        distinct = _dip(points[counted], camps[counted], centres) < _GAP
        # More camps than the axes call for would be slices of one crowd, unless gaps part them.
        if count or distinct or len(centres) <= axes + 1:
            fits = _silhouettes(distances, camps[sample[:_JUDGED_ON]])
            error = fits.std() / np.sqrt(len(fits))
            tried.append(Grouping(camps, float(fits.mean()), float(error), distinct))
    if not tried:
        return None
    best = max(tried, key=lambda grouping: grouping.silhouette)
    return next(one for one in tried if one.silhouette >= best.silhouette - 2 * best.error)


def _centres(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """The tightest of several k-means++ starts, which find small camps that random ones miss."""

    def start() -> np.ndarray:
        chosen = points[rng.integers(len(points), size=1)]
        while len(chosen) < k and (far := vq(points, chosen)[1] ** 2).sum() > 1e-12:
            chosen = np.vstack([chosen, rng.choice(points, p=far / far.sum())])
        return chosen

    tries = [kmeans(points, start(), thresh=1e-5 * points.std())[0] for _ in range(12)]
    return min(tries, key=lambda centres: (vq(points, centres)[1] ** 2).sum())


def _large_enough(centres: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Largest first. The people of a camp that is too small join their next nearest."""
    while True:
        sizes = np.bincount(vq(points, centres)[0], minlength=len(centres))
        centres = centres[np.argsort(-sizes, kind="stable")]
        if sizes.min() >= SMALLEST or len(centres) == 1:
            return centres
        centres = centres[:-1]


def _silhouettes(distances: np.ndarray, camps: np.ndarray) -> np.ndarray:
    members = camps[:, None] == np.unique(camps)
    if members.shape[1] < 2:
        return np.zeros(len(camps))
    sizes, sums = members.sum(axis=0), distances @ members
    own = (sums / (sizes - 1).clip(1))[members]
    other = np.where(members, np.inf, sums / sizes).min(axis=1)
    return (other - own) / np.maximum(own, other).clip(1e-12)


def _dip(points: np.ndarray, camps: np.ndarray, centres: np.ndarray) -> float:
    """Near 0 across a gap, and about 1 or more where a cut runs through one crowd."""
    worst = 0.0
    for one, other in zip(*np.triu_indices(len(centres), 1), strict=True):
        way = centres[other] - centres[one]
        along = (points[np.isin(camps, (one, other))] - centres[one]) @ way / (way @ way)
        first, middle, last = ((np.abs(along - at) < 0.2).sum() for at in (0, 0.5, 1))
        worst = max(worst, middle / max(1, min(first, last)))
    return float(worst)
