"""Posts, a target and perhaps labels, to each post's stance and tone and the corrected shares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.progress import log, progress
from yeoron.sentiment.model import CHUNK_ROWS, model_input
from yeoron.sentiment.scoring import ToneReader, add_columns, as_table, score_columns, tones_of
from yeoron.series.days import split_news
from yeoron.series.scale import STANCE, TONE, Scale
from yeoron.stance.adapting import Adapter, Read
from yeoron.stance.correction import Correction, from_sample, from_unseen
from yeoron.stance.estimating import estimate
from yeoron.stance.labels import Labels, is_random_sample, read_labels
from yeoron.stance.model import load_stance_model, tone_evidence
from yeoron.stance.posts import check_target, find_labelled, main_language, texts_and_titles

FEWEST_SAMPLED = 20


@dataclass(frozen=True)
class Assessment:
    posts: pl.DataFrame
    """What `yeoron.score` gives, and `adjusted_LABEL` for each label of stance and tone.

    The mean of `adjusted_LABEL` over a day, or any other group, is its corrected share. A single
    value may lie outside 0 to 1. Without a random sample, and for news, it is `p_LABEL`.
    """
    stance: Correction | None
    """None without a target, or if no post could be scored."""
    tone: Correction | None

    def scored(self) -> pl.DataFrame:
        """The posts without the `adjusted_` columns."""
        labels = TONE.labels + STANCE.labels
        return self.posts.drop((f"adjusted_{label}" for label in labels), strict=False)


def assess(
    posts: Any,
    *,
    target: str | None = None,
    labels: Any = None,
    model: str | Path | None = None,
    binary: bool = False,
    text_column: str | None = None,
) -> Assessment:
    """Score posts as `yeoron.score` does, and estimate the shares among the leading posts.

    The leading posts are those that are not news, unless all are.
    """
    check_target(target)
    given = {} if labels is None else read_labels(labels, target)
    own, shipped = ToneReader(model, binary), ToneReader()
    stance_model = load_stance_model()
    table = as_table(posts)
    name = posts if isinstance(posts, str | Path) else "the table"
    fields = texts_and_titles(table, text_column, name)

    readable = own.can_read(fields["text"])
    scores = own.scores(fields["text"].filter(readable))
    rows = fields.filter(readable).with_columns(tones=tones_of(scores))
    errors = stance_model.errors(TONE, rows["text"])
    taught = _with_tones(given.get(TONE), own)
    if taught and not own.has_neutral:
        taught = replace(taught, rows=taught.rows.filter(pl.col("answer") != 1))
        if taught.rows.is_empty():
            raise YeoronError(f"{taught.name} has only neutral tones, which two classes leave out.")
    columns, tone = _judge(TONE, rows, tone_evidence, taught, errors)
    table = add_columns(table, scores.with_columns(columns), readable)
    if target is None:
        return Assessment(table, None, tone)

    if model is not None or binary:  # Stance was trained on the shipped model's tones.
        readable = shipped.can_read(fields["text"])
        rows = fields.filter(readable)
        rows = rows.with_columns(tones=shipped.tones(rows["text"]))
    if rows.height and main_language(pl.Series([target])) != main_language(rows["text"]):
        log.warning("The target is not in the language of most posts. Name it as they would.")
    errors = stance_model.errors(STANCE, rows["text"])
    taught = _with_tones(given.get(STANCE), shipped)
    columns, stance = _judge(STANCE, rows, stance_model.reader(target), taught, errors)
    return Assessment(add_columns(table, columns, readable), stance, tone)


def _with_tones(labels: Labels | None, reader: ToneReader) -> Labels | None:
    if labels is None:
        return None
    rows = labels.rows.filter(reader.can_read(labels.rows["text"], "labelled rows"))
    if rows.is_empty():
        raise YeoronError(f"{labels.name} has no labelled text in a language that the model reads.")
    return replace(labels, rows=rows.with_columns(tones=reader.tones(rows["text"])))


def _judge(
    scale: Scale, posts: pl.DataFrame, read: Read, labels: Labels | None, errors: dict[str, float]
) -> tuple[pl.DataFrame, Correction | None]:
    """The columns of one scale, and its shares."""
    leading = split_news(posts.select("kind").with_row_index())[0]["index"].to_numpy()
    correction = None
    if posts.is_empty():
        p = adjusted = np.empty((0, len(scale.labels)))
    elif labels is None:
        p = adjusted = (
            posts["tones"].to_numpy()
            if scale is TONE
            else _in_chunks(posts, lambda chunk: read(chunk).probabilities())
        )
        correction = from_unseen(scale, p[leading], errors)
    else:
        p, adjusted, correction = _taught(scale, posts, leading, read, labels, errors)
    names = [f"adjusted_{label}" for label in scale.labels]
    columns = score_columns(p, scale.column, scale.labels)
    return columns.hstack(pl.DataFrame(adjusted, names, orient="row")), correction


def _taught(
    scale: Scale,
    posts: pl.DataFrame,
    leading: np.ndarray,
    read: Read,
    labels: Labels,
    errors: dict[str, float],
) -> tuple[np.ndarray, np.ndarray, Correction]:
    rows = labels.rows
    place = find_labelled(posts[leading], rows)
    found = place.is_not_null().to_numpy()
    sampled = place.drop_nulls().to_numpy()
    # A file that lost its headlines gets them back from the posts.
    titles = posts["title"].gather(leading).gather(place).fill_null(rows["title"])
    adapter = Adapter(read(_prepared(rows.with_columns(title=titles))), rows["answer"].to_numpy())
    by_fold = _in_chunks(posts, lambda chunk: adapter.by_fold(read(chunk)))
    answers = np.eye(len(scale.labels))[rows["answer"].to_numpy()[found]]
    p = by_fold.mean(axis=1, dtype=np.float64)
    p /= p.sum(axis=1, keepdims=True)
    p[leading[sampled]] = answers
    adjusted = p.copy()
    log.info(f"{labels.name}: learned {scale.name} from {rows.height:,} labels.")

    corrects = is_random_sample(labels, len(sampled), len(leading))
    if corrects and len(sampled) < min(FEWEST_SAMPLED, len(leading)):
        log.warning(f"{labels.name}: it takes {FEWEST_SAMPLED} labels to correct the shares.")
        corrects = False
    if corrects:
        weights, fold = rows["weight"].to_numpy()[found], adapter.fold[found]
        shares, adjusted[leading] = estimate(
            by_fold[leading], posts["title"].gather(leading), sampled, fold, answers, weights
        )
        correction = from_sample(scale, shares, adjusted[leading])
        correction = replace(correction, labels_sampled=len(sampled))
    else:
        correction = from_unseen(scale, p[leading], errors)
    labelled_by = tuple(rows["labelled_by"].drop_nulls().unique().sort())
    return p, adjusted, replace(correction, labels_learned=rows.height, labelled_by=labelled_by)


def _prepared(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select("tones", text=model_input(posts["text"]), title=model_input(posts["title"]))


def _in_chunks(posts: pl.DataFrame, answer: Callable[[pl.DataFrame], np.ndarray]) -> np.ndarray:
    parts = []
    with progress("Reading", posts.height) as advance:
        for chunk in posts.iter_slices(CHUNK_ROWS):
            parts.append(answer(_prepared(chunk)))
            advance(chunk.height)
    return np.concatenate(parts)
