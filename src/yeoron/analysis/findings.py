"""Everything that the report says, as tables and numbers."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.analysis import counts, voices
from yeoron.analysis.figures import sample_of
from yeoron.analysis.forecasts import Forecasts, forecast_days
from yeoron.analysis.judging import Judged
from yeoron.analysis.shifts import Shift, explain
from yeoron.corpus import Corpus
from yeoron.corpus.language import mostly_korean
from yeoron.discourse.masking import masked
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import terms_of
from yeoron.forecasting import Forecaster
from yeoron.series.days import daily_table, daily_tables, split_news
from yeoron.series.scale import Scale
from yeoron.series.shares import article_correlation, shares
from yeoron.series.turning_points import find_turning_points
from yeoron.stance import Correction

_RECENT = timedelta(14)
_FEWEST_POSTS = 30
_MOST_CAMPAIGNS = 10_000


@dataclass(frozen=True)
class Period:
    start: date
    end: date
    shares: dict[str, Any]
    """A row of `shares`."""


@dataclass(frozen=True)
class Findings:
    scale: Scale
    """The one that leads."""
    target: str | None
    corrections: dict[str, Correction]
    language: str
    files: pl.Series
    total: int
    """The number of leading posts: those that are not news, unless all are."""
    posts: pl.DataFrame
    """Those posts, or a random sample where they are very many. Words and quotes come from here."""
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
    ratings: pl.DataFrame
    """The tones of sentences at each rating, where the posts have ratings."""
    campaigns: pl.DataFrame
    counts: pl.DataFrame
    """Shares by `group`, as are `sources` and `topics`."""
    sources: pl.DataFrame
    topics: pl.DataFrame
    topic_days: dict[str, pl.DataFrame]
    tone: Scale | None
    """Where stance leads. `tones` then has the tone of all posts and of each stance."""
    tones: pl.DataFrame

    @property
    def correction(self) -> Correction | None:
        return self.corrections.get(self.scale.name)

    def record(self) -> dict[str, Any]:
        """The headline figures, for `run.json`."""
        forecast = self.forecasts.summary.select("unique_id", "origin", "method", "verdict")
        days = dict(self.daily["status"].value_counts().sort("status").rows())
        return {
            **{name: found.period for name, found in self.corrections.items()},
            "corrections": {name: found.record() for name, found in self.corrections.items()},
            "days": days,
            "forecast": forecast.to_dicts(),
        }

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
            "campaigns": self.campaigns.head(_MOST_CAMPAIGNS).with_columns(
                masked(pl.col("text").str.head(1_000))
            ),
            "ways_to_count": self.counts,
            "sources": self.sources,
            "tone_by_stance": self.tones,
            "ratings": self.ratings,
            "topics": self.topics,
            "topic_days": pl.concat(topic_days or [pl.DataFrame()], how="diagonal"),
        }
        return {name: table for name, table in tables.items() if table.height}


def find(
    lead: Judged,
    by_topic: dict[str, Judged],
    corpus: Corpus,
    events: pl.DataFrame,
    forecaster: Forecaster,
    model: str | Path | None,
) -> Findings:
    figures, _ = split_news(lead.posts)
    posts = sample_of(figures, corpus)
    posts = posts.with_columns(terms_of(posts["text"]))
    language = "ko" if mostly_korean(posts["text"]) else "en"
    if not counts.tells_authors_apart(posts):
        figures = figures.drop("author", strict=False)
    daily = daily_tables(lead.posts, lead.scales, corpus.collected)
    forecasts = forecast_days(daily, lead.scales, forecaster, "KR" if language == "ko" else None)
    scale, *second = (scale.used_in(figures) for scale in lead.scales)
    correlation = article_correlation(figures, scale)
    whole_days = daily.filter(status="ok")["date"].implode()
    is_solid = pl.col("date").is_in(whole_days) & pl.col(scale.column).is_not_null()
    needed = pl.col("^(date|title|source|campaign)$", scale.column)
    solid = figures.lazy().filter(is_solid).select(needed, *map(scale.value, scale.labels))
    solid_posts = posts.filter(is_solid)
    recent = _last_period(solid, scale, correlation)
    earlier = recent and _last_period(
        solid.filter(pl.col("date") < recent.start), scale, correlation
    )
    sources = pl.DataFrame()
    if "source" in figures.columns and figures["source"].drop_nulls().n_unique() > 1:
        sources = shares(figures, scale, correlation, by="source").drop_nulls("source")
        sources = sources.rename({"source": "group"}).cast({"group": pl.String})
        sources = sources.sort("scored", "group", descending=[True, False])
    topics, topic_days = [pl.DataFrame()], {}
    for name, topic in by_topic.items():
        own = topic.posts.filter(pl.col("kind").is_in(figures["kind"].unique().implode()))
        topic_days[name] = daily_table(own, topic.scales[0], corpus.collected)
        whole = shares(own, topic.scales[0], correlation).with_columns(group=pl.lit(name))
        has_own_target = any(other.target != lead.target for other in by_topic.values())
        topics.append(_with_period(whole, topic, scale) if has_own_target else whole)
    tones = pl.DataFrame()
    for tone in second:
        alike = article_correlation(figures, tone)
        every = shares(figures, tone, alike).with_columns(group=pl.lit("all"))
        by_stance = shares(figures, tone, alike, by=scale.column).drop_nulls(scale.column)
        by_stance = by_stance.rename({scale.column: "group"}).cast({"group": pl.String})
        tones = pl.concat([every, by_stance.sort("group")])
    quoter = Quoter(scale.column, voices.sentence_judge(lead.target, model))
    return Findings(
        scale=scale,
        target=lead.target,
        corrections=lead.corrections,
        language=language,
        files=corpus.files,
        total=figures.height,
        posts=posts,
        daily=daily,
        correlation=correlation,
        recent=recent,
        earlier=earlier,
        forecasts=forecasts,
        shifts=[
            explain(point, solid, solid_posts, scale, quoter)
            for point in find_turning_points(daily, scale)
        ],
        events=events,
        ratings=voices.tones_by_rating(posts, model),
        sides=voices.sides_of(posts, scale, quoter),
        themes=voices.themes_of(solid_posts, scale, correlation, recent.start, quoter)
        if recent
        else [],
        campaigns=counts.campaign_table(figures, corpus, scale),
        counts=_with_period(counts.other_counts(figures, scale, correlation), lead, scale),
        sources=sources,
        topics=pl.concat(topics, how="diagonal"),
        topic_days=topic_days,
        tone=second[0] if second else None,
        tones=_with_period(tones, lead, second[0]) if second else tones,
    )


def _with_period(table: pl.DataFrame, judged: Judged, scale: Scale) -> pl.DataFrame:
    """The first row is all the posts, and takes the very figures that `run.json` gives for them."""
    if (correction := judged.corrections.get(scale.name)) is None:
        return table
    return table.with_columns(
        pl.when(pl.row_index() == 0)
        .then(correction.period[label][part])
        .otherwise(f"{column}_{label}")
        .alias(f"{column}_{label}")
        for label in scale.labels
        for part, column in (("share", "estimate"), ("low", "low"), ("high", "high"))
    )


def _last_period(solid: pl.LazyFrame, scale: Scale, correlation: dict[str, float]) -> Period | None:
    day = pl.col("date")
    start = pl.min_horizontal(day.max() - _RECENT + timedelta(1), day.top_k(_FEWEST_POSTS).min())
    if (start := solid.select(start).collect().item()) is None:
        return None
    posts = solid.filter(day >= start).collect()
    start, end = posts.select(start=day.min(), end=day.max()).row(0)
    return Period(start, end, shares(posts, scale, correlation).row(0, named=True))
