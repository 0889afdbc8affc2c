"""A tone model: for each language an encoder, and any n-gram models beside it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.corpus.language import is_korean, is_supported
from yeoron.model_folder import SHIPPED, ModelFolder, open_model
from yeoron.progress import progress
from yeoron.sentiment.encoder import Encoder
from yeoron.sentiment.ngrams import NgramModel

KIND = "tone"
MAX_CHARACTERS = 2_000
CHUNK_ROWS = 4_096


def open_tone_model(path: str | Path | None = None) -> ModelFolder:
    return open_model(SHIPPED / KIND if path is None else path, KIND)


def model_input(texts: pl.Series) -> pl.Series:
    """Cleaned texts as every model reads them: links and account names say nothing of tone."""
    return (
        texts.str.slice(0, MAX_CHARACTERS)
        .str.replace_all(r"^RT @\w+:|https?://[!-~]*|pic\.twitter\.com/[!-~]*", " ")
        .str.replace_all(r"\B@[A-Za-z0-9_]+", "@user")
        .str.replace_all(r"\s+", " ")
        .str.strip_chars()
    )


def languages_of(texts: pl.Series) -> pl.Series:
    """Return korean, english or other for each text, and null for one without letters."""
    return pl.select(
        pl.when(is_korean(texts))
        .then(pl.lit("korean"))
        .when(~is_supported(texts))
        .then(pl.lit("other"))
        .when(texts.str.contains(r"\p{L}"))
        .then(pl.lit("english"))
    ).to_series()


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

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        blend = self.settings
        logits = self.encoder.run(texts) * blend["encoder"] + blend["bias"]
        for name, factors in blend.get("ngrams", {}).items():
            logits += self.ngrams[name].logits(texts) * factors
        return mix_heads(logits, len(self.folder.settings["labels"]), blend.get("firming", 0.0))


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
            for start in range(0, len(rows), CHUNK_ROWS):
                yield self.parts[name], rows[start : start + CHUNK_ROWS]

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        """Return one row for each cleaned text. A text that repeats is read once."""
        texts = model_input(texts)
        distinct = texts.unique().sort()
        answers = np.empty((len(distinct), len(self.labels)))
        with progress("Scoring", len(distinct)) as advance:
            for part, rows in self.route(distinct):
                answers[rows] = part.probabilities(distinct.gather(rows))
                advance(len(rows))
        return answers[texts.rank("dense").to_numpy() - 1]


def load_tone_model(path: str | Path | None = None) -> ToneModel:
    return _shipped() if path is None else ToneModel(open_tone_model(path))


@lru_cache(maxsize=1)
def _shipped() -> ToneModel:
    """Kept in memory, so that scoring a few posts at a time stays quick."""
    return ToneModel(open_tone_model())
