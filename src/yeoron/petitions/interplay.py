"""Columns that let the measures of a petition interact in a linear regression."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

LANDMARKS = 512


def profiles_of(
    measures: np.ndarray, crowd: np.ndarray, prior: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    """Points that lie about 1 from their centre."""
    mixed = np.hstack([measures / 2, crowd, prior])
    mixed /= np.sqrt(mixed.shape[1] - 0.75 * measures.shape[1])
    return np.hstack([0.85 * mixed, 0.6 * kinds], dtype=np.float32)


def interplay_of(profiles: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Columns whose products approximate a Gaussian kernel of the profiles (Nyström's method)."""

    def nearness(points: np.ndarray) -> np.ndarray:
        squares = (landmarks**2).sum(axis=1)[:, None] + (points**2).sum(axis=1)
        return np.exp(landmarks @ points.T - squares / 2)

    among = nearness(landmarks) + np.eye(len(landmarks), dtype=np.float32) / 100
    return solve_triangular(cholesky(among, lower=True), nearness(profiles), lower=True).T
