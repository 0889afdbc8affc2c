"""Shares of each label among groups of posts, with intervals that allow for shared articles."""

import polars as pl

from yeoron.series.scale import Scale

Z_95 = 1.959964


def article_correlation(posts: pl.DataFrame, scale: Scale) -> dict[str, float]:
    """How alike two comments under one article are, for each label: 0 (not at all) to 1.

    One figure serves the whole collection, since a day has too few articles to give its own. It
    is the analysis-of-variance estimate, with articles compared within a week so that a slow
    change of opinion does not pass for a difference between articles.
    """
    found = dict.fromkeys(scale.labels, 0.0)
    if "title" not in posts.columns:
        return found
    posts = posts.select(
        "title", scale.column, f"^{scale.prefix}.*$", week=pl.col("date").dt.truncate("1w")
    ).drop_nulls(["title", scale.column])
    size, week_size = pl.col("size"), pl.col("size").sum().over("week")
    for label in scale.labels:
        p = scale.value(label)
        articles = posts.group_by("week", "title").agg(
            size=pl.len().cast(pl.Float64), mean=p.mean(), within=((p - p.mean()) ** 2).sum()
        )
        contrasts = articles.height - articles["week"].n_unique()
        if contrasts == 0 or articles.height == posts.height:
            continue
        week_mean = (size * pl.col("mean")).sum().over("week") / week_size
        between, within, typical_size = articles.select(
            between=(size * (pl.col("mean") - week_mean) ** 2).sum() / contrasts,
            within=pl.col("within").sum() / (posts.height - articles.height),
            typical_size=(size - size**2 / week_size).sum() / contrasts,
        ).row(0)
        if between > within + 1e-12:
            found[label] = (between - within) / (between + (typical_size - 1) * within)
    return found


def shares(
    posts: pl.DataFrame,
    scale: Scale,
    correlation: dict[str, float],
    by: str | None = None,
    weight: pl.Expr | None = None,
) -> pl.DataFrame:
    """One row a group: `scored`, and for each label `estimate_`, `low_`, `high_`, `effective_`.

    The estimate is the mean probability. Counting labels instead would give the commonest label
    every doubtful post. `effective_` is the number of independent posts that the group is worth.
    The interval joins chance to the scale's `error`, which is common to all groups.
    """
    w = pl.col("weight")
    articles = (
        posts.lazy()
        .drop_nulls(scale.column)
        .with_columns(
            group=pl.col(by) if by else pl.lit(0),
            title=pl.col("title") if "title" in posts.columns else pl.lit(None, pl.String),
            weight=(pl.lit(1) if weight is None else weight).cast(pl.Float64),
        )
        .filter(w > 0)
        .group_by("group", "title")
        .agg(
            *((w * scale.value(label)).sum().alias(label) for label in scale.labels),
            scored=pl.len().cast(pl.Int64),
            weight=w.sum(),
            apart=(w**2).sum(),
        )
        .with_columns(together=pl.when(pl.col("title").is_null()).then("apart").otherwise(w**2))
    )
    groups = articles.drop("title").group_by("group").sum().sort("group")
    columns: list[pl.Expr] = []
    for label in scale.labels:
        rho = correlation[label]
        share = pl.col(label).clip(0) / pl.sum_horizontal(pl.col(scale.labels).clip(0))
        n = w**2 / ((1 - rho) * pl.col("apart") + rho * pl.col("together"))
        n /= scale.noise.get(label, 1)
        low, high = wilson(share, n)
        below, above = scale.error.get(label, (0, 0))
        low = (share - ((share - low) ** 2 + below**2).sqrt()).clip(0, 1)
        high = (share + ((high - share) ** 2 + above**2).sqrt()).clip(0, 1)
        named = {"estimate": share, "low": low, "high": high, "effective": n}
        columns += [value.alias(f"{name}_{label}") for name, value in named.items()]
    return groups.select(pl.col("group").alias(by or "group"), "scored", *columns).collect()


def wilson(share: pl.Expr, n: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    pull = Z_95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    half = Z_95 * (share * (1 - share) / n + pull / (4 * n)).sqrt() / (1 + pull)
    return (centre - half).clip(0, share), (centre + half).clip(share, 1)
