"""What is said, by whom and how often: sides, themes and copy campaigns."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from yeoron.discourse.candidates import wordings
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import distinctive_terms
from yeoron.discourse.themes import find_themes
from yeoron.series.scale import Scale
from yeoron.series.shares import shares

_TREND_STEPS = 24


@dataclass(frozen=True)
class Side:
    label: str
    words: list[str]
    quotes: pl.DataFrame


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


def sides_of(posts: pl.DataFrame, scale: Scale, quoter: Quoter) -> list[Side]:
    posts = posts.filter(pl.col("campaign").is_null())
    sides = []
    for label in scale.sides:
        own = posts.filter(pl.col(scale.column) == label)
        others = posts.select("terms", scale.column).filter(pl.col(scale.column) != label)
        words = distinctive_terms(own["terms"], others["terms"], 8)
        if own.height:
            sides.append(Side(label, words, quoter.quote(own, label, 2, words)))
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


def tells_authors_apart(posts: pl.DataFrame) -> bool:
    """False where most names are missing, or masked as portals do: `abcd****` is many people."""
    if "author" not in posts.columns:
        return False
    unclear = posts["author"].str.contains(r"(?i)\*|^(?:익명|ㅇㅇ|anonymous)").fill_null(True)
    return unclear.sum() * 2 < posts.height


def campaign_table(posts: pl.DataFrame, scale: Scale) -> pl.DataFrame:
    """One row a campaign, with its earliest post."""
    authors = pl.col("author").n_unique() if tells_authors_apart(posts) else pl.lit(None, pl.Int64)
    copies = posts.drop_nulls("campaign")
    return (
        copies.with_columns(wordings(copies["text"]))
        .sort("date", maintain_order=True)
        .group_by("campaign")
        .agg(
            pl.len().alias("posts"),
            pl.col("wording").n_unique().alias("wordings"),
            authors.alias("authors"),
            pl.col("date").last().alias("last_date"),
            pl.col("date", "text", scale.column, "file", "row", "^sheet$").first(),
        )
        .sort("campaign")
    )


def other_counts(posts: pl.DataFrame, scale: Scale, correlation: dict[str, float]) -> pl.DataFrame:
    """The whole period's shares, counted in each way that the posts allow."""
    weights = {"all": pl.lit(1)}
    if posts["campaign"].count():
        weights["without_campaigns"] = pl.col("campaign").is_null()
    if tells_authors_apart(posts):
        own_posts = pl.col(scale.column).count().over("author")
        weights["by_author"] = pl.when(pl.col("author").is_null()).then(1).otherwise(1 / own_posts)
    if "likes" in posts.columns and posts["likes"].sum() > 0:
        weights["by_likes"] = 1 + pl.col("likes").fill_null(0).clip(0)
    return pl.concat(
        shares(posts, scale, correlation, weight=weight).with_columns(group=pl.lit(name))
        for name, weight in weights.items()
    )
