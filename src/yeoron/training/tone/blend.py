"""Weighs the encoder against the n-grams, and calibrates their sum, on dev texts."""

from typing import Any

import numpy as np
import polars as pl
import torch
from scipy.optimize import minimize

from yeoron.sentiment.classes import TONES
from yeoron.sentiment.model import Part, mix_heads
from yeoron.training.classifier import Examples, calibrating_factor

_SOURCE_WEIGHTS = {"comments": 1.0, "headlines": 0.3, "kodoli": 3.0, "nsmc": 4.0}
_FIRMING = 1.5
"""See `mix_heads`. More brings dev comments' shares closer still, but worsens calibration."""
_PULL = 1e-3
"""Toward equal weights and no bias, for the numbers that dev texts say little about."""


def fit_blend(logits: dict[str, np.ndarray], dev: pl.DataFrame) -> dict[str, Any]:
    """Return a factor for each member's logits, one a group of three, and a bias.

    `dev` has `target`, `offset` and `weight`.
    """
    columns = next(iter(logits.values())).shape[1]
    groups = columns // len(TONES)
    start = np.r_[np.full(groups * len(logits), 1 / len(logits)), np.zeros(columns)]
    targets = dev["target"].to_numpy() * (dev["weight"] / dev["weight"].sum()).to_numpy()[:, None]
    odds = np.exp(dev["offset"].to_numpy())

    def unpack(numbers: np.ndarray) -> dict[str, np.ndarray]:
        factors = numbers[:-columns].reshape(-1, groups).repeat(len(TONES), axis=1)
        return {**dict(zip(logits, factors, strict=True)), "bias": numbers[-columns:]}

    def loss(numbers: np.ndarray) -> float:
        blend = unpack(numbers)
        summed = sum((logits[name] * blend[name] for name in logits), blend["bias"])
        answers = mix_heads(summed, len(TONES)) * odds
        surprise = -(targets * np.log(answers / answers.sum(axis=1, keepdims=True))).sum()
        return surprise + _PULL * np.square(numbers - start).sum()

    best = minimize(loss, start, method="L-BFGS-B").x
    return {name: values.round(4).tolist() for name, values in unpack(best).items()}


def blend_english(part: Part, dev: pl.DataFrame) -> dict[str, Any]:
    """Only a temperature: training has already set the priors."""
    logits, examples = torch.from_numpy(part.encoder.run(dev["text"])), Examples.of(dev)
    return {"encoder": calibrating_factor(logits, examples), "bias": 0.0}


def blend_korean(part: Part, dev: pl.DataFrame) -> dict[str, Any]:
    dev = dev.drop_nulls("label")
    # Reviews are mostly positive here and even elsewhere, so their two labels count alike.
    group = ["source", pl.when(source="nsmc").then("label")]
    dev = dev.with_columns(
        weight=pl.col("source").replace_strict(_SOURCE_WEIGHTS) / pl.len().over(group)
    )
    logits = {name: model.logits(dev["text"]) for name, model in part.ngrams.items()}
    factors = fit_blend({"encoder": part.encoder.run(dev["text"]), **logits}, dev)
    encoder, bias = factors.pop("encoder"), factors.pop("bias")
    return {"encoder": encoder, "bias": bias, "ngrams": factors, "firming": _FIRMING}
