"""Vectors at length 1, whose products are cosines."""

import numpy as np
from scipy.sparse import csr_array


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, in the same float type. A row of zeros stays zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / lengths.clip(1e-12)


def unit_rows(rows: csr_array, weights: np.ndarray | None = None, damping: float = 0) -> csr_array:
    """The same for sparse rows, in float32, after each column is multiplied by its weight.

    `damping`, in typical cells, keeps a row with few cells from seeming very like another.
    """
    values = rows.data if weights is None else rows.data * weights[rows.indices]
    values, sizes = values.astype(np.float32), np.diff(rows.indptr)
    squares = np.add.reduceat(values**2, rows.indptr[:-1][sizes > 0])
    squares += damping * squares.sum() / max(1, rows.nnz)
    values /= np.repeat(np.sqrt(squares).clip(1e-9), sizes[sizes > 0])
    return csr_array((values, rows.indices, rows.indptr), rows.shape)
