"""A tone model: for each language an encoder, and any n-gram models beside it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.corpus.language import is_korean, is_supported
from yeoron.model_folder import SHIPPED, ModelFolder, open_model
from yeoron.progress import progress
from yeoron.sentiment.distinct import distinct_texts
from yeoron.sentiment.encoder import Encoder
from yeoron.sentiment.ngrams import NgramModel

KIND = "tone"
MAX_CHARACTERS = 2_000
CHUNK_ROWS = 4_096
CHUNK_BYTES = 2**21


def open_tone_model(path: str | Path | None = None) -> ModelFolder:
    return open_model(SHIPPED / KIND if path is None else path, KIND)


def model_input(texts: pl.Series) -> pl.Series:
    """Cleaned texts as every model reads them: links and account names say nothing of tone."""
    return (
        texts.str.replace_all(r"^RT @\w+:|https?://[!-~]*|pic\.twitter\.com/[!-~]*", " ")
        .str.replace_all(r"\B@[A-Za-z0-9_]+", "@user")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
    )


def languages_of(texts: pl.Series) -> pl.Series:
    """Return korean, english or other for each text, and null for one without letters."""
    return pl.select(
        pl.when(~is_supported(texts))
        .then(pl.lit("other"))
        .when(is_korean(texts))
        .then(pl.lit("korean"))
        .when(texts.str.contains(r"\p{L}"))
        .then(pl.lit("english"))
    ).to_series()


def chunks_of(texts: pl.Series) -> list[slice]:
    """Stretches of rows to work on at a time, so that memory does not grow with the table."""
    sizes = texts.str.len_bytes().to_numpy().clip(min=CHUNK_BYTES // CHUNK_ROWS).astype(np.int64)
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // CHUNK_BYTES, prepend=-1))
    return [slice(start, end) for start, end in pairwise([*starts.tolist(), len(texts)])]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(axis=-1, keepdims=True)


def mix_heads(logits: np.ndarray, labels: int, firming: float = 0.0) -> np.ndarray:
    """Return probabilities. Of several heads, each counts as much as the closing gate says."""
    heads = logits.shape[1] // (labels + 1)
    if not heads:
        return softmax(logits)
    by_head = softmax(logits[:, :-heads].reshape(-1, heads, labels))
    gate = softmax(logits[:, -heads:])
    mixed = (by_head * gate[:, :, None]).sum(axis=1)
    # The other heads lend neutral to angry news comments, which would bias their shares. So the
    # lead of negative, where it leads, widens with the first head's weight. No label changes.
    lead = (mixed[:, 0] / mixed[:, 1:].max(axis=1)).clip(1, 1e9)
    mixed[:, 0] *= lead ** (firming * gate[:, 0])
    return mixed / mixed.sum(axis=1, keepdims=True)


class Part:
    """What reads the posts of one language. Its files load when such a post first comes."""

    def __init__(self, folder: ModelFolder, settings: dict[str, Any]) -> None:
        self.folder, self.settings = folder, settings

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.folder, self.settings["name"])

    @cached_property
    def ngrams(self) -> dict[str, NgramModel]:
        files = sorted(self.folder.path.glob(f"{self.settings['name']}.*.safetensors"))
        return {file.suffixes[0][1:]: NgramModel.load(file) for file in files}

    def read(self, texts: pl.Series, states: bool = False) -> list[np.ndarray]:
        """Return each text's probabilities and, if asked, its state, from all its windows."""
        blend, windows = self.settings, self.encoder.windows(texts)
        logits, *pooled = self.encoder.run_rows(windows.rows, ["logits", "pooled"][: 1 + states])
        logits = logits * blend["encoder"] + blend["bias"]
        for name, factors in blend.get("ngrams", {}).items():
            logits += self.ngrams[name].logits(windows.texts) * factors
        answers = mix_heads(logits, len(self.folder.settings["labels"]), blend.get("firming", 0.0))
        return [windows.mean(values) for values in (answers, *pooled)]

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        return self.read(texts)[0]


class ToneModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.labels: list[str] = folder.settings["labels"]
        self.parts = {part["name"]: Part(folder, part) for part in folder.settings["parts"]}

    def can_read(self, texts: pl.Series) -> pl.Series:
        """True for the texts that are not blank, and in a language that the model has learned."""
        known = languages_of(texts).is_in(self.folder.settings["languages"]).fill_null(True)
        return known & texts.is_not_null()

    def route(self, texts: pl.Series) -> Iterator[tuple[Part, np.ndarray]]:
        """Yield each part with the numbers of a chunk of the rows that it reads."""
        if len(self.parts) == 1:
            choices = dict.fromkeys(self.parts, np.ones(len(texts), bool))
        else:
            korean = is_korean(texts).to_numpy()
            choices = {"korean": korean, "english": ~korean}
        for name, chosen in choices.items():
            rows = np.flatnonzero(chosen)
            for chunk in chunks_of(texts.gather(rows)):
                yield self.parts[name], rows[chunk]

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        """Return one row for each cleaned text. A text that repeats is read once."""
        return self.read(texts)[0]

    def read(self, texts: pl.Series, states: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return the probabilities and, if asked, the encoders' mean states, from one pass.

        Each language has its own columns of states, so texts in different languages are never
        alike. Only the shipped model gives states.
        """
        distinct, places = distinct_texts(model_input(texts))
        widths = [part.settings["width"] if states else 0 for part in self.parts.values()]
        starts = dict(zip(self.parts.values(), np.cumsum([0, *widths]), strict=False))
        answers = np.empty((len(distinct), len(self.labels)))
        vectors = np.zeros((len(distinct), sum(widths)), np.float32)
        with progress("Scoring", len(distinct)) as advance:
            for part, rows in self.route(distinct):
                answers[rows], *pooled = part.read(distinct.gather(rows), states)
                if states:
                    vectors[rows, starts[part] : starts[part] + pooled[0].shape[1]] = pooled[0]
                advance(len(rows))
        return answers[places], vectors[places]


def load_tone_model(path: str | Path | None = None) -> ToneModel:
    return _shipped() if path is None else ToneModel(open_tone_model(path))


@lru_cache(maxsize=1)
def _shipped() -> ToneModel:
    """Kept in memory, so that scoring a few posts at a time stays quick."""
    return ToneModel(open_tone_model())
