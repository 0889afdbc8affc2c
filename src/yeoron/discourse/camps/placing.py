"""People as points: the main ways in which their votes differ."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from yeoron.discourse.votes import Votes
from yeoron.geometry import unit

_DENSE_ITEMS = 300


@dataclass(frozen=True)
class Differences:
    """How each person differs from the crowd: `cells - outer(along, trend)`, never made dense."""

    cells: csr_array
    along: np.ndarray
    trend: np.ndarray

    @classmethod
    def of(cls, votes: Votes, own_level: bool = True) -> "Differences":
        """Without `own_level`, how readily a person agrees with anything is no difference."""
        values, (people, items) = votes.matrix.data.astype(np.float64), votes.matrix.shape
        if votes.kind == "backing":  # Else one popular item would split any crowd in two.
            backers = votes.by_item()
            values /= (backers + backers.mean())[votes.matrix.indices]
        if not votes.has_sides:
            # Hellinger profiles, less their common direction: what one backs, not how much.
            cells = votes.holding(np.sqrt(values / votes.by_person(values)[votes.owners]))
            trend = unit(cells.sum(axis=0))
            return cls(cells, cells @ trend, trend)
        # As in Polis, an empty cell stands at its item's mean.
        values -= (votes.by_item(values) / votes.by_item().clip(1))[votes.matrix.indices]
        if not own_level:
            values -= (votes.by_person(values) / votes.cast.clip(1))[votes.owners]
        return cls(votes.holding(values), np.zeros(people), np.zeros(items))

    def axes(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The principal axes as columns, and the share of all differences that lies along each."""
        cells, trend, items = self.cells, self.trend, len(self.trend)
        size = self.along @ self.along
        total = cells.data @ cells.data - size
        if total < 1e-9:
            return np.eye(items, count), np.zeros(count)
        pull = cells.T @ self.along - size * trend / 2

        def less_trend(product: np.ndarray, v: np.ndarray) -> np.ndarray:
            outer = np.multiply.outer
            return product - outer(pull, trend @ v) - outer(trend, pull @ v)

        if items <= _DENSE_ITEMS:
            blocks = (cells[at : at + 10_000].toarray() for at in range(0, cells.shape[0], 10_000))
            products = sum((block.T @ block for block in blocks), np.zeros((items, items)))
            gram = less_trend(products, np.eye(items))
            sizes, axes = np.linalg.eigh(gram)
        else:
            gram = LinearOperator(
                (items, items), lambda v: less_trend(cells.T @ (cells @ v), v), dtype=float
            )
            start = np.random.default_rng(0).normal(size=items)
            sizes, axes = eigsh(gram, count, v0=start, tol=1e-3)
        sizes, axes = sizes[::-1][:count], axes[:, ::-1][:, :count]
        axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
        spare = count - len(sizes)
        return np.pad(axes, ((0, 0), (0, spare))), np.pad(sizes / total, (0, spare))


def place(votes: Votes, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Everyone's place on the first axes, and the share of the differences along each."""
    differences = Differences.of(votes)
    axes, shares = differences.axes(count)
    places = differences.cells @ axes - np.outer(differences.along, differences.trend @ axes)
    if votes.has_sides:  # Polis's correction: few votes would leave a person near the middle.
        places *= np.sqrt(votes.items.height / votes.cast.clip(1))[:, None]
    return places, shares
