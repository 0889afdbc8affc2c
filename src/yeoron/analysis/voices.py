"""What is said, by whom and how often: sides, themes and copy campaigns."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.discourse.excerpts import with_leans
from yeoron.discourse.quotes import Judge, Quoter
from yeoron.discourse.terms import distinctive_terms
from yeoron.discourse.themes import find_themes
from yeoron.sentiment import by_segment
from yeoron.sentiment.model import load_tone_model, open_tone_model
from yeoron.sentiment.scoring import ToneReader, for_every_row, score_columns
from yeoron.sentiment.segments import split
from yeoron.series.scale import STANCE, Scale
from yeoron.series.shares import shares
from yeoron.stance.assessment import ReadPosts
from yeoron.stance.model import load_stance_model

_TREND_STEPS = 24
_BYTES_A_RATING = 40_000
"""About 500 sentences, which give a share to within five points."""


@dataclass(frozen=True)
class Side:
    label: str
    words: list[str]
    quotes: pl.DataFrame
    points: pl.DataFrame
    """Its strongest sentences."""


@dataclass(frozen=True)
class Theme:
    words: list[str]
    shares: dict[str, Any]
    """A row of `shares`."""
    part: float
    """Of all posts; `recent_part` is of those in the last days, and `trend` of each period's."""
    recent_part: float
    trend: list[float]
    quotes: pl.DataFrame


def sentence_judge(target: str | None, model: str | Path | None) -> Judge:
    """Reads posts sentence by sentence: for stance on `target`, or else for tone."""
    tone_model = load_tone_model(model)

    def tones(posts: pl.DataFrame) -> pl.DataFrame:
        found = with_leans(
            by_segment.read_segments(tone_model, posts["text"], posts["text"].is_not_null())
        )
        return found.select("number", "text", "label", "p_negative", "p_positive")

    def stances(posts: pl.DataFrame) -> pl.DataFrame:
        found = split(posts["text"])
        asked = posts[found["number"]].select("^title$", text=found["text"], kind=pl.lit("post"))
        return found.select("number", "text").hstack(_stances(asked, str(target)))

    return tones if target is None else stances


def _stances(sentences: pl.DataFrame, target: str) -> pl.DataFrame:
    """The model's answers alone: the shares and the notes are for the posts."""
    reader, model = ToneReader(quiet=True), load_stance_model()
    known, read = ReadPosts(lambda: [sentences], reader), model.reader(target)
    answers = np.empty((0, len(STANCE.labels)))
    if known.height:
        key = ["sentences", open_tone_model().version, model.folder.version, target]
        answers = known.answers(lambda chunk: read(chunk).probabilities(), key)
    scores = score_columns(answers, STANCE.column, STANCE.labels)
    scores = for_every_row(scores, reader.can_read(sentences["text"]))
    return scores.select("stance", pl.col("p_favor", "p_against").fill_null(0))


def tones_by_rating(posts: pl.DataFrame, model: str | Path | None) -> pl.DataFrame:
    """The tones of the sentences of some posts at each rating; empty without ratings."""
    if "rating" not in posts.columns or posts["rating"].drop_nulls().n_unique() < 2:
        return pl.DataFrame()
    rated = posts.select("text", by_segment.rating_steps(posts["rating"])).drop_nulls()
    size = pl.col("text").str.len_bytes()
    drawn = rated.sample(fraction=1, shuffle=True, seed=0).filter(
        (size.cum_sum() - size < _BYTES_A_RATING).over("rating")
    )
    readable = drawn.filter(load_tone_model(model).can_read(drawn["text"]))
    return by_segment.tones_by_rating(by_segment.sentences(readable, model=model))


def sides_of(posts: pl.DataFrame, scale: Scale, quoter: Quoter) -> list[Side]:
    posts = posts.filter(pl.col("campaign").is_null())
    sides = []
    for label in scale.sides:
        own = posts.filter(pl.col(scale.column) == label)
        others = posts.select("terms", scale.column).filter(pl.col(scale.column) != label)
        words = distinctive_terms(own["terms"], others["terms"], 8)
        if own.height:
            quotes = quoter.quote(own, label, 2, words)
            sides.append(Side(label, words, quotes, quoter.points(posts, label, 3, words)))
    return sides


def themes_of(
    posts: pl.DataFrame,
    scale: Scale,
    correlation: dict[str, float],
    recent_from: date,
    quoter: Quoter,
) -> list[Theme]:
    """Campaigns are left out, or each large one would pass for a theme."""
    posts = posts.filter(pl.col("campaign").is_null())
    occasion = pl.col("date").cast(pl.String)
    if "title" in posts.columns:
        occasion = pl.coalesce("title", occasion)
    assigned, words_by_theme = find_themes(posts["terms"], posts.select(occasion).to_series())
    day = pl.col("date").rank("dense") - 1
    posts = posts.with_columns(assigned, step=day * _TREND_STEPS // (day.max() + 1))
    tones = shares(posts, scale, correlation, by="theme")
    themes = []
    for number, words in words_by_theme.items():
        inside = pl.col("theme").eq_missing(number)
        own = posts.filter(inside)
        quotes = [quoter.quote(own, label, 1, words[:3]) for label in scale.sides]
        recent = posts.select(inside.filter(pl.col("date") >= recent_from).mean()).item()
        trend = posts.group_by("step").agg(inside.mean()).sort("step")["theme"].to_list()
        themes += [
            Theme(words, row, own.height / posts.height, recent or 0, trend, pl.concat(quotes))
            for row in tones.filter(theme=number).to_dicts()
        ]
    return themes
