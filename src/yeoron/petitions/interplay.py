"""Columns that let the measures of a petition interact in a linear regression."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular

LANDMARKS = 384


def profiles_of(
    measures: np.ndarray, crowd: np.ndarray, prior: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    """Points that lie about 1 from their centre."""
    mixed = np.hstack([measures / 2, crowd, prior])
    mixed /= np.sqrt(mixed.shape[1] - 0.75 * measures.shape[1])
    return np.hstack([0.85 * mixed, 0.6 * kinds], dtype=np.float32)


def spread_rows(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).astype(int)


@dataclass(frozen=True)
class Kernel:
    """A Gaussian kernel, by Nyström's method."""

    landmarks: np.ndarray

    def nearness(self, points: np.ndarray) -> np.ndarray:
        squares = (points**2).sum(axis=1)[:, None] + (self.landmarks**2).sum(axis=1)
        return np.exp(points @ self.landmarks.T - squares / 2)

    @cached_property
    def whitening(self) -> np.ndarray:
        ones = np.eye(len(self.landmarks), dtype=np.float32)
        return solve_triangular(cholesky(self.nearness(self.landmarks) + ones / 100), ones)

    def columns(self, points: np.ndarray) -> np.ndarray:
        """Their products approximate the kernel."""
        return self.nearness(points) @ self.whitening
