"""Weights as small whole numbers, to ship."""

import numpy as np


def in_int8(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the size of a step in each column."""
    steps = np.maximum(np.abs(weights).max(axis=0, keepdims=True), 1e-9) / 127
    return (weights / steps).round().astype(np.int8), steps
