"""The forecast from the last day of each series."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.forecasting.features import RECENT
from yeoron.forecasting.model import (
    AVERAGE_LEVELS,
    DAYS_FOR_MODEL,
    DAYS_FOR_RANGE,
    NONE,
    SIMPLE,
    Forecaster,
    Prediction,
    known_days,
    open_forecaster,
)
from yeoron.forecasting.parts import reconcile
from yeoron.forecasting.table import name_of, read_series
from yeoron.forecasting.windows import FUTURE, PAST, QUANTILES, Floats, Panel, Windows
from yeoron.progress import log


def check_horizon(horizon: int) -> None:
    if horizon not in range(1, FUTURE + 1):
        raise YeoronError(f"The horizon must be a whole number of days from 1 to {FUTURE}.")


def as_dates(days: np.ndarray) -> pl.Series:
    return pl.Series(days.ravel(), dtype=pl.Int32).cast(pl.Date)


@dataclass(frozen=True)
class Outlook:
    """What `outlook` returns. Each table is built when it is asked for."""

    _names: pl.Series
    _windows: Windows
    _prediction: Prediction
    horizon: int
    version: str
    """The model's version."""

    @property
    def quantiles(self) -> pl.DataFrame:
        """`unique_id`, `ds`, `q10` … `q90`, `method`: no rows for a series with no forecast."""
        rows = np.flatnonzero(self._prediction.method != NONE)
        values = self._prediction.daily[rows, : self.horizon].reshape(-1, len(QUANTILES))
        each = np.repeat(rows, self.horizon)
        return pl.DataFrame(
            {
                "unique_id": self._names.gather(each),
                "ds": as_dates(self._windows.origin[rows, None] + np.arange(1, self.horizon + 1)),
                **dict(zip(QUANTILES, values.T, strict=True)),
                "method": pl.Series(self._prediction.method, dtype=pl.String).gather(each),
            }
        )

    @property
    def summary(self) -> pl.DataFrame:
        """One row for every series.

        `unique_id`, `origin`, `known_days` (in the last 371) and `method`: "model"; "simple_range"
        under 14 known days in the last 112; "none" under 3. `recent_average` is the mean of the
        last 14 days; `average_q10`, `average_q50` and `average_q90` forecast that of the next 14;
        `chance_higher` (0.02 to 0.98) is that the second beats the first. These four are null
        unless the method is "model", and the chance also if the last 14 days are all unknown.
        """
        average, recent = self._prediction.average, self._windows.recent_average()
        return pl.DataFrame(
            {
                "unique_id": self._names,
                "origin": as_dates(self._windows.origin),
                "known_days": known_days(self._windows),
                "method": pl.Series(self._prediction.method, dtype=pl.String),
                "recent_average": recent,
                **{f"average_q{10 * (i - 1)}": average[:, i] for i in (2, 6, 10)},
                "chance_higher": chance_above(average, recent),
            }
        ).fill_nan(None)

    @property
    def attention(self) -> pl.DataFrame:
        """`unique_id`, `ds`, `attention`: the known days among the last 112, adding up to 1.

        The network reads weeks, counted back from the origin, so a week's known days have equal
        parts of its attention. Only series whose method is "model" have rows.
        """
        known = ~np.isnan(self._windows.y[:, -RECENT:]).reshape(-1, RECENT // 7, 7)
        by_day = self._prediction.attention[:, :, None] / np.maximum(known.sum(2, keepdims=True), 1)
        by_day = np.where(known, by_day, np.nan).reshape(-1, RECENT)
        rows, columns = np.nonzero(~np.isnan(by_day))
        return pl.DataFrame(
            {
                "unique_id": self._names.gather(rows),
                "ds": as_dates(self._windows.origin[rows] + columns + 1 - RECENT),
                "attention": by_day[rows, columns],
            }
        )


def chance_above(average: Floats, threshold: Floats) -> Floats:
    """Read off the quantiles of the average, and never surer than the outermost of them."""
    chance = np.full(len(threshold), np.nan)
    for row in np.flatnonzero(~np.isnan(average[:, 0] + threshold)):
        chance[row] = 1 - np.interp(threshold[row], average[row], AVERAGE_LEVELS)
    return np.clip(chance, AVERAGE_LEVELS[0], AVERAGE_LEVELS[-1])


def outlook(
    series: Any,
    *,
    kind: str,
    horizon: int = 14,
    forecaster: str | Path | Forecaster | None = None,
    holidays: str | None = None,
    date_format: str | None = None,
) -> Outlook:
    """Like `forecast`, with a summary and attention too. A short series is never an error."""
    check_horizon(horizon)
    model = open_forecaster(forecaster)
    panel = Panel.from_table(read_series(series, kind, date_format), keep=PAST)
    windows = panel.windows(np.arange(len(panel)), panel.last)
    prediction = model.predict(windows, holidays)
    reconcile(windows, prediction.daily)
    return Outlook(panel.names, windows, prediction, int(horizon), model.version)


def forecast(
    series: Any,
    *,
    kind: str,
    horizon: int = 14,
    forecaster: str | Path | Forecaster | None = None,
    holidays: str | None = None,
    date_format: str | None = None,
) -> pl.DataFrame:
    """Forecast the `horizon` days after each series' last row, as `q10` … `q90`.

    `series` is a file or a Polars or pandas frame with `unique_id`, `ds`, `y` and, for shares, `n`
    (the posts behind each). `kind` is "count" or "share". An absent day or a null `y` is unknown.
    `forecaster` is a folder from `yeoron train forecaster`; `holidays` is a country code such as
    "KR". The `method` column is "model", or "simple_range" under 14 known days. A series with
    under 3 is left out with a warning, and it is an error if all are.
    """
    result = outlook(
        series,
        kind=kind,
        horizon=horizon,
        forecaster=forecaster,
        holidays=holidays,
        date_format=date_format,
    )
    method = result._prediction.method
    too_few = f"fewer than {DAYS_FOR_RANGE} known days in the year before the last row"
    if (method == NONE).all():
        raise YeoronError(
            f"{name_of(series)}: no forecast, as each series has {too_few}. Add more days."
        )
    reasons = {
        NONE: f"No forecast for {{}}: {too_few}.",
        SIMPLE: f"Only a wide simple range for {{}}: under {DAYS_FOR_MODEL} recent known days.",
    }
    for code, reason in reasons.items():
        names = result._names.filter(method == code)
        if len(names):
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            log.warning(reason.format(", ".join(names.head(5)) + more))
    return result.quantiles
