"""Trains the network that will read one language of a user's model."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch

from yeoron.sentiment.encoder import tokenize, whole_reader
from yeoron.sentiment.segments import split
from yeoron.training.batches import in_windows
from yeoron.training.classifier import (
    Examples,
    Training,
    calibrating_factor,
    predict,
    train_classifier,
)
from yeoron.training.designs import Design, Start
from yeoron.training.documents import train_documents
from yeoron.training.export import SAMPLE_TEXTS, export, export_attention
from yeoron.training.hierarchy import Attention, DocumentNetwork, SegmentClassifier
from yeoron.training.resuming import first_tokenizer

MAX_BATCH_TOKENS = 8_192


@dataclass(frozen=True)
class Trained:
    start: Start
    settings: dict[str, Any]
    """Its `name`, and the factor (`encoder`) and `bias` that calibrate its logits."""
    sample: pl.Series
    """Texts like those that its encoder will read."""
    attention: Attention | None = None

    def save(self, folder: Path) -> None:
        name = self.settings["name"]
        export(self.start.classifier, self.start.tokenizer, self.sample, folder, name)
        if self.attention:
            export_attention(self.attention, folder, name)


def train_part(
    name: str, rows: pl.DataFrame, classes: int, design: Design, checkpoints: Path, device: str
) -> Trained:
    train, dev = rows.filter(split="train"), rows.filter(split="dev")
    if dev.is_empty():  # A rare language may have drawn no dev text.
        train, dev = train.slice(1), train.head(1)
    torch.manual_seed(design.seed)
    checkpoint = checkpoints / f"{name}.safetensors"
    start = design.start(name, train["text"], classes)
    start.tokenizer = tokenizer = first_tokenizer(start.tokenizer, checkpoint)
    if not design.reads_segments:
        train, dev = in_windows(train, tokenizer), in_windows(dev, tokenizer)
    training = replace(_training(train["text"], design, start), device=device)
    examples = Examples.of(train), Examples.of(dev)

    if isinstance(start.classifier, SegmentClassifier):
        network = DocumentNetwork(start.classifier, design.architecture)
        unit = design.unit or "sentence"
        calibration = train_documents(network, tokenizer, *examples, training, unit, checkpoint)
        sample = split(train["text"].sample(min(train.height, SAMPLE_TEXTS), seed=0), unit)["text"]
        return Trained(start, {"name": name, **calibration}, sample, network.attention)
    train_classifier(
        start.classifier, tokenizer, *examples, training, checkpoint, start.auxiliary_loss
    )
    with torch.no_grad():
        logits = predict(start.classifier, tokenize(tokenizer, dev["text"]))
    settings = {"name": name, "encoder": calibrating_factor(logits, examples[1]), "bias": 0.0}
    return Trained(start, settings, train["text"])


def _training(texts: pl.Series, design: Design, start: Start) -> Training:
    rows = tokenize(whole_reader(start.tokenizer)[0], texts.head(2_000))
    tokens = np.mean([len(row) for row in rows]) * np.clip(len(texts) / 30, 4, start.batch_size)
    new_layers = ("head", "attention", "segments.neck", "segments.head")
    fresh_rate = max(1e-3, start.learning_rate)
    is_frozen = not any(weight.requires_grad for weight in start.classifier.body.parameters())
    return Training(
        epochs=design.epochs or (10 if len(texts) < 5_000 else 4),
        learning_rate=design.learning_rate or start.learning_rate,
        batch_tokens=int(tokens if is_frozen else min(tokens, MAX_BATCH_TOKENS)),
        checks=12,
        patience=4,
        learning_rates={} if is_frozen else dict.fromkeys(new_layers, fresh_rate),
        mixed_precision=design.architecture not in ("mean", "rnn"),
        seed=design.seed,
    )
