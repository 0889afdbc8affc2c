"""Turns the user's choice of architecture, base and pooling into a network ready to train."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Literal, get_args

import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor

from yeoron.errors import YeoronError
from yeoron.training.bases import SCRATCH, named_base, new_base, shipped_base
from yeoron.training.networks import Classifier, Pooling, Recurrent, Transformer, WordVectors
from yeoron.training.objectives import next_token_loss
from yeoron.training.vocabulary import learn_tokenizer, words_with_vectors

Architecture = Literal["transformer", "mean", "rnn"]
LANGUAGE_MODEL_WEIGHT = 0.5  # As in Radford et al. (2018).


@dataclass
class Start:
    classifier: Classifier
    tokenizer: Tokenizer
    learning_rate: float
    batch_size: int = 64
    auxiliary_loss: Callable[[Tensor, Tensor, Tensor], Tensor] | None = None


@dataclass(frozen=True)
class Design:
    architecture: Architecture = "transformer"
    base: str | Path | None = None
    """A folder, a name on the Hugging Face hub, or "scratch". Default: the shipped encoders."""
    pooling: Pooling | None = None
    vectors: str | Path | None = None
    epochs: float | None = None
    learning_rate: float | None = None
    max_tokens: int = 128
    seed: int = 0

    def __post_init__(self) -> None:
        if self.architecture not in get_args(Architecture):
            raise YeoronError(
                f"--architecture {self.architecture}: choose transformer, mean or rnn."
            )
        if self.pooling not in (None, *get_args(Pooling)):
            raise YeoronError(f"--pooling {self.pooling}: choose cls, mean, max or last.")
        if self.architecture == "transformer" and self.vectors:
            raise YeoronError("--vectors goes with --architecture mean or rnn. Add one of them.")
        if self.architecture != "transformer" and (self.base or self.pooling):
            raise YeoronError(
                f"--architecture {self.architecture} takes no --base or --pooling. Leave them out."
            )

    def __str__(self) -> str:
        """Without folders, since a card travels with its model."""
        chosen = {name: value for name, value in asdict(self).items() if value is not None}
        for name in chosen.keys() & {"base", "vectors"}:
            if Path(chosen[name]).exists():
                chosen[name] = Path(chosen[name]).resolve().name
        return ", ".join(f"{name} {value}" for name, value in chosen.items())

    @property
    def starts_from_shipped(self) -> bool:
        return self.architecture == "transformer" and self.base is None

    def start(self, language: str, texts: pl.Series, classes: int) -> Start:
        if self.architecture == "transformer":
            return self._transformer(language, texts, classes)
        if self.vectors:
            tokenizer, vectors = words_with_vectors(texts, Path(self.vectors))
        else:
            tokenizer = learn_tokenizer(texts, 20_000)
            vectors = 0.1 * torch.randn(tokenizer.get_vocab_size(), 100)
        tokenizer.enable_truncation(self.max_tokens)
        if self.architecture == "mean":
            return Start(Classifier(WordVectors(vectors), "mean", classes), tokenizer, 5e-3, 128)
        return Start(Classifier(Recurrent(vectors), "last", classes), tokenizer, 5e-3)

    def _transformer(self, language: str, texts: pl.Series, classes: int) -> Start:
        if self.base is None:
            base = shipped_base(language)
        elif self.base == SCRATCH:
            base = new_base(texts, causal=self.pooling == "last", max_tokens=self.max_tokens)
        else:
            base = named_base(self.base)
        base.read_at_most(self.max_tokens)
        if base.is_causal and self.pooling == "cls":
            raise YeoronError(
                f"--base {self.base} reads left to right, so its first token sees nothing of the "
                "text. Choose --pooling last, mean or max."
            )
        pooling = self.pooling or ("last" if base.is_causal else "mean")
        classifier = Classifier(Transformer(base.model), pooling, classes)
        start = Start(classifier, base.tokenizer, base.learning_rate)
        if base.is_causal:
            start.auxiliary_loss = partial(next_token_loss, base, weight=LANGUAGE_MODEL_WEIGHT)
        return start
