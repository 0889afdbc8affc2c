"""Training examples: windows drawn by source, with the days that followed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import torch
from torch import Tensor

from yeoron.forecasting.features import network_inputs
from yeoron.forecasting.model import DAYS_FOR_MODEL, fits_model
from yeoron.forecasting.scale import Scale
from yeoron.forecasting.windows import (
    FORTNIGHT,
    Flags,
    Floats,
    Panel,
    Windows,
    day_weights,
    weighted_mean,
)


@dataclass(frozen=True)
class Examples:
    windows: Windows
    y: Floats
    """The `FUTURE` days after each window."""
    n: Floats
    countries: np.ndarray
    sources: np.ndarray

    def __getitem__(self, rows: Flags | slice) -> Self:
        parts = (self.windows, self.y, self.n, self.countries, self.sources)
        return type(self)(*(part[rows] for part in parts))  # type: ignore[arg-type]

    def usable(self) -> Self:
        return self[fits_model(self.windows) & ~np.isnan(self.y[:, :FORTNIGHT]).all(axis=1)]

    def tensors(self) -> tuple[dict[str, Tensor], Tensor, Tensor, Scale]:
        """The inputs, then the days and their 14-day average on each window's own scale."""
        scale = Scale.of(self.windows)
        inputs = network_inputs(self.windows, scale, self.countries.tolist())
        y, n = self.y[:, :FORTNIGHT], self.n[:, :FORTNIGHT]
        average = weighted_mean(y, day_weights(y, n))[:, None]
        days, mean = (torch.from_numpy(scale.apply(values)).float() for values in (self.y, average))
        return {name: torch.from_numpy(x) for name, x in inputs.items()}, days, mean, scale


class Pool:
    """Every origin of a table that has a day to predict; with `after`, only the days it marks."""

    def __init__(
        self, table: pl.DataFrame, weights: dict[str, float], after: pl.Expr | None = None
    ) -> None:
        self.panel = Panel.from_table(table).single_precision()
        day = pl.col("ds").cast(pl.Int32)
        spans = (
            table.with_columns(predicted=pl.lit(True) if after is None else after)
            .group_by("unique_id", maintain_order=True)
            .agg(pl.col("source", "country").first(), start=day.filter("predicted").min() - 1)
        )
        self.sources, self.countries = spans["source"].to_numpy(), spans["country"].to_numpy()
        start = spans["start"].fill_null(2**30).to_numpy()
        self.start = np.maximum(start, self.panel.first + DAYS_FOR_MODEL - 1)
        self.choices = np.maximum(self.panel.last - self.start, 0)
        weight = pl.col("source").replace_strict(weights) * pl.col("choices")
        chances = spans.with_columns(choices=self.choices).select(
            (weight / pl.col("choices").sum().over("source")).fill_nan(0)
        )
        self.cumulative = chances.to_series().cum_sum().to_numpy()

    def __len__(self) -> int:
        return int(self.choices.sum())

    def draw(self, rng: np.random.Generator, size: int) -> Examples:
        series = np.searchsorted(self.cumulative, rng.random(size) * self.cumulative[-1], "right")
        origin = self.start[series] + rng.integers(self.choices[series])
        windows, (y, n) = self.panel.windows(series, origin), self.panel.after(series, origin)
        return Examples(windows, y, n, self.countries[series], self.sources[series])
