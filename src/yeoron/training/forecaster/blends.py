"""New series from pairs of real counts: their sum, their product, or one's share of both."""

import numpy as np
import polars as pl

from yeoron.training.forecaster.sources import COLUMNS, source_weights

DAYS = 480


def blends(table: pl.DataFrame, rng: np.random.Generator, count: int) -> pl.DataFrame:
    counts = table.filter(~pl.col("is_share")).with_columns(pl.col("ds").cast(pl.Int32))
    if counts["unique_id"].n_unique() < 2:
        return table.clear()
    days = (
        _pairs(counts, rng, count)
        .with_columns(ds=pl.int_ranges("start", pl.col("start") + DAYS, dtype=pl.Int32))
        .explode("ds")
        .join(counts.drop("source"), on=["unique_id", "ds"], maintain_order="left")
        .with_columns(other_day=(pl.col("ds") + pl.col("shift")).cast(pl.Int32))
        .join(
            counts.select(other="unique_id", other_day="ds", other_y="y"),
            on=["other", "other_day"],
            maintain_order="left",
        )
    )
    one, other = pl.col("y"), pl.col("other_y") * pl.col("ratio")
    product = one * ((other + 1) / (pl.col("level") + 1)) ** pl.col("power")
    way = pl.col("pair") % 5
    return days.with_columns(
        pl.col("ds").cast(pl.Date),
        source=pl.lit("blends"),
        unique_id=pl.format("blends/{}", "pair"),
        is_share=way >= 3,
        y=pl.when(way >= 3)
        .then(one / (one + other))
        .otherwise(pl.when(way == 2).then(product).otherwise(one + other).round()),
        n=pl.when(way >= 3).then((one + other).ceil()),
    ).select(COLUMNS)


def _pairs(counts: pl.DataFrame, rng: np.random.Generator, count: int) -> pl.DataFrame:
    """Siblings (`UK/Sad`, `UK/Anger`) or one source's on the same days, or any two weeks apart."""
    spans = counts.group_by("unique_id", maintain_order=True).agg(
        pl.col("source").first(),
        first=pl.col("ds").min(),
        last=pl.col("ds").max(),
        level=pl.col("y").median().fill_null(0) + 1,
    )
    weight = pl.col("source").replace_strict(source_weights(counts)) / pl.len().over("source")
    chances = spans.select(weight / weight.sum()).to_series().to_numpy()
    families = [
        column.rank("dense").to_numpy()
        for column in (spans["unique_id"].str.replace("[^/]*$", ""), spans["source"])
    ]
    series, pairs = spans.rows(named=True), []
    for number, first in enumerate(rng.choice(len(series), count, p=chances)):
        closeness = min(number % 4, 2)
        alike = chances * (np.arange(len(series)) != first)
        if closeness < 2:
            alike *= families[closeness] == families[closeness][first]
        if not alike.any():
            continue
        one, other = series[first], series[rng.choice(len(series), p=alike / alike.sum())]
        start, other_start = (
            int(rng.integers(s["first"], max(s["last"] - DAYS, s["first"]) + 1))
            for s in (one, other)
        )
        pairs.append(
            {
                "pair": number,
                "unique_id": one["unique_id"],
                "other": other["unique_id"],
                "start": start,
                "shift": (other_start - start) // 7 * 7 if closeness == 2 else 0,
                "ratio": np.exp(rng.normal(0, 1)) * one["level"] / other["level"],
                "level": one["level"],
                "power": rng.uniform(0.3, 1),
            }
        )
    return pl.DataFrame(pairs)
