"""Themes: groups of terms that are used together, and the posts that use them."""

import numpy as np
import polars as pl

from yeoron.discourse.terms import without_overlaps

_MOST_TERMS = 1_200
_MOST_THEMES = 8
_FEWEST_POSTS = 20


def find_themes(
    terms: pl.Series, occasions: pl.Series, most: int = _MOST_THEMES
) -> tuple[pl.Series, dict[int, list[str]]]:
    """Each post's theme (null for none), and each theme's terms, the largest theme first.

    `occasions` says what each post answered: its article, or else its day.
    """
    uses = terms.to_frame("term").with_row_index("post").explode("term").drop_nulls()
    common = (
        uses["term"]
        .value_counts()
        .filter(pl.col("count").is_between(5, 0.3 * len(terms)))
        .sort("count", "term", descending=True)
        .head(_MOST_TERMS)
    )
    common = _topical(common, uses, occasions).with_row_index("index")
    themes = min(most, common.height // 8)
    if themes < 2:
        return pl.repeat(None, len(terms), dtype=pl.Int64, eager=True).alias("theme"), {}
    uses = uses.join(common.select("term", "index"), "term")
    loadings = _factorise(_association(uses, common.height), themes)
    members = common.with_columns(theme=loadings.argmax(axis=1), weight=loadings.max(axis=1))
    members = members.with_columns(strongest=pl.col("weight").max().over("theme"))
    members = members.filter(pl.col("weight") >= pl.col("strongest") / 4)
    chosen = (
        uses.join(members, "index")
        .group_by("post", "theme")
        .agg(pl.col("weight").sum().round(6), pl.col("strongest").first())
        .filter(pl.col("weight") >= pl.col("strongest") / 2)
        .sort("weight", "theme")
        .unique("post", keep="last")
        .filter(pl.len().over("theme") >= _FEWEST_POSTS)
    )
    ranked = members.sort(pl.col("weight") * pl.col("count").sqrt(), descending=True)
    names = {
        theme: without_overlaps(ranked.filter(theme=theme)["term"].to_list(), 8)
        for theme in chosen["theme"].value_counts().sort("count", "theme", descending=True)["theme"]
    }
    posts = pl.select(post=pl.int_range(len(terms), dtype=pl.UInt32))
    return posts.join(chosen, "post", "left", maintain_order="left")["theme"], names


def _topical(common: pl.DataFrame, uses: pl.DataFrame, occasions: pl.Series) -> pl.DataFrame:
    """The terms that bunch on some occasions. Those used everywhere alike name no subject."""
    uses = uses.with_columns(occasion=occasions.rank("dense").gather(uses["post"]))
    cells = uses.group_by("term", "occasion").agg(n=pl.len().cast(pl.Float64))
    n, size = pl.col("n"), pl.col("n").sum().over("occasion")
    bunching = (
        cells.with_columns(pairs=n * (n - 1) / size)
        .group_by("term")
        .agg(bunching=(pl.col("pairs").sum() / (n.sum() * (n.sum() - 1)) * uses.height).round(3))
    )
    common = common.join(bunching, "term", maintain_order="left")
    return common.filter(pl.col("bunching") >= pl.col("bunching").quantile(0.45))


def _association(uses: pl.DataFrame, size: int) -> np.ndarray:
    """For each two terms, how much more often than by chance one post has both."""
    together = np.zeros((size, size))
    uses = uses.select("post", "index")
    # Each post has one vote in all, or a few long ones would make the themes.
    voters = uses.with_columns(vote=1 / pl.len().over("post"))
    pairs = voters.lazy().join(uses.lazy(), "post").group_by("index", "index_right")
    first, second, votes = pairs.agg(pl.col("vote").sum()).collect(engine="streaming")
    together[first, second] = votes
    np.fill_diagonal(together, 0)
    margin = together.sum(axis=0) + 1e-9
    expected = np.outer(margin, margin) / margin.sum()
    excess = (together - expected) / np.sqrt(np.outer(margin, margin)) ** 0.7
    return np.sqrt(np.maximum(excess, 0)).round(6)


def _factorise(association: np.ndarray, themes: int) -> np.ndarray:
    """Non-negative W for which W Wᵀ is near the association (symmetric NMF)."""
    loadings = np.random.default_rng(0).random((len(association), themes))
    loadings *= np.sqrt(association.mean() / themes) * 2
    for _ in range(300):
        loadings *= 0.5 + 0.5 * (association @ loadings) / (
            loadings @ (loadings.T @ loadings) + 1e-12
        )
    return loadings
