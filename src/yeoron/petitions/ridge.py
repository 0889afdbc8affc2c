"""Ridge regression over sparse and dense columns, in time that grows with their entries."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from yeoron.petitions.stack import Stack

_MOST_STEPS = 60


class Ridge:
    """An intercept is fitted and dropped."""

    def __init__(self, sparse: Stack, dense: Stack, penalty: float) -> None:
        self._sparse, self._dense, self._penalty = sparse, dense, penalty
        self._products = np.zeros((dense.width + 1, dense.width + 1))
        """Of the dense columns, and last the intercept's."""
        for block in dense.blocks:
            self._products[:-1, :-1] += block.T @ block
            self._products[-1] += np.append(block.sum(axis=0, dtype=np.float64), len(block))
        self._products[:, -1] = self._products[-1]
        self._factor = _factored(self._products.copy(), penalty)

    def weights(self, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of the sparse and of the dense columns."""
        sparse, size, target = self._sparse, self._sparse.width, target.astype(np.float32)
        normal = LinearOperator(
            (size, size), lambda w: self._pull(sparse @ w) + self._penalty * w, dtype=np.float32
        )
        weights = cg(normal, self._pull(target), rtol=3e-3, maxiter=_MOST_STEPS)[0]
        return weights, self._dense_weights(target - sparse @ weights)[:-1]

    def restated(self, weights: np.ndarray, by: np.ndarray, penalty: float) -> np.ndarray:
        """Weights for the dense columns marked in `by` that best follow the scores of `weights`."""
        by = np.append(by, True)
        factor = _factored(self._products[by][:, by], penalty)
        return cho_solve(factor, (self._products[:, :-1] @ weights)[by], check_finite=False)[:-1]

    def _dense_weights(self, values: np.ndarray) -> np.ndarray:
        sums = np.append(values @ self._dense, values.sum())
        return cho_solve(self._factor, sums, check_finite=False).astype(np.float32)

    def _pull(self, values: np.ndarray) -> np.ndarray:
        """The dense columns are solved for exactly inside each step, which leaves few to take."""
        weights = self._dense_weights(values)
        return (values - self._dense @ weights[:-1] - weights[-1]) @ self._sparse


def _factored(products: np.ndarray, penalty: float) -> tuple[np.ndarray, bool]:
    """In place. `products` is symmetric, and its transpose is in the order that LAPACK takes."""
    products[np.diag_indices_from(products)] += penalty
    return cho_factor(products.T, overwrite_a=True, check_finite=False)
