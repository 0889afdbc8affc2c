"""Scored posts to one row a calendar day."""

import polars as pl

from yeoron.series.coverage import coverage
from yeoron.series.scale import Scale
from yeoron.series.shares import article_correlation, shares

NEWS = "news_"


def split_news(posts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The posts that lead, and the news beside them. News leads only where it stands alone."""
    if "kind" in posts.columns:
        is_news = posts["kind"].eq_missing("news")
        if is_news.any() and not is_news.all():
            return posts.filter(~is_news), posts.filter(is_news)
    return posts, posts.clear()


def daily_table(
    posts: pl.DataFrame, scale: Scale, collected: pl.DataFrame | None = None
) -> pl.DataFrame:
    """The days of the leading posts, with those of any news in columns that start `news_`.

    `collected` holds the dates of everything collected, where `posts` is only a choice from it.
    """
    leading, news = split_news(posts)
    all_leading, all_news = split_news(posts if collected is None else collected)
    if news.is_empty():
        only_news_chosen = all_news.height and "news" in leading["kind"]
        return _days(leading, scale, all_news if only_news_chosen else all_leading)
    beside = _days(news, scale, all_news).select("date", pl.exclude("date").name.prefix(NEWS))
    both = _days(leading, scale, all_leading).join(beside, "date", "full", coalesce=True)
    both = both.sort("date").upsample("date", every="1d")
    return both.with_columns(pl.col("status", f"{NEWS}status").fill_null("unknown"))


def daily_tables(
    posts: pl.DataFrame, scales: list[Scale], collected: pl.DataFrame | None = None
) -> pl.DataFrame:
    """The first scale's days, with the further scales' own columns after them."""
    days, *others = (daily_table(posts, scale, collected) for scale in scales)
    for other in others:
        days = days.hstack(other.drop(days.columns, strict=False))
    return days


def _days(posts: pl.DataFrame, scale: Scale, collected: pl.DataFrame) -> pl.DataFrame:
    label = pl.col(scale.column)
    counts = posts.group_by("date").agg(
        pl.len().alias("posts"),
        *((label == name).sum().alias(name) for name in scale.labels),
        label.null_count().alias("unscored"),
    )
    estimates = shares(posts, scale, article_correlation(posts, scale), by="date")
    known = pl.col("status") != "unknown"
    return (
        coverage(collected)
        .join(counts, "date", "left")
        .join(estimates, "date", "left")
        .with_columns(
            pl.when(known).then(pl.col(name).fill_null(0).cast(pl.Int64))
            for name in counts.columns[1:]
        )
        .select(
            "date",
            "posts",
            *scale.labels,
            *((pl.col(name) / pl.col("scored")).alias(f"share_{name}") for name in scale.labels),
            *(f"{part}_{name}" for name in scale.labels for part in ("estimate", "low", "high")),
            pl.min_horizontal("^effective_.*$").round(1).alias("effective_posts"),
            "unscored",
            "status",
        )
        .sort("date")
    )
