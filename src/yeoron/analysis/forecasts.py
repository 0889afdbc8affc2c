"""The forecasts of a run's daily series, with their record."""

from dataclasses import dataclass

import polars as pl

from yeoron.forecasting import Forecaster, backtest, outlook
from yeoron.series.scale import Scale


@dataclass(frozen=True)
class Forecasts:
    """Each table's `unique_id` is a column of the daily table."""

    quantiles: pl.DataFrame
    summary: pl.DataFrame
    """One row a series: the columns of `Outlook.summary` and `Backtest.summary`."""
    attention: pl.DataFrame
    predictions: pl.DataFrame
    scores: pl.DataFrame

    def of(self, series: str) -> "Forecasts":
        return Forecasts(*(table.filter(unique_id=series) for table in vars(self).values()))


def forecast_days(
    daily: pl.DataFrame, scales: list[Scale], forecaster: Forecaster, holidays: str | None
) -> Forecasts:
    """Forecast from the last day that was fully collected. Other days count as unknown."""
    whole = pl.col("status") == "ok"
    days = daily.filter(pl.col("date") <= pl.col("date").filter(whole).max())
    labels = [label for scale in scales for label in scale.labels]
    columns = {
        "count": ["posts", *labels, *(["unscored"] if days["unscored"].sum() else [])],
        "share": [f"estimate_{label}" for label in labels],
    }
    parts: list[tuple[pl.DataFrame, ...]] = []
    for kind, names in columns.items():
        series = days.select(
            pl.when(whole).then(pl.col(names).cast(pl.Float64)),
            ds="date",
            n=pl.col("posts") - pl.col("unscored"),
        ).unpivot(index=["ds", "n"], variable_name="unique_id", value_name="y")
        ahead = outlook(series, kind=kind, forecaster=forecaster, holidays=holidays)
        past = backtest(
            series, kind=kind, forecaster=forecaster, holidays=holidays, quiet=bool(parts)
        )
        summary = ahead.summary.join(past.summary, "unique_id", "left", maintain_order="left")
        parts.append((ahead.quantiles, summary, ahead.attention, past.predictions, past.scores))
    return Forecasts(
        *(pl.concat(pair, how="vertical_relaxed") for pair in zip(*parts, strict=True))
    )
