"""Posts, a target and perhaps labels, to each post's stance and tone and the corrected shares."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.engine import scored_once
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.model import model_input, open_tone_model
from yeoron.sentiment.scoring import (
    ToneReader,
    add_columns,
    as_table,
    for_every_row,
    score_columns,
    tones_of,
)
from yeoron.series.scale import STANCE, TONE, Scale
from yeoron.spool import detached
from yeoron.stance.adapting import Adapter, Read
from yeoron.stance.correction import Correction, from_sample, from_unseen
from yeoron.stance.estimating import estimate
from yeoron.stance.labels import Labels, is_random_sample, read_labels
from yeoron.stance.model import load_stance_model, tone_evidence
from yeoron.stance.posts import (
    as_matched,
    check_target,
    find_labelled,
    main_language,
    texts_and_titles,
)

FEWEST_SAMPLED = 20
Parts = Callable[[], Iterable[pl.DataFrame]]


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
    table = as_table(posts)
    name = posts if isinstance(posts, str | Path) else "the table"
    fields = texts_and_titles(table, text_column, name)
    found = assess_parts(lambda: [fields], target=target, labels=labels, model=model, binary=binary)
    return replace(
        found, posts=add_columns(table, found.posts, pl.repeat(True, table.height, eager=True))
    )


def assess_parts(
    parts: Parts,
    *,
    target: str | None = None,
    labels: Any = None,
    model: str | Path | None = None,
    binary: bool = False,
) -> Assessment:
    """`assess` for posts too many to hold. Its `posts` has only the new columns.

    Each call of `parts` goes through the posts' `text`, `kind` and any `title`.
    """
    check_target(target)
    given = {} if labels is None else read_labels(labels, target)
    own, shipped = ToneReader(model, binary), ToneReader()
    stance_model = load_stance_model()
    taught = _with_tones(given.get(TONE), own)
    if taught and not own.has_neutral:
        taught = replace(taught, rows=taught.rows.filter(pl.col("answer") != 1))
        if taught.rows.is_empty():
            raise YeoronError(f"{taught.name} has only neutral tones, which two classes leave out.")
    posts = ReadPosts(parts, own)
    key = [open_tone_model().version, open_tone_model(model).version, binary] if taught else []
    columns, tone = _judge(TONE, posts, tone_evidence, key, taught, stance_model.errors)
    table = for_every_row(posts.scores.with_columns(columns), posts.readable)
    if target is None:
        return Assessment(table, None, tone)

    if model is not None or binary:  # Stance was trained on the shipped model's tones.
        posts = ReadPosts(parts, ToneReader(quiet=True))
    if posts.height and main_language(pl.Series([target])) != main_language(posts.some_texts):
        log.warning(f"{target!r} is not in the language of most posts. Name it as they would.")
    taught = _with_tones(given.get(STANCE), shipped)
    key = [open_tone_model().version, stance_model.folder.version, target]
    read = stance_model.reader(target)
    columns, stance = _judge(STANCE, posts, read, key, taught, stance_model.errors)
    return Assessment(table.hstack(for_every_row(columns, posts.readable)), stance, tone)


class ReadPosts:
    """The posts that a tone model can read, with their tones. Their words are not kept."""

    def __init__(self, parts: Parts, reader: ToneReader) -> None:
        self._parts = parts
        readable, scores, is_news, texts = [], [], [], []
        for part, flags in reader.with_readable(parts()):
            readable.append(flags)
            part = part.filter(flags)
            scores.append(reader.scores(part["text"]))
            is_news.append(part["kind"] == "news")
            texts.append(detached(part.select("text").gather_every(1 + part.height // 2_000)))
        self.readable, self.scores = pl.concat(readable), pl.concat(scores)
        self.height, self.some_texts = self.scores.height, pl.concat(texts)["text"]
        news = pl.concat(is_news)
        self.leads = news if news.all() else ~news
        """True for the posts that are not news, unless all are."""

    def __iter__(self) -> Iterator[pl.DataFrame]:
        """`post`, `leads`, `text`, `title` and `tones`, a part at a time."""
        row = post = 0
        for part in self._parts():
            own = part.filter(self.readable.slice(row, part.height)).with_row_index("post", post)
            tones = tones_of(self.scores.slice(post, own.height))
            title = pl.col("title").fill_null("") if "title" in own.columns else pl.lit("")
            yield own.with_columns(
                title=title, tones=tones, leads=self.leads.slice(post, own.height)
            )
            row, post = row + part.height, post + own.height

    def answers(self, answer: Callable[[pl.DataFrame], np.ndarray], key: list[Any]) -> np.ndarray:
        parts = (_prepared(part) for part in self if part.height)
        return np.concatenate([scored_once(answer, part, key) for part in parts])


def _with_tones(labels: Labels | None, reader: ToneReader) -> Labels | None:
    if labels is None:
        return None
    rows = labels.rows.filter(reader.can_read(labels.rows["text"], "labelled rows"))
    if rows.is_empty():
        raise YeoronError(f"{labels.name} has no labelled text in a language that the model reads.")
    return replace(labels, rows=rows.with_columns(tones=reader.tones(rows["text"])))


def _judge(
    scale: Scale,
    posts: ReadPosts,
    read: Read,
    key: list[Any],
    labels: Labels | None,
    errors_of: Callable[[Scale, pl.Series], dict[str, float]],
) -> tuple[pl.DataFrame, Correction | None]:
    """The columns of one scale, and its shares. `key` names all that `read` depends on."""
    errors, key = errors_of(scale, posts.some_texts), [scale.name, *key]
    names = [f"p_{label}" for label in scale.labels]
    correction = adjusted = None
    if not posts.height:
        columns = score_columns(np.empty((0, len(names))), scale.column, scale.labels)
    elif labels is None:
        columns = posts.scores.select(TONE.column, *(f"p_{label}" for label in TONE.labels))
        if scale is not TONE:
            p = posts.answers(lambda chunk: read(chunk).probabilities(), key)
            columns = score_columns(p, scale.column, scale.labels)
        correction = from_unseen(scale, columns[names].filter(posts.leads).to_numpy(), errors)
    else:
        p, adjusted, correction = _taught(scale, posts, read, key, labels, errors)
        columns = score_columns(p, scale.column, scale.labels)
    beside = columns[names] if adjusted is None else pl.DataFrame(adjusted, names, orient="row")
    return columns.hstack(beside.rename(lambda name: f"adjusted{name[1:]}")), correction


def _taught(
    scale: Scale,
    posts: ReadPosts,
    read: Read,
    key: list[Any],
    labels: Labels,
    errors: dict[str, float],
) -> tuple[np.ndarray, np.ndarray, Correction]:
    rows, leading = labels.rows, posts.leads.arg_true().to_numpy()
    wanted = rows.select(as_matched("text")).to_series().implode()
    offered, articles = [], []
    for part in (part.filter("leads") for part in posts):
        offered.append(detached(part.filter(as_matched("text").is_in(wanted))))
        articles.append(part["title"].cast(pl.Categorical))
    candidates = pl.concat(offered)
    matched = candidates[find_labelled(candidates, rows)]
    found = matched["post"].is_not_null().to_numpy()
    sampled = np.searchsorted(leading, matched["post"].drop_nulls().to_numpy())
    # A file that lost its headlines gets them back from the posts.
    lessons = _prepared(rows.with_columns(title=matched["title"].fill_null(rows["title"])))
    adapter = Adapter(read(lessons), rows["answer"].to_numpy())
    learned = lessons.select("text", "title", rows["answer"]).write_json().encode()
    key = [*key, hashlib.sha256(learned).hexdigest()]
    by_fold = posts.answers(lambda chunk: adapter.by_fold(read(chunk)), key)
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
            by_fold[leading], pl.concat(articles), sampled, fold, answers, weights
        )
        correction = from_sample(scale, shares, adjusted[leading])
        correction = replace(correction, labels_sampled=len(sampled))
    else:
        correction = from_unseen(scale, p[leading], errors)
    labelled_by = tuple(rows["labelled_by"].drop_nulls().unique().sort())
    return p, adjusted, replace(correction, labels_learned=rows.height, labelled_by=labelled_by)


def _prepared(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select("tones", text=model_input(posts["text"]), title=model_input(posts["title"]))
