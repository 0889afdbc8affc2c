"""How often labels flip between paired texts and how far probabilities move, with intervals."""

from collections.abc import Callable

import numpy as np
import polars as pl

from yeoron.sentiment.classes import TONES
from yeoron.sentiment.distinct import once_each
from yeoron.series.shares import Z_95, wilson

ROW = ["language", "source", "axis", "terms"]
"""What tells one row of figures from another."""


def scored_pairs(pairs: pl.DataFrame, tones: Callable[[pl.Series], np.ndarray]) -> pl.DataFrame:
    """Add both labels, the change in `p_negative` as `shift`, and the largest change as `moved`."""
    texts = pl.concat([pairs["text"], pairs["swapped"]])
    before, after = np.split(once_each(texts, tones), 2)
    return pairs.with_columns(
        label=pl.Series(TONES).gather(before.argmax(axis=1)),
        new_label=pl.Series(TONES).gather(after.argmax(axis=1)),
        shift=after[:, 0] - before[:, 0],
        moved=np.abs(after - before).max(axis=1),
    ).with_columns(flipped=pl.col("label") != pl.col("new_label"))


def flip_rates(pairs: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    flips, texts = pl.col("flips"), pl.col("texts")
    # How many independent pairs these are worth. Without a flip to judge by, one for each text.
    worth = (flips * (1 - flips) / pl.col("error") ** 2).fill_nan(None).fill_null(texts)
    low, high = wilson(flips, worth.clip(texts, pl.col("pairs")))
    rates = _means(pairs, by, "flipped").rename({"mean": "flips"})
    return rates.with_columns(flips_low=low, flips_high=high).drop("error")


def group_shifts(pairs: pl.DataFrame) -> pl.DataFrame:
    """How much higher `p_negative` is when a text names a group than when it names another."""
    named = pairs.select(*ROW, "base", "shift", group="new_group")
    replaced = pairs.select(*ROW, "base", -pl.col("shift"), "group")
    return _with_interval(pl.concat([replaced, named]), [*ROW, "group"], "shift")


def axis_figures(pairs: pl.DataFrame) -> pl.DataFrame:
    """One row an axis. Its `shift` is that of the `group` whose shift is largest."""
    figures = flip_rates(pairs, ROW)
    by_label = flip_rates(pairs, [*ROW, "label"])
    for tone in TONES:
        rates = by_label.filter(label=tone).select(*ROW, pl.col("flips").alias(f"flips_{tone}"))
        figures = figures.join(rates, on=ROW, how="left", maintain_order="left")
    moved = _with_interval(pairs, ROW, "moved").with_columns(pl.col("moved_low").clip(0))
    largest = (
        group_shifts(pairs)
        .sort(pl.col("shift").abs().round(9), "shift", descending=True, maintain_order=True)
        .unique(ROW, keep="first")
    )
    for more in (moved, largest):
        figures = figures.join(more.drop("texts", "pairs"), on=ROW, maintain_order="left")
    return figures


def _with_interval(pairs: pl.DataFrame, by: list[str], column: str) -> pl.DataFrame:
    mean, half = pl.col("mean"), Z_95 * pl.col("error")
    ends = {column: mean, f"{column}_low": mean - half, f"{column}_high": mean + half}
    return _means(pairs, by, column).select(*by, "texts", "pairs", **ends)


def _means(pairs: pl.DataFrame, by: list[str], column: str) -> pl.DataFrame:
    """The mean over pairs, with a standard error in which a text's pairs count as one cluster."""
    total, size, texts = pl.col("total"), pl.col("size"), pl.len()
    mean = total.sum() / size.sum()
    spread = ((total - mean * size) ** 2).sum() * texts / (texts - 1)
    return (
        pairs.group_by(*by, "base", maintain_order=True)
        .agg(total=pl.col(column).cast(pl.Float64).sum(), size=pl.len())
        .group_by(by, maintain_order=True)
        .agg(
            texts=texts,
            pairs=size.sum(),
            mean=mean,
            error=(spread.sqrt() / size.sum()).fill_nan(None),
        )
    )
