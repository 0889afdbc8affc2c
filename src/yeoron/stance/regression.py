"""Logistic regression that starts from another model's answers."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from yeoron.sentiment.model import softmax


def fit_weights(
    features: csr_array | np.ndarray,
    answers: np.ndarray,
    offset: np.ndarray | float = 0.0,
    importance: np.ndarray | float = 1.0,
    steps: int = 60,
) -> np.ndarray:
    """The likeliest weights under a standard normal prior, so a feature's scale is its say.

    `answers` has a row of class probabilities for each row of features.
    """
    shape = (features.shape[1], answers.shape[1])
    counted = np.reshape(importance, (-1, 1))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        p = softmax(features @ flat.reshape(shape).astype(np.float32) + offset)
        slope = features.T @ (counted * (p - answers)).astype(np.float32)
        return flat @ flat / 2 - (counted * answers * np.log(p + 1e-30)).sum(), flat + slope.ravel()

    options = {"maxiter": steps, "maxcor": 6, "ftol": 1e-5}
    found = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape).astype(np.float32)
