"""Why the shares moved at a turning point, and whether the move is sturdy."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from yeoron.analysis.figures import number_of
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import distinctive_terms
from yeoron.series.scale import Scale
from yeoron.series.turning_points import TurningPoint

_FIRST_DAYS = timedelta(7)
"""The cause of a shift shows best right after it."""


@dataclass(frozen=True)
class Shift:
    point: TurningPoint
    label: str
    """The label that the shift is told by."""
    posts: tuple[int, int]
    articles: tuple[int, int] | None
    """Before and after, as `posts` is. None where the posts have no headlines."""
    checks: dict[str, float | None]
    """The change again under each check; None where a check leaves one side without posts."""
    words_after: list[str]
    words_before: list[str]
    headlines: pl.DataFrame
    quotes: pl.DataFrame

    @property
    def change(self) -> float:
        return self.point.change(self.label)

    def survives(self, check: str) -> bool:
        return (self.checks[check] or 0) / self.change >= 0.5


def explain(
    point: TurningPoint, figures: pl.LazyFrame, posts: pl.DataFrame, scale: Scale, quoter: Quoter
) -> Shift:
    """Numbers come from `figures`, and words from `posts`, which may be a sample of them."""
    label = point.moved[0]
    is_near = pl.col("date").is_between(point.start, point.end)
    lazy = figures.filter(is_near).select("^(date|title|source|campaign)$", p=scale.value(label))
    is_after = pl.col("date") >= point.date
    is_early = is_after & (pl.col("date") < point.date + _FIRST_DAYS)
    p = pl.col("p")
    # How much each post pulls its side away from the other side's level.
    pull = pl.when(is_after).then(p - point.before[label]).otherwise(point.after[label] - p)
    direction = 1 if point.change(label) > 0 else -1
    near = lazy.with_columns(after=is_after, pull=pull * direction).collect()
    before, after = near.filter(~pl.col("after")), near.filter("after")
    first_days, earlier = (
        posts.filter(is_near, is_early),
        posts["terms"].filter(posts.select(is_near & ~is_after).to_series()),
    )

    checks: dict[str, float | None] = {}
    articles, headlines = None, pl.DataFrame()
    if "title" in near.columns and near["title"].count():
        articles = (before["title"].drop_nulls().n_unique(), after["title"].drop_nulls().n_unique())
        checks["article"] = _change_without_largest_article(near, direction)
        headlines = (
            after.filter(is_early)
            .group_by(number="title")
            .agg(
                pl.col("date").min(),
                pl.col("pull").sum(),
                posts=pl.len(),
                share=pl.mean("p").clip(0, 1),
            )
            .filter(pl.col("pull") > 0)
            .join(
                first_days.select(pl.col("title").unique()).with_columns(number=number_of("title")),
                "number",
            )
            .select("title", "date", "pull", "posts", "share")
            .sort(pl.col("pull").round(9), "title", descending=True)
            .head(3)
        )
    if "source" in near.columns and near["source"].n_unique() > 1:
        checks["sources"] = _change_within_sources(near)
    if near["campaign"].count():
        checks["campaigns"] = _change(near.filter(pl.col("campaign").is_null()))

    words = distinctive_terms(first_days["terms"], earlier)
    risen = max(scale.labels, key=point.change)
    return Shift(
        point,
        label,
        (before.height, after.height),
        articles,
        checks,
        words,
        distinctive_terms(earlier, first_days["terms"]),
        headlines,
        quoter.quote(first_days, risen, 2, words),
    )


_CHANGE = pl.col("p").filter("after").mean() - pl.col("p").filter(~pl.col("after")).mean()


def _change(near: pl.DataFrame) -> float | None:
    return near.select(_CHANGE).item()


def _change_without_largest_article(near: pl.DataFrame, direction: int) -> float | None:
    """The worse of dropping the article with most comments and the one that pulls hardest."""
    weight = pl.col("pull") / pl.len().over("after")
    articles = (
        near.with_columns(pull=weight)
        .drop_nulls("title")
        .group_by("title")
        .agg(pl.len(), pl.col("pull").sum())
    )
    largest = [articles.sort(size, "title")["title"][-1] for size in ("len", "pull")]
    changes = [_change(near.filter(pl.col("title").ne_missing(title))) for title in largest]
    return min(changes, key=lambda change: (change or 0) * direction)


def _change_within_sources(near: pl.DataFrame) -> float | None:
    """The mean change of the sources found on both sides, so that their mix plays no part."""
    sources = near.group_by("source").agg(
        change=_CHANGE, weight=pl.col("after").sum() * (1 - pl.col("after").mean())
    )
    mean = (pl.col("change") * pl.col("weight")).sum() / pl.col("weight").sum()
    return sources.select(mean.fill_nan(None)).item()
