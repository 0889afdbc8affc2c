"""Adds each post's tone, and its stance on a target, to a table."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.corpus import read_table, texts_of
from yeoron.corpus.frames import is_frame
from yeoron.device import using_device
from yeoron.engine import working
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.classes import CLASSES, LEVELS, TONES, fold
from yeoron.sentiment.lexicon import Lexicon, load_scorer
from yeoron.sentiment.model import ToneModel, load_tone_model


def score(
    posts: Any,
    *,
    target: str | None = None,
    labels: Any = None,
    model: str | Path | None = None,
    binary: bool = False,
    text_column: str | None = None,
    lexicon: Any = None,
    ray: str | bool | None = None,
    device: str | None = None,
) -> pl.DataFrame:
    """Return every row of `posts` with `label`, `p_negative`, `p_neutral` and `p_positive`.

    `posts` is a file, a Polars or pandas frame, or a list of texts. The new columns are null for a
    blank post, and for one in a language that the model was not trained on. `binary` chooses
    between negative and positive alone. A five-class model also gives `stars`. A column of `posts`
    that has one of these names is kept, with `_input` added to its name.

    `target` adds `stance`, `p_favor`, `p_against` and `p_none`, read from each post and its
    headline. `labels` is a file or frame of `text` with `stance` or `label`, to learn from.

    `lexicon` is a file, frame or mapping of words and their polarity, in place of a model.
    """
    check_lexicon(lexicon, target, labels)
    # A store of scores is of use only to the steps of a run, and would slow a single post.
    with working(ray=ray, device=device) if ray else using_device(device):
        if target is not None or labels is not None:
            from yeoron.stance import assess

            options: dict[str, Any] = {"model": model, "binary": binary, "text_column": text_column}
            return assess(posts, target=target, labels=labels, **options).scored()
        reader = ToneReader(model, binary, lexicon)
        table = as_table(posts)
        name = posts if isinstance(posts, str | Path) else "the table"
        texts = (
            texts_of(table, text_column, name=name) if table.height else pl.Series(dtype=pl.String)
        )
        readable = reader.can_read(texts)
        return add_columns(table, reader.scores(texts.filter(readable)), readable)


def check_lexicon(lexicon: Any, target: str | None, labels: Any) -> None:
    if lexicon is not None and (target is not None or labels is not None):
        raise YeoronError("--lexicon gives tone alone. Leave out --target and --labels.")


class ToneReader:
    """A tone model, with its answers restated as the three tones."""

    def __init__(
        self,
        model: str | Path | None = None,
        binary: bool = False,
        lexicon: Any = None,
        quiet: bool = False,
    ) -> None:
        """`quiet` is for a second reading of posts, whose notes the first one gave."""
        self._model, self._quiet = load_scorer(model, lexicon), quiet
        self._classes = CLASSES[2] if binary else TONES
        self.has_neutral = not binary and "neutral" in self._model.labels

    def can_read(self, texts: pl.Series, called: str = "posts") -> pl.Series:
        return (
            self._model.can_read(texts) if self._quiet else readable_by(self._model, texts, called)
        )

    def with_readable(
        self, parts: Iterable[pl.DataFrame]
    ) -> Iterator[tuple[pl.DataFrame, pl.Series]]:
        """Each part with `can_read` of its `text`, and one note at the end for them all."""
        foreign = 0
        for part in parts:
            readable = self._model.can_read(part["text"])
            foreign += part["text"].count() - int(readable.sum())
            yield part, readable
        if not self._quiet:
            _note_foreign(self._model, foreign, "posts")

    def scores(self, texts: pl.Series) -> pl.DataFrame:
        answers = self._model.probabilities(texts)
        tones = fold(fold(answers, self._model.labels, self._classes), self._classes, TONES)
        scores = score_columns(tones, "label", TONES)
        if self._model.labels == LEVELS:
            scores = scores.with_columns(stars=answers.argmax(axis=1) + 1)
        return scores

    def tones(self, texts: pl.Series) -> pl.Series:
        return tones_of(self.scores(texts))


def readable_by(scorer: ToneModel | Lexicon, texts: pl.Series, called: str = "posts") -> pl.Series:
    readable = scorer.can_read(texts)
    _note_foreign(scorer, texts.count() - int(readable.sum()), called)
    return readable


def _note_foreign(scorer: ToneModel | Lexicon, foreign: int, called: str) -> None:
    if foreign:
        is_list = isinstance(scorer, Lexicon)
        cause = "the word list is not in" if is_list else "the model was not trained on"
        log.info(f"No label for {foreign:,} of the {called}: {cause} their language.")


def tones_of(scores: pl.DataFrame) -> pl.Series:
    """Each row's three probabilities as one array."""
    return scores.select(pl.concat_arr(f"p_{tone}" for tone in TONES)).to_series()


def score_columns(probabilities: np.ndarray, column: str, labels: Sequence[str]) -> pl.DataFrame:
    chosen = pl.Series(column, labels).gather(probabilities.argmax(axis=1))
    columns = zip(labels, probabilities.T, strict=True)
    return pl.DataFrame([chosen, *(pl.Series(f"p_{label}", p) for label, p in columns)])


def for_every_row(scores: pl.DataFrame, readable: pl.Series) -> pl.DataFrame:
    """The rows of `scores` where `readable` is true, and nulls in the rest."""
    if scores.height == len(readable):
        return scores
    place = pl.select(pl.when(readable).then(readable.cum_sum() - 1)).to_series()
    return scores.select(pl.all().gather(place))


def add_columns(table: pl.DataFrame, scores: pl.DataFrame, readable: pl.Series) -> pl.DataFrame:
    """Put the rows of `scores` beside the readable rows of `table`, and nulls beside the rest."""
    return next(add_columns_by_part([(table, for_every_row(scores, readable))]))


def add_columns_by_part(
    parts: Iterable[tuple[pl.DataFrame, pl.DataFrame]],
) -> Iterator[pl.DataFrame]:
    """Each part of one table beside its scores, with one note for a column that makes room."""
    renamed = None
    for table, scores in parts:
        if renamed is None:
            renamed = _making_room(table.columns, scores.columns)
        yield (table.rename(renamed) if renamed else table).hstack(scores)


def embed(texts: pl.Series) -> np.ndarray:
    """Return the shipped encoders' mean state for each text.

    Each language has its own columns, so texts in different languages are never alike.
    """
    return load_tone_model().states(texts.fill_null(""))


def as_table(posts: Any) -> pl.DataFrame:
    if isinstance(posts, str | Path) or is_frame(posts):
        return read_table(posts)
    return pl.DataFrame({"text": pl.Series(list(posts), dtype=pl.String, strict=False)})


def _making_room(columns: list[str], names: list[str]) -> dict[str, str]:
    renamed = {}
    # Excel and our own reader take `Label` and `label` for one name.
    for column in [column for column in columns if column.lower() in names]:
        kept = f"{column}_input"
        while kept in columns:
            kept += "_input"
        log.info(f"Your column {column!r} is kept as {kept!r}.")
        renamed[column] = kept
    return renamed
