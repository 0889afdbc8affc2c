"""Fits the n-gram models: logistic regressions over hashed character n-grams."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from safetensors.numpy import save
from scipy.sparse import csr_array
from torch import Tensor, nn

from yeoron.sentiment.ngrams import UNUSED, hash_ngrams
from yeoron.training.batches import plan_batches
from yeoron.training.classifier import Examples
from yeoron.training.loop import Schedule, fit
from yeoron.training.rounding import in_int8
from yeoron.training.tone.heads import GROUPS
from yeoron.training.tone.pairs import disagreement


@dataclass(frozen=True)
class Table:
    buckets: int
    spaces: bool
    penalty: float
    agreement: float
    """What a difference between a text and its twin costs."""
    to_columns: Tensor
    """From the weights that are trained to the columns that are stored."""
    to_logits: Tensor


# Three logits have two degrees of freedom, so two columns a group are enough.
_CONTRASTS = nn.functional.normalize(torch.tensor([[-1.0, 0.0, 1.0], [-1.0, 2.0, -1.0]]))
_TO_EVERY_HEAD = torch.tensor([[1.0] * (GROUPS - 1) + [0.0]])  # The last group is the gate.
# The bucket counts are what the 30 MB of the shipped model leave room for.
HEADS = Table(
    buckets=440_009,
    spaces=True,
    penalty=0.6,
    agreement=2.0,
    # Two more columns add to every head, so that the heads share what they learn.
    to_columns=torch.cat([torch.eye(2 * GROUPS), 0.7 * torch.kron(_TO_EVERY_HEAD, torch.eye(2))]),
    to_logits=torch.block_diag(*[_CONTRASTS] * GROUPS),
)
# The reviews have millions of n-grams and careless spacing, and one column serves them.
POLARITY = Table(
    2_500_009, False, 0.6, 0.5, torch.eye(1), torch.kron(_TO_EVERY_HEAD, _CONTRASTS[:1])
)


class _SparseProduct(torch.autograd.Function):
    """A SciPy matrix times torch weights."""

    @staticmethod
    def forward(context: Any, weights: Tensor, matrix: csr_array) -> Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ weights.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(context.matrix.T @ gradient.numpy()), None


class NgramRegression(nn.Module):
    def __init__(self, table: Table, train: Examples) -> None:
        super().__init__()
        self.table = table
        self.weights = nn.Parameter(torch.zeros(table.buckets, len(table.to_columns)))
        self.bias = nn.Parameter(torch.zeros(table.to_logits.shape[0]))
        self.reach = self._reach(train)

    def _counts(self, texts: pl.Series) -> tuple[csr_array, np.ndarray]:
        """Return a row of bucket counts for each text, and the texts' lengths."""
        buckets, starts = hash_ngrams(texts, self.table.buckets, self.table.spaces)
        bounds = np.append(starts, buckets.shape[1])
        entries = (np.ones(buckets.size, np.float32), buckets.T.ravel(), bounds * len(buckets))
        return csr_array(entries, shape=(len(texts), self.table.buckets)), np.diff(bounds)

    def _reach(self, train: Examples) -> Tensor:
        """Ease the penalty on rare n-grams, and on telling ones (Wang and Manning, 2012)."""
        mass = (train.targets * train.weights[:, None]).numpy()
        mass = mass[:, mass.any(axis=0)]
        counts = np.zeros((self.table.buckets, mass.shape[1]))
        for start in range(0, len(mass), 50_000):
            chunk = slice(start, start + 50_000)
            counts += self._counts(train.texts[chunk])[0].T @ mass[chunk]
        lift = np.log(counts * counts.sum() / counts.sum(axis=0) + 10)
        telling = 0.5 + np.abs(lift - lift.mean(axis=1, keepdims=True)).mean(axis=1)
        rarity = np.log(2 * mass.sum() / (counts.sum(axis=1) + 1)).clip(0.3) / 8
        reach = torch.tensor(telling * rarity, dtype=torch.float32)
        reach[UNUSED] = 0
        return reach[:, None]

    def forward(self, texts: pl.Series) -> Tensor:
        counts, lengths = self._counts(texts)
        totals = _SparseProduct.apply(self.weights * self.reach, counts) @ self.table.to_columns
        columns = totals / torch.from_numpy(lengths).sqrt()[:, None] + self.bias
        return columns @ self.table.to_logits

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """Write what `NgramModel` loads."""
        whole, steps = in_int8(((self.weights * self.reach) @ self.table.to_columns).numpy())
        tensors = {
            "weights": torch.from_numpy(whole),
            "to_logits": torch.from_numpy(steps.T) * self.table.to_logits,
            "bias": self.bias @ self.table.to_logits,
            "spaces": torch.tensor([self.table.spaces]),
        }
        path.write_bytes(save({name: tensor.numpy() for name, tensor in tensors.items()}))


def train_ngrams(table: Table, train: Examples, dev: Examples, twins: pl.Series) -> NgramRegression:
    model, has_twin = NgramRegression(table, train), twins.is_not_null().to_numpy()
    ones = np.ones(len(train.texts))
    plan = plan_batches(ones, ones, epochs=6, tokens=len(ones) // 30, seed=0)

    def loss_at(step: int) -> Tensor:
        rows = plan[step]
        paired = has_twin[rows]
        logits = model(pl.concat([train.texts.gather(rows), twins.gather(rows[paired])]))
        own, others = logits.split([len(rows), int(paired.sum())])
        losses = (train.losses(own, rows) * train.weights[rows]).sum()
        losses += table.agreement * disagreement(own[paired], others).sum()
        return losses / len(rows) + table.penalty * model.weights.square().sum() / len(ones)

    schedule = Schedule(len(plan), 0.05, len(plan), weight_decay=0, mixed_precision=False)
    fit(model, loss_at, lambda: dev.mean_loss(model(dev.texts)).item(), schedule)
    return model
