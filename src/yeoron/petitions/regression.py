"""Least squares, with errors that allow for petitions of one day rising and falling together."""

import numpy as np
from scipy.sparse import csr_array


def centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each column less its mean in the row's group. Groups are numbered from 0."""
    return values - (_sums(values, groups) / np.bincount(groups)[:, None])[groups]


def weights_of(columns: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(columns, target, rcond=1e-8)[0]


def errors_of(columns: np.ndarray, target: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The weights' standard errors: clustered, with each residual enlarged for its leverage."""
    influence = np.linalg.pinv(columns, rcond=1e-8).T
    leverage = (influence * columns).sum(axis=1).clip(max=0.99)
    residuals = (target - columns @ (target @ influence)) / (1 - leverage)
    return np.sqrt((_sums(influence * residuals[:, None], clusters) ** 2).sum(axis=0))


def explained(columns: np.ndarray, target: np.ndarray) -> float:
    """R², adjusted for the number of columns."""
    residuals = target - columns @ weights_of(columns, target)
    free = max(1, len(target) - columns.shape[1] - 1)
    return float(1 - (residuals @ residuals / free) / max(target.var(ddof=1), 1e-12))


def _sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return csr_array((np.ones(len(groups)), (groups, np.arange(len(groups))))) @ values
