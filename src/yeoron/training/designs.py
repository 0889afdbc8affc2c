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
from yeoron.sentiment.segments import Unit
from yeoron.training.bases import SCRATCH, Base, named_base, new_base, shipped_base
from yeoron.training.hierarchy import SegmentClassifier
from yeoron.training.networks import (
    Classifier,
    Convolution,
    Pooling,
    Recurrent,
    Transformer,
    WordVectors,
)
from yeoron.training.objectives import next_token_loss
from yeoron.training.sliding import with_sliding_attention
from yeoron.training.vocabulary import learn_tokenizer, words_with_vectors

Architecture = Literal["transformer", "mean", "rnn", "milnet", "hiernet"]
SegmentEncoder = Literal["frozen", "tuned", "cnn"]
Pattern = Literal["full", "sliding"]
_CHOICES = {
    "architecture": Architecture,
    "pooling": Pooling,
    "encoder": SegmentEncoder,
    "unit": Unit,
    "attention": Pattern,
}
SLIDING_TOKENS = 4_096
WINDOW = 64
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
    max_tokens: int | None = None
    """How many tokens the network takes at a time. Default: 128, or 4,096 when sliding."""
    encoder: SegmentEncoder | None = None
    """Of MILNET's and HierNet's segments. Default: the base, frozen."""
    unit: Unit | None = None
    attention: Pattern | None = None
    window: int | None = None
    """How many tokens to each side sliding attention reaches."""
    seed: int = 0

    def __post_init__(self) -> None:
        for option, choices in _CHOICES.items():
            if (given := getattr(self, option)) not in (None, *get_args(choices)):
                *others, last = get_args(choices)
                raise YeoronError(f"--{option} {given}: choose {', '.join(others)} or {last}.")
        counts_words = self.architecture in ("mean", "rnn")
        if self.vectors and not (counts_words or self.encoder == "cnn"):
            raise YeoronError(
                "--vectors goes with --architecture mean or rnn, or with --encoder cnn. Add one."
            )
        if (counts_words or self.vectors) and (self.base or self.pooling):
            chosen = f"--architecture {self.architecture}" if counts_words else "--vectors"
            raise YeoronError(f"{chosen} takes no --base or --pooling. Leave them out.")
        if (self.encoder or self.unit) and not self.reads_segments:
            raise YeoronError(
                "--encoder and --unit go with --architecture milnet or hiernet. Add one of them."
            )
        if self.encoder == "frozen" and self.base == SCRATCH:
            raise YeoronError("--base scratch has learned nothing to freeze. Use --encoder tuned.")
        if self.attention == "sliding" and self.architecture != "transformer":
            raise YeoronError("--attention sliding goes with --architecture transformer.")
        if self.window is not None and (self.attention != "sliding" or self.window < 1):
            raise YeoronError("--window takes a number from 1, and goes with --attention sliding.")
        if self.attention == "sliding" and self.tokens > SLIDING_TOKENS:
            raise YeoronError(
                f"--max-tokens {self.tokens}: sliding attention takes {SLIDING_TOKENS:,} at most. "
                "A longer text is still read whole, that many at a time."
            )

    def __str__(self) -> str:
        """Without folders, since a card travels with its model."""
        chosen = {name: value for name, value in asdict(self).items() if value is not None}
        for name in chosen.keys() & {"base", "vectors"}:
            if Path(chosen[name]).exists():
                chosen[name] = Path(chosen[name]).resolve().name
        return ", ".join(f"{name} {value}" for name, value in chosen.items())

    @property
    def reads_segments(self) -> bool:
        return self.architecture in ("milnet", "hiernet")

    @property
    def starts_from_shipped(self) -> bool:
        return self.architecture not in ("mean", "rnn") and not (self.base or self.vectors)

    @property
    def tokens(self) -> int:
        return self.max_tokens or (SLIDING_TOKENS if self.attention == "sliding" else 128)

    def start(self, language: str, texts: pl.Series, classes: int) -> Start:
        if self.encoder == "cnn":
            tokenizer, vectors = self._word_vectors(language, texts)
            segments = SegmentClassifier(Convolution(vectors), self.pooling or "max", classes)
            return Start(segments, tokenizer, 1e-3, 32)
        if self.architecture not in ("mean", "rnn"):
            return self._transformer(language, texts, classes)
        tokenizer, vectors = self._word_vectors(language, texts)
        if self.architecture == "mean":
            return Start(Classifier(WordVectors(vectors), "mean", classes), tokenizer, 5e-3, 128)
        return Start(Classifier(Recurrent(vectors), "last", classes), tokenizer, 5e-3)

    def _word_vectors(self, language: str, texts: pl.Series) -> tuple[Tokenizer, Tensor]:
        if self.vectors:
            tokenizer, vectors = words_with_vectors(texts, Path(self.vectors))
        elif self.encoder == "cnn" and self.base != SCRATCH:
            base = self._base(language, texts)
            tokenizer, vectors = base.tokenizer, base.model.get_input_embeddings().weight.detach()
            vectors = 0.3 * (vectors - vectors.mean(0)) / vectors.std(0).mean()
        else:
            tokenizer = learn_tokenizer(texts, 20_000)
            vectors = 0.1 * torch.randn(tokenizer.get_vocab_size(), 100)
        tokenizer.enable_truncation(self.tokens)
        return tokenizer, vectors

    def _base(self, language: str, texts: pl.Series) -> Base:
        if self.base is None:
            base = shipped_base(language)
        elif self.base == SCRATCH:
            base = new_base(texts, causal=self.pooling == "last", max_tokens=self.tokens)
        else:
            base = named_base(self.base)
        if self.attention == "sliding":
            base = with_sliding_attention(base, self.window or WINDOW, self.tokens)
        base.read_at_most(self.tokens)
        return base

    def _transformer(self, language: str, texts: pl.Series, classes: int) -> Start:
        base = self._base(language, texts)
        if base.is_causal and self.pooling == "cls":
            raise YeoronError(
                f"--base {self.base} reads left to right, so its first token sees nothing of the "
                "text. Choose --pooling last, mean or max."
            )
        body, pooling = (
            Transformer(base.model),
            self.pooling or ("last" if base.is_causal else "mean"),
        )
        if self.reads_segments:
            is_tuned = self.encoder == "tuned" or self.base == SCRATCH
            segments = SegmentClassifier(body.requires_grad_(is_tuned), pooling, classes)
            rate, size = (base.learning_rate, 8) if is_tuned else (1e-3, 32)
            return Start(segments, base.tokenizer, rate, size)
        start = Start(Classifier(body, pooling, classes), base.tokenizer, base.learning_rate)
        if self.attention == "sliding":
            start.batch_size = 4
        if base.is_causal:
            start.auxiliary_loss = partial(next_token_loss, base, weight=LANGUAGE_MODEL_WEIGHT)
        return start
