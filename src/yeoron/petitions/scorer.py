"""One fitted regression, with the ranges of its errors on later petitions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from yeoron.petitions.design import REASONS, Design
from yeoron.petitions.evidence import Background, Evidence
from yeoron.petitions.ranges import Ranges, standings
from yeoron.petitions.record import record_of, trials_of
from yeoron.petitions.weights import Weights

_OF_CROWD = np.isin(REASONS, ["crowd", "interplay"])


@dataclass(frozen=True)
class Scorer:
    design: Design
    weights: Weights
    ranges: Ranges
    lone_ranges: Ranges
    """For a petition that comes without the others of its day."""
    background: Background
    record: dict[str, Any]

    @classmethod
    def of(cls, evidence: Evidence, korean: bool) -> "Scorer":
        design, petitions = Design.of(evidence, korean), evidence.petitions
        columns, signatures = design.columns(evidence), petitions["signatures"].to_numpy()
        trials = trials_of(petitions)
        later = trials[-1]
        tried = [
            Weights.of(columns[trial.learned], signatures[trial.learned]).parts(
                columns[trial.tried]
            )
            for trial in trials
        ]
        scores = [parts.sum(axis=1) for parts in tried]
        standing = [standings(signatures[trial.tried]) for trial in trials]

        known = Ranges.of(scores[0], standing[0], signatures[later.learned])
        low, high = (known.quantile(scores[1], share) for share in (0.1, 0.9))
        record = record_of(scores[1], low, high, signatures[later.tried])
        record |= {"split": later.split, "learned": len(later.learned)}
        record["since"] = petitions["date"].cast(str)[int(later.tried[0])]

        lone = np.concatenate(tried)[:, ~_OF_CROWD].sum(axis=1)
        return cls(
            design,
            Weights.of(columns, signatures),
            Ranges.of(np.concatenate(scores), np.concatenate(standing), signatures),
            Ranges.of(lone, np.concatenate(standing), signatures),
            evidence.background(),
            record,
        )

    def parts(self, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
        """Each reason's part in each score, and which petitions come without their day's others."""
        parts = self.weights.parts(self.design.columns(evidence))
        lone = self.design.presence(evidence)[:, 0] < 0.5
        parts[np.ix_(lone, _OF_CROWD)] = 0
        return parts, lone
