"""Days to quantiles, and the record of how such forecasts did.

    forecast(series, kind=...)  -> unique_id, ds, q10 … q90, method
    outlook(series, kind=...)   -> Outlook: .quantiles, .summary, .attention, .version
    backtest(series, kind=...)  -> Backtest: .predictions, .scores, .summary

All three take a file or frame of `unique_id`, `ds`, `y` (and `n`, the posts behind a share), and
`horizon`, `forecaster` (a model folder) and `holidays` (a country code). `Outlook` and `Backtest`
describe their columns.

Series that add up on every day to another in the same table, and shares that add up to 1, are
recognised, and their `q50` add up likewise.
"""

from yeoron.forecasting.ahead import Outlook, forecast, outlook
from yeoron.forecasting.model import Forecaster, open_forecaster
from yeoron.forecasting.rolling import Backtest, backtest

__all__ = [
    "Backtest",
    "Forecaster",
    "Outlook",
    "backtest",
    "forecast",
    "open_forecaster",
    "outlook",
]
