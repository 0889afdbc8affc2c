"""What is learned from signatures, and how it adds up to a score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from yeoron.petitions.design import REASONS, Columns
from yeoron.petitions.neighbours import Precedents, company_parts
from yeoron.petitions.ranges import periods, standings
from yeoron.petitions.ridge import Ridge

_PENALTIES = {1_000: 4.0, 5_000: 7.0}
"""By the number of petitions. More of them bring more columns of rare grams."""
_PEERS = 130
"""A petition is learned against so few in a row that a busy week's words get no credit for it."""


@dataclass(frozen=True)
class Weights:
    grams: np.ndarray
    dense: np.ndarray
    """For each dense column, its weight in each reason."""
    usual: np.ndarray
    """Each reason's mean part in the scores of the petitions that were learned."""
    precedents: Precedents

    @classmethod
    def of(cls, columns: Columns, signatures: np.ndarray) -> "Weights":
        target = _target(signatures)
        penalty = float(np.interp(len(target), list(_PENALTIES), list(_PENALTIES.values())))
        ridge = Ridge(columns.grams, columns.dense, penalty)
        grams, dense = ridge.weights(target)
        by_reason = _by_reason(ridge, columns.reasons, dense)
        usual = _linear_parts(columns, grams, by_reason).mean(axis=0)
        return cls(grams, by_reason, usual, Precedents.of(columns.places, target))

    def parts(self, columns: Columns) -> np.ndarray:
        """Each reason's part in each score."""
        parts = _linear_parts(columns, self.grams, self.dense) - self.usual
        company = company_parts(columns.places, parts.sum(axis=1), columns.days)
        parts[:, REASONS.index("crowd")] += company
        parts[:, REASONS.index("precedent")] += self.precedents.parts(columns.places)
        return parts


def _target(signatures: np.ndarray) -> np.ndarray:
    """Ranks order the many best. Logarithms, and a soft step near the top, find the few."""
    standing = standings(signatures, _PEERS)
    logs = np.concatenate([_standard(p) for p in periods(np.log1p(signatures), _PEERS)])
    return 0.25 * standing + 0.25 * logs + 0.5 * _standard(expit(3 * (standing - 1)))


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-6)


def _linear_parts(columns: Columns, grams: np.ndarray, dense: np.ndarray) -> np.ndarray:
    parts = (columns.dense @ dense.astype(np.float32)).astype(np.float64)
    parts[:, REASONS.index("wording")] += columns.grams @ grams
    return parts


def _by_reason(ridge: Ridge, reasons: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What of the interplay follows one measure alone is put down to that measure's reason."""
    place = np.eye(len(REASONS))
    names = np.array(REASONS)[reasons]
    waves, measures = names == "interplay", np.isin(names, ["wording", "crowd", "style", "names"])
    moved = np.zeros((len(weights), 1))
    moved[measures, 0] = ridge.restated(weights * waves, measures, 0.1)
    own = place[reasons]
    return weights[:, None] * own + moved * (own - place[REASONS.index("interplay")])
