"""Trains on a text beside its twin, which has real terms where the text has stand-ins.

No list is complete, so the networks also learn to take no notice of terms that get past it.
"""

import random
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor

from yeoron.bias.particles import attach
from yeoron.sentiment.classes import TONES
from yeoron.sentiment.encoder import tokenize
from yeoron.sentiment.standins import STAND_IN
from yeoron.training.batches import plan_batches, tensors
from yeoron.training.classifier import Examples, Training, calibrating_factor, predict
from yeoron.training.loop import fit
from yeoron.training.networks import Classifier


def twins_of(texts: pl.Series, terms: list[str], share: float) -> pl.Series:
    """Give a `share` of the texts with stand-ins a twin, and the others null."""
    draw = random.Random(0)

    def twin(text: str) -> str:
        *pieces, rest = text.split(STAND_IN)
        surely = draw.randrange(len(pieces))
        for place, piece in reversed(list(enumerate(pieces))):
            filled = place == surely or draw.random() < 0.3
            rest = piece + attach(draw.choice(terms) if filled else STAND_IN, rest)
        return rest

    chosen = (STAND_IN in text and draw.random() < share for text in texts)
    return pl.Series(
        [twin(t) if c else None for t, c in zip(texts, chosen, strict=True)], dtype=pl.String
    )


@torch.no_grad()
def start_stand_in(classifier: Classifier, tokenizer: Tokenizer, terms: list[str]) -> None:
    """Give the stand-in a token, midway between the terms that are one token themselves."""
    model: Any = classifier.body.model
    if tokenizer.token_to_id(STAND_IN) is None:
        tokenizer.add_tokens([STAND_IN])
        model.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
    rows = (encoding.ids for encoding in tokenizer.encode_batch(terms, add_special_tokens=False))
    vectors = model.get_input_embeddings().weight
    known = vectors[[row[0] for row in rows if len(row) == 1]]
    middle = known.mean(0)
    vectors[tokenizer.token_to_id(STAND_IN)] = middle * known.norm(dim=1).mean() / middle.norm()


def disagreement(first: Tensor, second: Tensor) -> Tensor:
    """The symmetric Kullback-Leibler divergence, summed over each row's groups of three logits."""
    one, other = (z.float().unflatten(1, (-1, len(TONES))).log_softmax(2) for z in (first, second))
    return ((one.exp() - other.exp()) * (one - other)).sum((1, 2)) / 2


def train_with_twins(
    classifier: Classifier,
    tokenizer: Tokenizer,
    train: Examples,
    twins: pl.Series,
    dev: Examples,
    training: Training,
    checkpoint: Path,
    agreement: float,
) -> None:
    """`agreement` is what a difference between twins costs, beside a wrong answer."""
    rows, dev_rows = tokenize(tokenizer, train.texts), tokenize(tokenizer, dev.texts)
    twin_rows, has_twin = tokenize(tokenizer, twins.fill_null("")), twins.is_not_null().to_numpy()
    lengths = np.array([len(row) for row in rows])
    plan = plan_batches(
        lengths, train.weights.numpy(), training.epochs, training.batch_tokens, training.seed
    )
    usual_size = sum(map(len, plan)) / len(plan)

    def loss_at(step: int) -> Tensor:
        batch = plan[step]
        paired = batch[has_twin[batch]]
        own = classifier(**tensors([rows[row] for row in batch]))[0]
        loss = train.losses(own, batch).sum()
        if len(paired):
            others = classifier(**tensors([twin_rows[row] for row in paired]))[0]
            # Only the twin moves: what the model says of the stand-in is the answer for every term.
            loss = loss + agreement * disagreement(own[has_twin[batch]].detach(), others).sum()
        return loss / usual_size

    def dev_loss() -> float:
        logits = predict(classifier, dev_rows)
        with torch.autocast("cpu", enabled=False):
            return dev.mean_loss(calibrating_factor(logits, dev) * logits).item()

    fit(classifier, loss_at, dev_loss, training.schedule(len(plan)), checkpoint)
