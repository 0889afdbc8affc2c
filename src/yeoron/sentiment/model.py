"""A tone model: a part for each language, and the way of each text to its part."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from yeoron.corpus.language import is_korean, is_supported
from yeoron.engine import scored_once
from yeoron.model_folder import SHIPPED, ModelFolder, Portable, open_model
from yeoron.sentiment.distinct import distinct_texts
from yeoron.sentiment.mixing import mix_heads as mix_heads
from yeoron.sentiment.mixing import softmax as softmax
from yeoron.sentiment.parts import DocumentPart
from yeoron.sentiment.parts import Part as Part

KIND = "tone"
CHUNK_ROWS = 4_096
CHUNK_BYTES = 2**21
MIN_LANGUAGE_SHARE = 0.02
"""A language with less of the training texts than this does not count as learned."""
_LONG_BYTES = 400
_PLAIN = (
    pl.col("text")
    .str.replace_all(r"^RT @\w+:|https?://[!-~]*|pic\.twitter\.com/[!-~]*", " ")
    .str.replace_all(r"\B@[A-Za-z0-9_]+", "@user")
    .str.strip_chars()
)
_INPUTS = {
    False: _PLAIN.str.replace_all(r"\s{2,}|[\s--\x20]", " "),
    True: _PLAIN.str.replace_all(r"\s*\n\s*", "\n").str.replace_all(
        r"[\s--\n]{2,}|[\s--\n\x20]", " "
    ),
}


def open_tone_model(path: str | Path | None = None) -> ModelFolder:
    return open_model(SHIPPED / KIND if path is None else path, KIND)


def model_input(texts: pl.Series, lines: bool = False) -> pl.Series:
    """Cleaned texts as every model reads them: links and account names say nothing of tone.

    `lines` keeps line breaks, by which a long text is cut into windows or segments.
    """
    return texts.to_frame("text").select(_INPUTS[lines]).to_series().alias(texts.name)


def reads_as_korean(texts: pl.Series) -> pl.Series:
    """True where a text has Hangul, unless it is a long English one that quotes a few words."""
    korean = is_korean(texts)
    if texts.estimated_size() <= _LONG_BYTES:
        return korean
    if len(long := (korean & (texts.str.len_bytes() > _LONG_BYTES)).arg_true()):
        count = texts.gather(long).str.count_matches
        korean.scatter(long, count(r"[A-Za-z]+ ") < 10 * count(r"\p{Hangul}+"))
    return korean


def languages_of(texts: pl.Series) -> pl.Series:
    """Return korean, english or other for each text, and null for one without letters."""
    return pl.select(
        pl.when(~is_supported(texts))
        .then(pl.lit("other"))
        .when(reads_as_korean(texts))
        .then(pl.lit("korean"))
        .when(texts.str.contains(r"\p{L}"))
        .then(pl.lit("english"))
    ).to_series()


def readable_in(languages: list[str], texts: pl.Series) -> pl.Series:
    if set(languages) == {"korean", "english"}:
        return is_supported(texts)
    return languages_of(texts).is_in(languages).fill_null(True) & texts.is_not_null()


def chunks_of(texts: pl.Series) -> list[slice]:
    """Stretches of rows to work on at a time, so that memory does not grow with the table."""
    if len(texts) <= CHUNK_ROWS and texts.estimated_size() <= CHUNK_BYTES:
        return [slice(0, len(texts))]
    sizes = texts.str.len_bytes().to_numpy().clip(min=CHUNK_BYTES // CHUNK_ROWS).astype(np.int64)
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // CHUNK_BYTES, prepend=-1))
    return [slice(start, end) for start, end in pairwise([*starts.tolist(), len(texts)])]


class ToneModel(Portable):
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.labels: list[str] = folder.settings["labels"]
        self.weighs_segments = "unit" in folder.settings
        kind = DocumentPart if self.weighs_segments else Part
        self.parts = {part["name"]: kind(folder, part) for part in folder.settings["parts"]}

    def can_read(self, texts: pl.Series) -> pl.Series:
        """True for the texts that are not blank, and in a language that the model has learned."""
        return readable_in(self.folder.settings["languages"], texts)

    def route(self, texts: pl.Series) -> Iterator[tuple[Part, np.ndarray]]:
        """Yield each part with the numbers of a chunk of the rows that it reads."""
        if len(self.parts) == 1:
            choices = dict.fromkeys(self.parts, np.ones(len(texts), bool))
        else:
            korean = reads_as_korean(texts).to_numpy()
            choices = {"korean": korean, "english": ~korean}
        for name, chosen in choices.items():
            if len(rows := np.flatnonzero(chosen)):
                for chunk in chunks_of(texts.gather(rows)):
                    yield self.parts[name], rows[chunk]

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        """Return one row for each cleaned text. A text that repeats is read once."""
        if texts.is_empty():
            return np.empty((0, len(self.labels)))
        inputs = model_input(texts, lines=True).to_frame("text")
        if len(texts) == 1:  # Nothing to share out, and looking for repeats would take longer.
            return self._probabilities(inputs)
        return scored_once(self._probabilities, inputs, ["tone", self.folder.version])

    def _probabilities(self, inputs: pl.DataFrame) -> np.ndarray:
        answers = np.empty((inputs.height, len(self.labels)))
        for part, rows in self.route(inputs["text"]):
            answers[rows] = part.probabilities(inputs["text"].gather(rows))
        return answers

    def states(self, texts: pl.Series) -> np.ndarray:
        """Return each text's mean state, in the columns of its language's part."""
        distinct, places = distinct_texts(model_input(texts, lines=True))
        widths = [part.settings["width"] for part in self.parts.values()]
        columns = dict(zip(self.parts.values(), pairwise(np.cumsum([0, *widths])), strict=True))
        states = np.zeros((len(distinct), sum(widths)), np.float32)
        for part, rows in self.route(distinct):
            states[rows, slice(*columns[part])] = part.encoder.run(distinct.gather(rows), "pooled")
        return states[places]


def load_tone_model(path: str | Path | None = None) -> ToneModel:
    return _shipped() if path is None else ToneModel(open_tone_model(path))


@lru_cache(maxsize=1)
def _shipped() -> ToneModel:
    """Kept in memory, so that scoring a few posts at a time stays quick."""
    return ToneModel(open_tone_model())
