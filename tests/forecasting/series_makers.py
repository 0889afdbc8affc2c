"""Small made-up series for the forecasting tests."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from yeoron.forecasting.windows import QUANTILES

START = date(2025, 3, 3)  # A Monday.
WEEK = np.array([1, 1, 1, 1, 0.9, 0.4, 0.4])


def series(y, n=None, name="s", start=START):
    table = pl.DataFrame({"y": np.array(y, float)}).fill_nan(None)
    table = table.with_columns(
        unique_id=pl.lit(name), ds=pl.date_range(start, start + timedelta(len(y) - 1), eager=True)
    )
    if n is not None:
        table = table.with_columns(n=np.broadcast_to(np.array(n, float), len(y)).copy())
    return table.select("unique_id", "ds", pl.exclude("unique_id", "ds"))


def weekly_counts(days, level=400, seed=0):
    rng = np.random.default_rng(seed)
    return rng.poisson(level * np.resize(WEEK, days) * np.exp(rng.normal(0, 0.08, days)))


def quantiles_of(table):
    return table.select(QUANTILES).to_numpy()
