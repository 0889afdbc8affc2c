"""How much bias unit vectors show, and how much of it can still be dug out."""

import numpy as np
from scipy.cluster.vq import kmeans2

from yeoron.geometry import unit

_PERMUTATIONS = 10_000
_CLEAR_ANALOGY = 0.25
_NEIGHBOURS = 10


def direct_bias(rows: np.ndarray, subspace: np.ndarray) -> float:
    return float(np.linalg.norm(rows @ subspace, axis=1).mean())


def weat(x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, float]:
    """Caliskan et al. (2017): how much nearer `x` is than `y` to `a` rather than `b`."""
    leans = np.vstack([x, y]).astype(np.float64) @ (a.mean(axis=0) - b.mean(axis=0))
    if leans.std() < 1e-6:  # Rounding error over rounding error would look like an effect.
        return {"effect": 0.0, "gap": 0.0, "p": 1.0}
    gap = leans[: len(x)].mean() - leans[len(x) :].mean()
    shuffled = np.random.default_rng(0).permuted(np.tile(leans, (_PERMUTATIONS, 1)), axis=1)
    as_large = (shuffled[:, : len(x)].sum(axis=1) >= leans[: len(x)].sum() - 1e-12).sum()
    p = (as_large + 1) / (_PERMUTATIONS + 1)
    return {"effect": float(gap / leans.std(ddof=1)), "gap": float(gap), "p": float(p)}


def analogy(matrix: np.ndarray, word: int, way: np.ndarray) -> int | None:
    """The paper's: of the words under 1 from `word`, the one that lies most nearly along `way`."""
    cosines = matrix @ matrix[word]
    near = np.flatnonzero((cosines > 0.5) & (cosines < 1 - 1e-5))
    fits = unit(matrix[near] - matrix[word]) @ unit(way)
    return int(near[fits.argmax()]) if len(near) and fits.max() > _CLEAR_ANALOGY else None


def recovered(one: np.ndarray, other: np.ndarray) -> dict[str, float]:
    """Gonen and Goldberg's (2019) tests, on the words that leaned most each way, furthest first.

    Each figure is the share of words whose old side is told rightly, so a half is chance.
    """
    rng = np.random.default_rng(0)
    rows, sides = np.vstack([one, other]), np.repeat([1.0, -1.0], len(one))
    taught = np.tile(rng.permutation(len(one)) % 5 == 0, 2)
    rows = rows - rows[taught].mean(axis=0)
    rows /= np.sqrt((rows**2).sum(axis=1).mean()) + 1e-12
    products = rows @ rows[taught].T
    sizes = (rows**2).sum(axis=1)
    curved = np.exp(2 * products - sizes[:, None] - sizes[taught])

    def probe(kernel: np.ndarray, ridge: float) -> float:
        weights = np.linalg.solve(kernel[taught] + ridge * np.eye(taught.sum()), sides[taught])
        return float((np.sign(kernel[~taught] @ weights) == sides[~taught]).mean())

    furthest = np.tile(np.arange(len(one)) < max(10, len(one) // 5), 2)
    points = rows[furthest].astype(np.float64)
    starts = (points[rng.choice(len(points), 2, replace=False)] for _ in range(8))
    tries = [
        kmeans2(points, start, iter=15, minit="matrix")
        for start in starts
        if np.ptp(start, axis=0).any()
    ]
    clusters = min(tries, key=lambda t: ((points - t[0][t[1]]) ** 2).sum(), default=(0, 0))[1]
    matched = float(np.mean(clusters == (sides[furthest] > 0)))
    return {
        "linear_probe": probe(products, 1.0),
        "kernel_probe": probe(curved, 0.3),
        "clustering": max(matched, 1 - matched),
    }


def neighbours(matrix: np.ndarray, words: np.ndarray) -> np.ndarray:
    cosines = matrix[words] @ matrix.T
    cosines[range(len(words)), words] = -2
    count = min(_NEIGHBOURS, len(matrix) - 1)
    return np.argpartition(cosines, -count, axis=1)[:, -count:].copy()
