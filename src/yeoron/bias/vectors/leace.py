"""LEACE (Belrose et al. 2023): the least change after which no linear model can read a concept."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Eraser:
    mean: np.ndarray
    reads: np.ndarray
    """Dimensions by the concept's rank."""
    writes: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        found = x @ self.reads.astype(x.dtype) - (self.mean @ self.reads).astype(x.dtype)
        return x - found @ self.writes.astype(x.dtype)


def fit_eraser(x: np.ndarray, z: np.ndarray) -> Eraser:
    """`z` has, for each row of `x`, the concept as one or more numbers, such as a one-hot class."""
    x, z = x.astype(np.float64), z.reshape(len(x), -1).astype(np.float64)
    mean = x.mean(axis=0)
    x -= mean
    sizes, axes = np.linalg.eigh(x.T @ x)
    kept = sizes > sizes[-1] * len(sizes) * np.finfo(float).eps
    axes, roots = axes[:, kept], np.sqrt(sizes[kept])
    concept, strengths, _ = np.linalg.svd(
        (axes / roots).T @ (x.T @ (z - z.mean(axis=0))), full_matrices=False
    )
    concept = concept[:, strengths > 1e-8 * strengths[0]]
    return Eraser(mean, (axes / roots) @ concept, ((axes * roots) @ concept).T)
