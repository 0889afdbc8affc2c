"""Votes split into what an item gets from anyone, and how each person departs from that."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from yeoron.discourse.votes import Votes

_DENSE = 0.4
"""Where more of a table of counts is filled, the size of a count says more than its presence."""


@dataclass(frozen=True)
class Tastes:
    usual: np.ndarray
    """Each item's score for someone of whom nothing is known."""
    departures: csr_array
    """People by items."""
    are_signed: bool
    """Whether departures fall on both sides of `usual`, or only mark what was backed."""
    reach: np.ndarray | None = None
    """For votes, the share of people who voted on each item."""

    @classmethod
    def of(cls, votes: Votes) -> "Tastes":
        values, item, people = votes.matrix.data, votes.matrix.indices, len(votes.people)
        voters, reach = votes.by_item(), None
        if votes.has_sides:
            # Of all people, not of its voters, so that a few early votes cannot top a list.
            usual = votes.by_item(values.clip(0)) / people
            departures = values - (votes.by_item(values) / (voters + 1))[item]
            reach = ((voters + 1) / people).astype(np.float32)
        elif votes.kind == "counts" and len(values) > _DENSE * people * len(voters):
            values = np.log1p(values)
            usual = votes.by_item(values) / (voters + 1)
            departures = values - usual[item]
            size = votes.by_person(departures) / votes.cast.clip(1)
            departures -= size[votes.owners]
        else:
            usual = 1e-3 * voters / people  # Popularity only settles ties.
            marks = votes.holding(np.log2(1 + values).astype(np.float32))
            return cls(usual.astype(np.float32), marks, False)
        cells = votes.holding(departures.astype(np.float32))
        return cls(usual.astype(np.float32), cells, True, reach)


def best_of(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's highest scores, highest first."""
    count = min(count, scores.shape[1])
    best = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1)
    order = np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable")
    return np.take_along_axis(best, order, 1)
