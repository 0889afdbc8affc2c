"""The Korean sets draw the line around neutral differently, so each kind of text has a head."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from yeoron.training.classifier import Examples

HEADS = {
    "news": ["comments", "headlines", "written"],
    "forums": ["kodoli", "kote"],
    "reviews": ["nsmc", "shopping"],
}
_FORUMS, _REVIEWS = 1, 2
GROUPS = len(HEADS) + 1
"""Logits come in threes: one group a head, then the gate, which says what kind a text is."""


@dataclass(frozen=True)
class HeadedExamples(Examples):
    heads: Tensor
    gate_weight: float

    @classmethod
    def with_heads(cls, table: pl.DataFrame, gate_weight: float) -> "HeadedExamples":
        index = {name: head for head, names in enumerate(HEADS.values()) for name in names}
        heads = torch.tensor(table["source"].replace_strict(index).to_numpy())
        return cls(**vars(Examples.of(table)), heads=heads, gate_weight=gate_weight)

    def losses(self, logits: Tensor, rows: np.ndarray | slice = slice(None)) -> Tensor:
        groups, heads = logits.float().unflatten(1, (GROUPS, -1)), self.heads[rows]
        gate = cross_entropy(groups[:, -1], heads, reduction="none")
        own = groups[torch.arange(len(heads)), heads]
        # Reviews have no neutral label, so their head learns that from the forums.
        borrowed = (heads == _FORUMS) * super().losses(groups[:, _REVIEWS], rows)
        return super().losses(own, rows) + 0.3 * borrowed + self.gate_weight * gate
