"""Whether people differ by more than shuffled votes would. Any cloud can be cut into groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from yeoron.discourse.camps.placing import Differences
from yeoron.discourse.votes import Votes

SHUFFLES = 30
_DEVIATIONS = 4  # The largest eigenvalue has a long right tail: this passes about one in 300.
_SAMPLE_VOTES = 150_000

Shuffle = Callable[[Votes, np.random.Generator], Votes]


@dataclass(frozen=True)
class Evidence:
    share: float
    """Of the differences between people, the share along the first axis."""
    shuffled: float
    """The same, on average, once each item's votes are dealt out anew."""
    axes: int
    """How many axes stand above chance."""
    beyond_level: bool
    """Whether people differ in more than how much they agree with, or back."""


def weigh(votes: Votes, most_axes: int) -> Evidence:
    rng = np.random.default_rng(0)
    people = len(votes.people)
    size = max(1_000, people * _SAMPLE_VOTES // votes.matrix.nnz)
    votes = votes.of(np.sort(rng.permutation(people)[:size]))

    def against(shuffle: Shuffle, count: int, own_level: bool) -> tuple[float, float, int]:
        shares = Differences.of(votes, own_level).axes(count)[1]
        nulls = [Differences.of(shuffle(votes, rng), own_level).axes(1)[1] for _ in range(SHUFFLES)]
        bar = np.mean(nulls) + _DEVIATIONS * np.std(nulls, ddof=1) + 1e-6
        return float(shares[0]), float(np.mean(nulls)), int((shares > bar).sum())

    share, shuffled, axes = against(_within_items, most_axes, True)
    by_person = _within_people if votes.has_sides else _by_popularity
    return Evidence(share, shuffled, axes, bool(axes and against(by_person, 1, False)[2]))


def _within_items(votes: Votes, rng: np.random.Generator) -> Votes:
    """Each item keeps its votes. Where it is known who was asked, they stay the ones asked."""
    cells = votes.matrix.tocsc()
    if votes.has_sides:
        cells.data = _shuffled_runs(cells.data, cells.indptr, rng)
    else:
        people = len(votes.people)
        drawn = [rng.choice(people, n, replace=False) for n in np.diff(cells.indptr) if n]
        cells = type(cells)((cells.data, np.concatenate(drawn), cells.indptr), cells.shape)
    return replace(votes, matrix=cells.tocsr())


def _within_people(votes: Votes, rng: np.random.Generator) -> Votes:
    values = _shuffled_runs(votes.matrix.data, votes.matrix.indptr, rng)
    return replace(votes, matrix=votes.holding(values))


def _by_popularity(votes: Votes, rng: np.random.Generator) -> Votes:
    """Each person gives as many signatures as before, to items drawn by their popularity."""
    counts, shape = np.ceil(votes.matrix.data).astype(np.int64), votes.matrix.shape
    if counts.sum() > shape[0] * shape[1]:
        totals = votes.holding(counts).sum(axis=1)
        drawn = csr_array(rng.multinomial(totals, votes.by_item(counts) / counts.sum()))
    else:
        items = rng.permutation(np.repeat(votes.matrix.indices, counts))
        drawn = csr_array((np.ones(len(items)), (np.repeat(votes.owners, counts), items)), shape)
    return replace(votes, matrix=drawn)


def _shuffled_runs(values: np.ndarray, starts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    runs = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return values[np.argsort(runs + rng.random(len(values)))]
