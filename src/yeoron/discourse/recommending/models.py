"""The two recommenders. Each estimates people's departures on the items they have not met."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_array

from yeoron.discourse.recommending.tastes import Tastes
from yeoron.geometry import unit_rows

_PANEL = 4_000
"""People are compared with this many of the more active, so time grows with people, not pairs."""


class ByItems:
    """Each item is regressed on all the others (Steck's EASE), so like items share their say."""

    settings: Sequence[float] = (1.0, 0.1, 4.0, 16.0)
    """The ridge, in units of an average item's sum of squares. The first serves tiny tables."""

    def __init__(self, tastes: Tastes) -> None:
        cells = tastes.departures
        self.cells, self.gram = cells, (cells.T @ cells).toarray()

    def use(self, setting: float) -> None:
        ridged = self.gram.copy()
        ridged[np.diag_indices_from(ridged)] += setting * self.gram.diagonal().mean() + 1
        inverse = inv(ridged, overwrite_a=True, check_finite=False)
        self.weights = np.ascontiguousarray(inverse / -inverse.diagonal())
        np.fill_diagonal(self.weights, 0)

    def departures(self, people: np.ndarray) -> np.ndarray:
        return self.cells[people] @ self.weights


class ByPeople:
    """The mean of a person's nearest neighbours, each counting by their cosine."""

    settings: Sequence[float] = (40, 15, 120, 360)
    """How many neighbours. The first serves tiny tables."""

    def __init__(self, tastes: Tastes) -> None:
        cells = tastes.departures
        cast = np.diff(cells.indptr)
        active = np.random.default_rng(0).permutation(len(cast))
        active = active[np.argsort(-cast[active].clip(max=2 * np.median(cast)), kind="stable")]
        self.panel = np.sort(active[:_PANEL])
        self.theirs = cells[self.panel]
        if not tastes.are_signed:  # Sharing an item that nearly everyone backs says little.
            rarity = np.log1p(len(cast) / np.bincount(cells.indices).clip(1))
            cells = csr_array(
                (cells.data * np.sqrt(rarity[cells.indices]), cells.indices, cells.indptr),
                cells.shape,
            )
        self.profiles = unit_rows(cells, damping=2)
        self.columns = np.ascontiguousarray(self.profiles[self.panel].toarray().T)

    def use(self, setting: float) -> None:
        self.neighbours = min(int(setting), len(self.panel))

    def departures(self, people: np.ndarray) -> np.ndarray:
        likeness = self.profiles[people] @ self.columns
        seats = np.searchsorted(self.panel, people).clip(max=len(self.panel) - 1)
        themselves = np.flatnonzero(self.panel[seats] == people)
        likeness[themselves, seats[themselves]] = 0
        nearest = np.argpartition(likeness, -self.neighbours, axis=1)[:, -self.neighbours :]
        weights = np.take_along_axis(likeness, nearest, 1).clip(0)
        weights /= weights.sum(axis=1, keepdims=True) + 1e-6
        starts = np.arange(len(people) + 1) * self.neighbours
        chosen = csr_array((weights.ravel(), nearest.ravel(), starts), likeness.shape)
        return (chosen @ self.theirs).toarray()


MODELS: dict[str, type[ByItems | ByPeople]] = {"items": ByItems, "people": ByPeople}
