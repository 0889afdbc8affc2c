"""Trains any classifier on a table of examples, through the shared loop."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from yeoron.sentiment.encoder import batch_by_length, tokenize
from yeoron.training.batches import plan_batches, tensors
from yeoron.training.loop import Record, Schedule, best_device, fit
from yeoron.training.networks import Classifier


@dataclass(frozen=True)
class Examples:
    texts: pl.Series
    targets: Tensor
    """A probability for each label."""
    offsets: Tensor
    """Added to the logits in training. Negative for a label that the text's file never gives."""
    weights: Tensor
    """How often a training text comes in an epoch, or what a dev text counts for."""

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Examples":
        columns = (table[name].to_numpy() for name in ("target", "offset", "weight"))
        return cls(table["text"], *(torch.tensor(array, dtype=torch.float32) for array in columns))

    def losses(self, logits: Tensor, rows: np.ndarray | slice = slice(None)) -> Tensor:
        shifted = logits.float() + self.offsets[rows]
        return cross_entropy(shifted, self.targets[rows], reduction="none")

    def mean_loss(self, logits: Tensor) -> Tensor:
        return self.losses(logits) @ self.weights / self.weights.sum()


@dataclass(frozen=True)
class Training:
    epochs: float
    learning_rate: float
    batch_tokens: int = 1024
    checks: int = 10
    patience: int | None = None
    weight_decay: float = 0.01
    token_dropout: float = 0.0
    """The share of tokens left out of a training text, so that no one word is relied on."""
    learning_rates: dict[str, float] = field(default_factory=dict)
    mixed_precision: bool = True
    seed: int = 0
    device: str | None = None

    def schedule(self, steps: int) -> Schedule:
        return Schedule(
            steps,
            self.learning_rate,
            check_every=-(-steps // self.checks),
            patience=self.patience,
            weight_decay=self.weight_decay,
            seed=self.seed,
            mixed_precision=self.mixed_precision,
        )


def predict(classifier: Classifier, rows: list[list[int]]) -> Tensor:
    batches = batch_by_length(np.array([len(row) for row in rows]), 2048)
    device = classifier.head.weight.device
    logits = [classifier(**tensors([rows[row] for row in batch], device))[0] for batch in batches]
    return torch.cat(logits).float().cpu()[np.argsort(np.concatenate(batches))]


def calibrating_factor(logits: Tensor, dev: Examples) -> float:
    """Return the factor on `logits` that fits the dev texts best."""
    # A dev split too small to hold an error must not make a model sure of everything.
    factors = np.geomspace(0.2, 2.0 if len(logits) >= 200 else 1.0, 60).round(3).tolist()
    return min(factors, key=lambda factor: dev.mean_loss(factor * logits).item())


def train_classifier(
    classifier: Classifier,
    tokenizer: Tokenizer,
    train: Examples,
    dev: Examples,
    training: Training,
    checkpoint: Path | None = None,
    auxiliary_loss: Callable[[Tensor, Tensor, Tensor], Tensor] | None = None,
    optimizer: torch.optim.Optimizer | None = None,
) -> Record:
    """`auxiliary_loss` is given a batch's states, ids and mask."""
    rows, dev_rows = tokenize(tokenizer, train.texts), tokenize(tokenizer, dev.texts)
    lengths = np.array([len(row) for row in rows])
    plan = plan_batches(
        lengths, train.weights.numpy(), training.epochs, training.batch_tokens, training.seed
    )
    # A batch of long texts holds few of them, and each should count as much as a short one.
    usual_size = sum(map(len, plan)) / len(plan)
    device = best_device(training.device)
    classifier.to(device)

    def loss_at(step: int) -> Tensor:
        inputs = tensors([rows[row] for row in plan[step]], device)
        logits, _, states = classifier(**_drop_tokens(inputs, training.token_dropout))
        loss = train.losses(logits.cpu(), plan[step]).sum() / usual_size
        return loss + auxiliary_loss(states, *inputs.values()) if auxiliary_loss else loss

    def dev_loss() -> float:
        logits = predict(classifier, dev_rows)
        with torch.autocast("cpu", enabled=False):
            # As it will be once calibrated, or growing sure would look like getting worse.
            return dev.mean_loss(calibrating_factor(logits, dev) * logits).item()

    schedule = training.schedule(len(plan))
    record = fit(
        classifier, loss_at, dev_loss, schedule, checkpoint, training.learning_rates, optimizer
    )
    classifier.cpu()
    return record


def _drop_tokens(inputs: dict[str, Tensor], share: float) -> dict[str, Tensor]:
    """Hide tokens from attention and pooling, never a text's first."""
    if not share:
        return inputs
    kept = torch.rand(inputs["mask"].shape) >= share
    kept[:, 0] = True
    return {**inputs, "mask": inputs["mask"] * kept.to(inputs["mask"].device)}
