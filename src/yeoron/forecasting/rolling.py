"""Rolling-origin backtests: forecast from past days, and compare with what then happened."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.forecasting.ahead import as_dates, check_horizon
from yeoron.forecasting.baselines import BASELINES, pinball
from yeoron.forecasting.model import MODEL, Forecaster, fits_model, open_forecaster
from yeoron.forecasting.parts import reconcile
from yeoron.forecasting.table import read_series
from yeoron.forecasting.verdicts import METHODS, describe, score_methods, summarise
from yeoron.forecasting.windows import HIGH, LOW, MEDIAN, PAST, QUANTILES, Integers, Panel
from yeoron.progress import log, progress

_MOST_ORIGINS, _FEWEST_ORIGINS, _WINDOWS_IN_ALL, _WINDOWS_AT_ONCE = 180, 14, 50_000, 4096


@dataclass(frozen=True)
class Backtest:
    predictions: pl.DataFrame
    """The model's forecasts of known days: `unique_id`, `origin`, `ds`, `lead` (days from the
    origin), `actual`, `q10` … `q90`. Keep one `lead` to have one row a day for a chart."""
    scores: pl.DataFrame
    """`unique_id`, `method` (model, naive, weekly, last_28_days), `loss` (mean pinball), `error`
    (mean absolute, of the median) and `coverage` (days within q10 to q90, 0 to 1)."""
    summary: pl.DataFrame
    """One row for every series: `unique_id`, `origins`, `days` (distinct days predicted), the
    model's `loss`, `error` and `coverage`, `best_baseline`, `skill` (1 - loss / that baseline's)
    and `verdict`: "better", "level" (within 3%), "worse", or "too_short" (under 14 days)."""

    def __str__(self) -> str:
        """The scores and verdicts in words, as `yeoron backtest` prints them."""
        return describe(self.scores, self.summary)


def backtest(
    series: Any,
    *,
    kind: str | None = None,
    horizon: int = 14,
    origins: int | None = None,
    forecaster: str | Path | Forecaster | None = None,
    holidays: str | None = None,
    date_format: str | None = None,
    quiet: bool = False,
) -> Backtest:
    """Forecast from each of the last `origins` days, seeing only the days up to it.

    Takes what `forecast` takes; with no `kind`, values from 0 to 1 are shares. `origins` defaults
    to 180, or fewer for hundreds of series. An origin needs 14 known days, so a short series gives
    no rows and the verdict "too_short". `quiet` drops the note on days that the model has seen.
    """
    check_horizon(horizon)
    if origins is not None and origins < 1:
        raise YeoronError("The number of origins must be at least 1.")
    model = open_forecaster(forecaster)
    table = read_series(series, kind, date_format)
    if origins is None:
        afforded = _WINDOWS_IN_ALL // max(table["unique_id"].n_unique(), 1)
        origins = min(_MOST_ORIGINS, max(_FEWEST_ORIGINS, afforded))
    panel = Panel.from_table(table, keep=PAST + origins)
    rows, origin = _origins(panel, origins, model, quiet)
    # Windows of one origin stay together, so that parts meet their totals.
    starts = np.unique(np.searchsorted(origin, origin[::_WINDOWS_AT_ONCE]))[1:]
    pieces = []
    with progress("Backtesting", len(rows)) as advance:
        for piece in np.split(np.arange(len(rows)), starts):
            pieces.append(_predict(model, panel, rows[piece], origin[piece], horizon, holidays))
            advance(len(piece))
    days = pl.concat(pieces).sort("series", "origin", "lead")
    days = days.select(panel.names.gather(days["series"]), pl.exclude("series"))
    scores = score_methods(days)
    predictions = days.select("unique_id", "origin", "ds", "lead", "actual", *QUANTILES)
    return Backtest(predictions, scores, summarise(panel.names, predictions, scores))


def _origins(panel: Panel, count: int, model: Forecaster, quiet: bool) -> tuple[Integers, Integers]:
    """Pairs of series and origin, by origin."""
    first = np.maximum(panel.first, panel.last - count)
    if seen_until := model.seen_until:
        seen = (date.fromisoformat(seen_until) - date(1970, 1, 1)).days
        if (first < seen).any() and not quiet:
            log.info(
                f"This model learned from days up to {seen_until}; only later ones are tested."
            )
        first = np.maximum(first, seen)
    counts = np.maximum(panel.last - first, 0)
    rows = np.repeat(np.arange(len(panel)), counts)
    origin = first[rows] + np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    order = np.argsort(origin, kind="stable")
    return rows[order], origin[order]


def _predict(
    model: Forecaster,
    panel: Panel,
    rows: Integers,
    origin: Integers,
    horizon: int,
    holidays: str | None,
) -> pl.DataFrame:
    """One row for each known day after each origin, with every method's errors."""
    windows = panel.windows(rows, origin)
    usable = fits_model(windows)
    rows, origin, windows = rows[usable], origin[usable], windows[usable]
    daily = model.predict(windows, holidays).daily[:, :horizon]
    reconcile(windows, daily)
    actual = panel.after(rows, origin)[0][:, :horizon]
    window, ahead = known = np.nonzero(~np.isnan(actual))
    actual = actual[known]
    columns = {
        "series": rows[window],
        "origin": as_dates(origin[window]),
        "ds": as_dates(origin[window] + ahead + 1),
        "lead": ahead + 1,
        "actual": actual,
        **dict(zip(QUANTILES, daily[known].T, strict=True)),
    }
    for method in METHODS:
        quantiles = (daily if method == MODEL else BASELINES[method](windows, horizon))[known]
        columns[f"loss {method}"] = pinball(quantiles, actual)
        columns[f"error {method}"] = np.abs(quantiles[:, MEDIAN] - actual)
        columns[f"coverage {method}"] = (quantiles[:, LOW] <= actual) & (
            actual <= quantiles[:, HIGH]
        )
    return pl.DataFrame(columns)
