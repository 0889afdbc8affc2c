"""A tall matrix kept in blocks of rows. Joining them, or taking most rows, would copy it all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Stack:
    blocks: Sequence[np.ndarray | csr_array]

    __array_ufunc__ = None  # So that NumPy leaves `values @ stack` to this class.

    @property
    def width(self) -> int:
        return self.blocks[0].shape[1]

    def __getitem__(self, rows: np.ndarray) -> "Stack":
        """`rows` are in rising order. A block that is taken whole is shared."""
        taken = np.zeros(sum(block.shape[0] for block in self.blocks), bool)
        taken[rows] = True
        return Stack([block if own.all() else block[own] for block, own in self._beside(taken)])

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return np.concatenate([block @ weights for block in self.blocks])

    def __rmatmul__(self, values: np.ndarray) -> np.ndarray:
        parts = (own @ block for block, own in self._beside(values))
        return sum(parts, np.zeros(self.width, np.float32))

    def _beside(self, values: np.ndarray) -> zip:
        """Each block with the values of its rows."""
        ends = np.cumsum([block.shape[0] for block in self.blocks])
        return zip(self.blocks, np.split(values, ends[:-1]), strict=True)
