"""Fits the n-gram model: a logistic regression with weights for all heads and for each."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from safetensors.numpy import save_file
from scipy.sparse import csr_array
from torch import Tensor, nn

from yeoron.sentiment.classes import TONES
from yeoron.sentiment.ngrams import UNUSED, hash_ngrams
from yeoron.training.batches import plan_batches
from yeoron.training.classifier import Examples
from yeoron.training.loop import Schedule, fit
from yeoron.training.tone.heads import GROUPS

_SMOOTHING = 10.0
_LEAST_REACH = 0.5
_CONTRASTS = (
    torch.tensor([[-1.0, 0.0, 1.0], [-1.0, 2.0, -1.0]]) / torch.tensor([[2.0], [6.0]]).sqrt()
)
"""Three logits have two degrees of freedom, so two columns a group are enough."""


class NgramRegression(nn.Module):
    def __init__(self, train: Examples, bits: int) -> None:
        super().__init__()
        self.bits = bits
        self.weights = nn.Parameter(torch.zeros(2**bits, 2 * GROUPS + 2))
        self.bias = nn.Parameter(torch.zeros(GROUPS * len(TONES)))
        self.reach = self._reach(train)
        self.to_logits = torch.block_diag(*[_CONTRASTS] * GROUPS)
        # The last two columns add to every head but not to the gate.
        shared = torch.cat([torch.eye(2).repeat(1, GROUPS - 1), torch.zeros(2, 2)], dim=1)
        self.to_columns = torch.cat([torch.eye(2 * GROUPS), SHARED * shared])

    def _buckets(self, texts: pl.Series) -> tuple[Tensor, Tensor]:
        """Return the buckets of the texts' n-grams, the text that each is in, and the lengths."""
        buckets, starts = hash_ngrams(texts, self.bits)
        owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=buckets.shape[1]))
        return torch.from_numpy(buckets.astype(np.int64)), torch.from_numpy(owners)

    def _reach(self, train: Examples) -> Tensor:
        """Wang and Manning's naive Bayes ratios, which ease the penalty on telling n-grams."""
        counts = torch.zeros(len(TONES), len(self.weights))
        mass = (train.targets * train.weights[:, None]).T
        for start in range(0, len(train.texts), 20_000):
            buckets, owners = self._buckets(train.texts.slice(start, 20_000))
            for kind in buckets:
                counts.index_add_(1, kind, mass[:, start + owners])
        prior = counts.sum(1, keepdim=True) / counts.sum()
        lift = (counts / prior + _SMOOTHING).log()
        reach = _LEAST_REACH + (lift - lift.mean(0)).abs().mean(0)
        reach[UNUSED] = 0
        return reach[:, None]

    def forward(self, texts: pl.Series) -> Tensor:
        buckets, owners = self._buckets(texts)
        flat = buckets.T.flatten()
        scales = self.reach[flat, 0] / owners.bincount().sqrt()[owners].repeat_interleave(
            len(buckets)
        )
        matrix = csr_array(
            (scales.numpy(), flat.numpy(), np.r_[0, owners.bincount().cumsum(0) * len(buckets)]),
            shape=(len(texts), len(self.weights)),
        )
        totals = _SparseProduct.apply(self.weights, matrix)
        return totals @ self.to_columns @ self.to_logits + self.bias

    def save(self, path: Path) -> None:
        weights = (self.weights.detach() * self.reach) @ self.to_columns
        steps = weights.abs().amax(0) / 127
        tensors = {
            "weights": (weights / steps).round().to(torch.int8),
            "to_logits": steps[:, None] * self.to_logits,
            "bias": self.bias.detach(),
        }
        save_file({name: tensor.numpy() for name, tensor in tensors.items()}, path)


class _SparseProduct(torch.autograd.Function):
    """SciPy's product, many times faster here than the backward pass of torch's own."""

    @staticmethod
    def forward(context: Any, weights: Tensor, matrix: csr_array) -> Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ weights.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(context.matrix.T @ gradient.numpy()), None


SHARED = 1.0


def train_ngrams(
    train: Examples,
    dev: Examples,
    bits: int = 19,
    penalty: float = 1.0,
    epochs: float = 4,
    rate: float = 0.1,
) -> NgramRegression:
    model = NgramRegression(train, bits)
    ones = np.ones(len(train.texts))
    plan = plan_batches(ones, ones, epochs, tokens=16_384, seed=0)

    def loss_at(step: int) -> Tensor:
        rows = plan[step]
        losses = train.losses(model(train.texts.gather(rows)), rows) * train.weights[rows]
        return losses.mean() + penalty * model.weights.square().sum() / len(ones)

    schedule = Schedule(len(plan), rate, len(plan), weight_decay=0, mixed_precision=False)
    fit(model, loss_at, lambda: dev.mean_loss(model(dev.texts)).item(), schedule)
    return model
