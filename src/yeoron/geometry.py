"""Dense vectors."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, in the same float type. A row of zeros stays zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / lengths.clip(1e-12)
