"""Hiding some of a table's votes, to choose a recommender's setting and to see if it helps."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from yeoron.discourse.recommending.models import ByItems, ByPeople
from yeoron.discourse.recommending.tastes import Tastes, best_of
from yeoron.discourse.votes import Votes
from yeoron.series.shares import Z_95

TOP = 10
_HIDDEN = 0.2
_MOST_PEOPLE = 2_000
_FEWEST_PEOPLE = 40


@dataclass(frozen=True)
class Check:
    """NDCG of the top ten: 1 if the hidden items that a person backed come first, in order."""

    people: int
    ours: float
    popularity: float
    margin_low: float
    margin_high: float

    def __str__(self) -> str:
        verdict = "better than" if self.margin_low > 0 else "not clearly better than"
        return (
            f"With a fifth of {self.people:,} people's items hidden, the lists found them "
            f"{verdict} ranking by popularity did: NDCG@{TOP} {self.ours:.3f} against "
            f"{self.popularity:.3f} (95% interval of the margin {self.margin_low:+.3f} to "
            f"{self.margin_high:+.3f})."
        )


def hold_out(votes: Votes, rng: np.random.Generator) -> tuple[Votes, csr_array]:
    """What is left, and the hidden cells, after hiding a fifth of some people's at random."""
    chosen = np.zeros(len(votes.people), bool)
    chosen[rng.permutation(np.flatnonzero(votes.cast >= 2))[:_MOST_PEOPLE]] = True
    hidden = chosen[votes.owners] & (rng.random(votes.matrix.nnz) < _HIDDEN)

    def part(kept: np.ndarray) -> csr_array:
        places = votes.owners[kept], votes.matrix.indices[kept]
        return csr_array((votes.matrix.data[kept], places), votes.matrix.shape)

    return replace(votes, matrix=part(~hidden)), part(hidden)


def without_known(scores: np.ndarray, known: csr_array) -> np.ndarray:
    scores[np.repeat(np.arange(len(scores)), np.diff(known.indptr)), known.indices] = -np.inf
    return scores


def ndcg(scores: np.ndarray, known: csr_array, hidden: csr_array) -> np.ndarray:
    gains = hidden.toarray().clip(0)
    found, ideal = (
        np.take_along_axis(gains, best_of(order, TOP), 1)
        for order in (without_known(scores.astype(np.float32), known), gains)
    )
    discount = 1 / np.log2(2 + np.arange(found.shape[1]))
    return (found @ discount) / (ideal @ discount)


def tune(votes: Votes, kind: type[ByItems | ByPeople]) -> tuple[float, float, Check | None]:
    """A setting and the departures' weight from half of the people, checked on the other half."""
    rng = np.random.default_rng(0)
    known, hidden = hold_out(votes, rng)
    people = rng.permutation(np.flatnonzero(((hidden > 0).sum(axis=1) > 0) & (known.cast > 0)))
    if len(people) < _FEWEST_PEOPLE:
        return kind.settings[0], 1.0, None
    tastes, (taught, asked) = Tastes.of(known), np.array_split(people, 2)
    model, trials = kind(tastes), []
    for setting in kind.settings:
        model.use(setting)
        departures = model.departures(taught)
        if tastes.are_signed:
            merit, weight = _explained(tastes, departures, hidden[taught])
        else:
            rows = known.matrix[taught], hidden[taught]
            merit, weight = ndcg(tastes.usual + departures, *rows).mean(), 1.0
        trials.append((merit, setting, weight))
    _, setting, weight = max(trials)
    model.use(setting)
    popular = np.tile(known.by_item(known.matrix.data.clip(0)), (len(asked), 1))
    ours, theirs = (
        ndcg(scores, known.matrix[asked], hidden[asked])
        for scores in (tastes.usual + weight * model.departures(asked), popular)
    )
    margin, reach = (ours - theirs).mean(), Z_95 * (ours - theirs).std(ddof=1) / np.sqrt(len(ours))
    figures = ours.mean(), theirs.mean(), margin - reach, margin + reach
    return setting, weight, Check(len(ours), *map(float, figures))


def _explained(tastes: Tastes, departures: np.ndarray, hidden: csr_array) -> tuple[float, float]:
    """The squared error that departures take off the hidden cells, and the weight that does it.

    On a small table this is far steadier than the order of a top ten.
    """
    cells = hidden.tocoo()
    guess = departures[cells.row, cells.col].astype(np.float64)
    if tastes.reach is not None:
        reach = tastes.reach[cells.col]
        guess, truth = guess / reach, cells.data.clip(0) - tastes.usual[cells.col] / reach
    else:
        reach, truth = np.ones(cells.nnz), np.log1p(cells.data) - tastes.usual[cells.col]
        truth -= (np.bincount(cells.row, truth) / np.bincount(cells.row).clip(1))[cells.row]
    shared = max(0.0, float((reach * guess) @ truth))
    weight = shared / (float((reach * guess) @ guess) + 1e-12)
    return shared * weight, weight
