"""Trains MILNET or HierNet on labels of whole texts, through the shared loop."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.utils.checkpoint import checkpoint as recomputed

from yeoron.progress import progress
from yeoron.sentiment.encoder import batch_by_length, whole_reader, windows_of
from yeoron.sentiment.segments import Unit, split
from yeoron.training.batches import plan_batches, tensors
from yeoron.training.classifier import Examples, Training, calibrating_factor
from yeoron.training.hierarchy import DocumentNetwork, SegmentClassifier
from yeoron.training.loop import best_device, fit

SEGMENT_LOSS = 0.15
"""Each segment also guesses its text's label alone, or one little attended learns nothing."""
NARROWNESS_LOSS = 0.05
"""Or one segment takes all the attention, and the other side of a mixed review is lost."""
SHUT_GATE_LOSS = 0.005
"""A text's widest gate is drawn toward 1, which gives the gates one scale in all texts."""
_BATCH_TOKENS = 1_024
_KEPT_BATCHES = 16
"""Past so many, a step works a batch's activations out again, so that a book fits in memory."""


def segment_states(classifier: SegmentClassifier, rows: list[list[int]]) -> Tensor:
    batches = batch_by_length(np.array([len(row) for row in rows]), _BATCH_TOKENS)
    states = []
    for number, batch in enumerate(batches):
        ids, mask = tensors([rows[row] for row in batch], classifier.centre.device).values()
        if number >= _KEPT_BATCHES and torch.is_grad_enabled():
            states.append(recomputed(classifier.encode, ids, mask, use_reentrant=False))
        else:
            states.append(classifier.encode(ids, mask))
    return torch.cat(states).float()[np.argsort(np.concatenate(batches))]


@dataclass
class Documents:
    rows: list[list[int]]
    """The token ids of every segment of every text."""
    counts: np.ndarray
    states: Tensor | None = None
    """What a frozen encoder gives for `rows`."""

    @classmethod
    def of(cls, texts: pl.Series, tokenizer: Tokenizer, unit: Unit) -> "Documents":
        segments = split(texts, unit)
        whole, limit = whole_reader(tokenizer)
        windows = windows_of(whole, segments["text"], limit)
        return cls(windows.rows, np.bincount(segments["number"], windows.counts).astype(int))

    def __post_init__(self) -> None:
        self.starts = np.cumsum(self.counts) - self.counts
        self.tokens = np.add.reduceat([len(row) for row in self.rows], self.starts)

    @torch.no_grad()
    def encode_once(self, classifier: SegmentClassifier, precision: torch.autocast) -> Tensor:
        chunks = []
        with progress("Encoding", len(self.rows)) as advance, precision:
            for start in range(0, len(self.rows), 4_096):
                chunks.append(segment_states(classifier.eval(), self.rows[start : start + 4_096]))
                advance(len(chunks[-1]))
        self.states = torch.cat(chunks)
        return self.states

    def read(self, network: DocumentNetwork, texts: np.ndarray) -> list[Tensor]:
        """Return the logits of these texts, those of their segments, and the segments' gates."""
        places = np.concatenate(
            [self.starts[text] + np.arange(self.counts[text]) for text in texts]
        )
        if self.states is None:
            states = segment_states(network.segments, [self.rows[place] for place in places])
        else:
            states = self.states[places]
        return [found.cpu() for found in network(states, torch.from_numpy(self.counts[texts]))]

    def predict(self, network: DocumentNetwork) -> Tensor:
        batches = batch_by_length(self.counts, 1_024)
        logits = torch.cat([self.read(network, batch)[0] for batch in batches])
        return logits[np.argsort(np.concatenate(batches))]


def train_documents(
    network: DocumentNetwork,
    tokenizer: Tokenizer,
    train: Examples,
    dev: Examples,
    training: Training,
    unit: Unit,
    checkpoint: Path | None = None,
) -> dict[str, float | list[float]]:
    """Return the factor and the bias that calibrate the logits of whole texts."""
    device = best_device(training.device)
    network.to(device)
    seen, unseen = (Documents.of(examples.texts, tokenizer, unit) for examples in (train, dev))
    body = network.segments.body
    if not any(weight.requires_grad for weight in body.parameters()):
        precision = training.schedule(1).precision(device.type)
        network.segments.centre_on(seen.encode_once(network.segments, precision))
        unseen.encode_once(network.segments, precision)
        network.segments.body = torch.nn.Identity()  # type: ignore[assignment]  # Not checkpointed.
    # The mix of labels is kept out of the network, or most reviews being glad would make a
    # sentence that says nothing look glad.
    prior = (train.targets.sum(0) + 1).log().log_softmax(0)
    train, dev = (replace(each, offsets=each.offsets + prior) for each in (train, dev))
    plan = plan_batches(
        seen.tokens, train.weights.numpy(), training.epochs, training.batch_tokens, training.seed
    )
    usual_size = sum(map(len, plan)) / len(plan)

    def loss_at(step: int) -> Tensor:
        texts = plan[step]
        whole, segments, gates = seen.read(network, texts)
        weights = gates / gates.sum(1, keepdim=True)
        loss = train.losses(whole, texts).sum() - SHUT_GATE_LOSS * gates.amax(1).log().sum()
        loss = loss + NARROWNESS_LOSS * (weights * (weights + 1e-9).log()).sum()
        if network.architecture == "milnet":
            owners = texts.repeat(seen.counts[texts])
            alone = train.losses(segments, owners) / torch.from_numpy(seen.counts[owners])
            loss = loss + SEGMENT_LOSS * alone.sum()
        return loss / usual_size

    def dev_loss() -> float:
        logits = unseen.predict(network)
        with torch.autocast("cpu", enabled=False):
            return dev.mean_loss(calibrating_factor(logits, dev) * logits).item()

    schedule = training.schedule(len(plan))
    fit(network, loss_at, dev_loss, schedule, checkpoint, training.learning_rates)
    with torch.no_grad():
        factor = calibrating_factor(unseen.predict(network), dev)
    network.segments.body = body
    network.cpu().eval()
    return {"encoder": factor, "bias": [round(value, 4) for value in prior.tolist()]}
