"""Ridge regression over sparse and dense columns, in time that grows with their entries."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

_MOST_STEPS = 60


def ridge(
    sparse: csr_array, dense: np.ndarray, target: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the sparse and of the dense columns. An intercept is fitted and dropped."""
    dense = np.column_stack([dense, np.ones(len(dense), np.float32)])
    # The dense columns are solved for exactly inside each step, which leaves few steps to take.
    products = (dense.T @ dense).astype(np.float64)
    factor = cho_factor(products + penalty * np.eye(dense.shape[1]))

    def dense_weights(values: np.ndarray) -> np.ndarray:
        return cho_solve(factor, values @ dense, check_finite=False).astype(np.float32)

    def pull(values: np.ndarray) -> np.ndarray:
        return (values - dense @ dense_weights(values)) @ sparse

    size, target = sparse.shape[1], target.astype(np.float32)
    normal = LinearOperator(
        (size, size), lambda w: pull(sparse @ w) + penalty * w, dtype=np.float32
    )
    weights = cg(normal, pull(target), rtol=3e-3, maxiter=_MOST_STEPS)[0]
    return weights, dense_weights(target - sparse @ weights)[:-1]
