"""The steps of Bolukbasi et al. (2016), on unit vectors. A subspace is orthonormal columns."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from yeoron.errors import YeoronError
from yeoron.geometry import unit
from yeoron.progress import log

_AGREEING = 0.8
_DOMINANT = 0.4


def find_subspace(matrix: np.ndarray, pairs: np.ndarray, size: int) -> tuple[np.ndarray, float]:
    """The main directions of the pairs' differences, and the share of them that these hold.

    The first direction points toward the pairs' first words.
    """
    differences = (matrix[pairs[:, 0]] - matrix[pairs[:, 1]]).astype(np.float64)
    _, sizes, axes = np.linalg.svd(differences, full_matrices=False)
    if size > (rank := min(int((sizes > 1e-5).sum()), matrix.shape[1] - 1)):
        raise YeoronError(
            f"the pairs differ in {rank} directions, fewer than {size}. Give more pairs, or lower "
            "--dimensions."
        )
    forward = (differences @ axes[0] > 0).mean()
    if max(forward, 1 - forward) < _AGREEING and sizes[0] ** 2 < _DOMINANT * (sizes**2).sum():
        # In a small corpus, a few pairs' frequencies or topics can outweigh the attribute.
        log.info("The pairs disagree along their first singular vector, so their mean is used.")
        mean = unit(unit(differences).mean(axis=0))
        axes = np.vstack([mean, np.linalg.svd(outside(differences, mean[:, None]), False)[2]])
    subspace = axes[:size].T * (1 if differences[0] @ axes[0] > 0 else -1)
    share = ((differences @ subspace) ** 2).sum() / (sizes**2).sum()
    return subspace.astype(np.float32), float(share)


def outside(rows: np.ndarray, subspace: np.ndarray) -> np.ndarray:
    return rows - rows @ subspace @ subspace.T


def neutralize(rows: np.ndarray, subspace: np.ndarray) -> np.ndarray:
    return unit(outside(rows, subspace))


def equalize(
    matrix: np.ndarray, pairs: np.ndarray, subspace: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs' rows, and new vectors for them that differ only inside the subspace.

    Pairs that share a word are moved together, since one at a time would undo each other.
    """
    rows, ends = np.unique(pairs, return_inverse=True)
    links = coo_array((np.ones(len(pairs)), ends.reshape(-1, 2).T), (len(rows),) * 2).tocsr()
    family = connected_components(links, directed=False)[1]
    moved = np.empty((len(rows), matrix.shape[1]), np.float32)
    for start in np.unique(family, return_index=True)[1]:
        members, before = breadth_first_order(links, start, directed=False)
        side = {start: 1}
        for member in members[1:]:
            side[member] = -side[before[member]]
        sides, vectors = np.array(list(side.values())), matrix[rows[members]]
        one, other = vectors[sides > 0].mean(axis=0), vectors[sides < 0].mean(axis=0)
        shared = outside((one + other) / 2, subspace)
        apart = unit((one - other) @ subspace @ subspace.T) * np.sqrt(max(0, 1 - shared @ shared))
        moved[members] = shared + sides[:, None] * apart
    return rows, moved
