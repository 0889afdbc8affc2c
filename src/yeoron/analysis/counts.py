"""Who wrote how much: copy campaigns, and the shares under other ways of counting."""

import polars as pl

from yeoron.analysis.figures import with_words
from yeoron.analysis.posts import SHARED_NAME
from yeoron.corpus import Corpus
from yeoron.series.scale import Scale
from yeoron.series.shares import shares


def tells_authors_apart(posts: pl.DataFrame) -> bool:
    """False where most names are missing, or masked as portals do: `abcd****` is many people."""
    if "author" not in posts.columns:
        return False
    unclear = posts["author"].str.contains(SHARED_NAME).fill_null(True)
    return unclear.sum() * 2 < posts.height


def campaign_table(figures: pl.DataFrame, corpus: Corpus, scale: Scale) -> pl.DataFrame:
    """One row a campaign, with its earliest post."""
    has_authors = "author" in figures.columns
    campaigns = (
        figures.select("^(post|date|campaign|wording|author)$", scale.column)
        .drop_nulls("campaign")
        .group_by("campaign")
        .agg(
            pl.col("post", scale.column).get(pl.col("date").arg_min()),
            posts=pl.len(),
            wordings=pl.col("wording").n_unique(),
            authors=pl.col("author").n_unique() if has_authors else pl.lit(None, pl.Int64),
            last_date=pl.col("date").max(),
        )
    )
    told = with_words(campaigns.sort("post"), corpus, "date", "text", "file", "row", "sheet")
    counts = ("campaign", "posts", "wordings", "authors", "last_date")
    return told.select(*counts, "date", "text", "file", "row", "^sheet$", scale.column).sort(
        "campaign"
    )


def other_counts(
    figures: pl.DataFrame, scale: Scale, correlation: dict[str, float]
) -> pl.DataFrame:
    """The whole period's shares, counted in each way that the posts allow."""
    weights = {"all": pl.lit(1)}
    if figures["campaign"].count():
        weights["without_campaigns"] = pl.col("campaign").is_null()
    if "author" in figures.columns:
        own_posts = pl.col(scale.column).count().over("author")
        weights["by_author"] = pl.when(pl.col("author").is_null()).then(1).otherwise(1 / own_posts)
    if "likes" in figures.columns and figures["likes"].sum() > 0:
        weights["by_likes"] = 1 + pl.col("likes").fill_null(0).clip(0)
    return pl.concat(
        shares(figures, scale, correlation, weight=weight).with_columns(group=pl.lit(name))
        for name, weight in weights.items()
    )
