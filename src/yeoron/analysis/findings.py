"""Everything that the report says, as tables and numbers."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import polars as pl

from yeoron.analysis import voices
from yeoron.analysis.forecasts import Forecasts, forecast_days
from yeoron.analysis.shifts import Shift, explain
from yeoron.corpus import mentions
from yeoron.discourse.campaigns import find_campaigns
from yeoron.discourse.masking import masked
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import terms_of
from yeoron.forecasting import Forecaster
from yeoron.series.days import daily_table, split_news
from yeoron.series.scale import Scale
from yeoron.series.shares import article_correlation, shares
from yeoron.series.turning_points import find_turning_points

_RECENT = timedelta(14)
_FEWEST_POSTS = 30


@dataclass(frozen=True)
class Period:
    start: date
    end: date
    shares: dict[str, Any]
    """A row of `shares`."""


@dataclass(frozen=True)
class Findings:
    scale: Scale
    all_posts: pl.DataFrame
    posts: pl.DataFrame
    """The leading posts: those that are not news, unless all are."""
    daily: pl.DataFrame
    correlation: dict[str, float]
    recent: Period | None
    """The last 14 whole days, or as many more as give 30 posts. `earlier` is the period before."""
    earlier: Period | None
    forecasts: Forecasts
    shifts: list[Shift]
    events: pl.DataFrame
    sides: list[voices.Side]
    themes: list[voices.Theme]
    campaigns: pl.DataFrame
    counts: pl.DataFrame
    """Shares by `group`, as are `sources` and `topics`."""
    sources: pl.DataFrame
    topics: pl.DataFrame
    topic_days: dict[str, pl.DataFrame]

    def record(self) -> dict[str, Any]:
        """The headline figures, for `run.json`."""
        parts = {"share": "estimate", "low": "low", "high": "high"}
        whole = {
            label: {name: row[f"{part}_{label}"] for name, part in parts.items()}
            for row in self.counts.head(1).to_dicts()
            for label in self.scale.labels
        }
        forecast = self.forecasts.summary.select("unique_id", "origin", "method", "verdict")
        days = dict(self.daily["status"].value_counts().sort("status").rows())
        return {self.scale.name: whole, "days": days, "forecast": forecast.to_dicts()}

    def tables(self) -> dict[str, pl.DataFrame]:
        """The further sheets of the workbook."""
        themes = [
            {"words": ", ".join(theme.words), "part": theme.part, "recent_part": theme.recent_part}
            | {name: value for name, value in theme.shares.items() if name != "theme"}
            for theme in self.themes
        ]
        topic_days = [
            days.select(pl.lit(name).alias("topic"), pl.all())
            for name, days in self.topic_days.items()
        ]
        tables = {
            "outlook": self.forecasts.summary,
            "backtest": self.forecasts.scores,
            "themes": pl.DataFrame(themes),
            "campaigns": self.campaigns.with_columns(masked(pl.col("text").str.head(1_000))),
            "ways_to_count": self.counts,
            "sources": self.sources,
            "topics": self.topics,
            "topic_days": pl.concat(topic_days or [pl.DataFrame()], how="diagonal"),
        }
        return {name: table for name, table in tables.items() if table.height}


def find(
    scored: pl.DataFrame,
    scale: Scale,
    collected: pl.DataFrame,
    words_by_topic: dict[str, list[str]],
    events: pl.DataFrame,
    forecaster: Forecaster,
    language: str,
) -> Findings:
    daily = daily_table(scored, scale, collected)
    forecasts = forecast_days(daily, scale, forecaster, "KR" if language == "ko" else None)
    posts, news = split_news(scored.with_row_index("post"))
    posts = posts.with_columns(find_campaigns(posts["text"]))
    all_posts = pl.concat([posts, news], how="diagonal").sort("post").drop("post")
    posts = posts.drop("post").with_columns(terms_of(posts["text"]))
    compared = words_by_topic if len(words_by_topic) > 1 else {}
    by_topic = {name: posts.filter(mentions(posts, words)) for name, words in compared.items()}
    topic_days = {name: daily_table(own, scale, collected) for name, own in by_topic.items()}

    scale = scale.used_in(posts)
    correlation = article_correlation(posts, scale)
    whole_days = daily.filter(status="ok")["date"].implode()
    solid = posts.filter(pl.col("date").is_in(whole_days)).drop_nulls(scale.column)
    recent = _last_period(solid, scale, correlation)
    earlier = recent and _last_period(
        solid.filter(pl.col("date") < recent.start), scale, correlation
    )
    sources = pl.DataFrame()
    if "source" in posts.columns and posts["source"].drop_nulls().n_unique() > 1:
        sources = shares(posts.drop_nulls("source"), scale, correlation, by="source")
        sources = sources.rename({"source": "group"}).sort(
            "scored", descending=True, maintain_order=True
        )
    topics = [
        shares(own, scale, correlation).with_columns(group=pl.lit(name))
        for name, own in by_topic.items()
    ]
    quoter = Quoter(scale.column)
    return Findings(
        scale=scale,
        all_posts=all_posts,
        posts=posts,
        daily=daily,
        correlation=correlation,
        recent=recent,
        earlier=earlier,
        forecasts=forecasts,
        shifts=[
            explain(point, solid, scale, quoter) for point in find_turning_points(daily, scale)
        ],
        events=events,
        sides=voices.sides_of(posts, scale, quoter),
        themes=voices.themes_of(solid, scale, correlation, recent.start, quoter) if recent else [],
        campaigns=voices.campaign_table(posts, scale),
        counts=voices.other_counts(posts, scale, correlation),
        sources=sources,
        topics=pl.concat(topics or [pl.DataFrame()]),
        topic_days=topic_days,
    )


def _last_period(posts: pl.DataFrame, scale: Scale, correlation: dict[str, float]) -> Period | None:
    if posts.is_empty():
        return None
    day = pl.col("date")
    posts = posts.filter((day > day.max() - _RECENT) | (day >= day.top_k(_FEWEST_POSTS).min()))
    start, end = posts.select(start=day.min(), end=day.max()).row(0)
    return Period(start, end, shares(posts, scale, correlation).row(0, named=True))
