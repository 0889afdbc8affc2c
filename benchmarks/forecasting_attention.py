"""Does the forecaster attend to turning points more than to other weeks of the same age?

python benchmarks/forecasting_attention.py [TASKS]
"""

import sys

import numpy as np
import polars as pl
from forecasting import KINDS, TASKS, histories
from numpy.lib.stride_tricks import sliding_window_view

from yeoron.forecasting import open_forecaster
from yeoron.forecasting.features import RECENT, WEEKS
from yeoron.forecasting.scale import Scale
from yeoron.forecasting.table import read_series
from yeoron.forecasting.windows import Panel


def week_of_largest(strength: np.ndarray, least: float, first_day: int) -> np.ndarray:
    """Marks on the week that holds each series' strongest day, if that is strong enough."""
    strength = np.nan_to_num(strength)
    week = (strength.argmax(axis=1) + first_day) // 7
    return (np.arange(WEEKS) == week[:, None]) & (strength.max(axis=1) > least)[:, None]


def main() -> None:
    tasks = pl.read_parquet(sys.argv[1] if len(sys.argv) > 1 else TASKS)
    panel = Panel.from_table(pl.concat(read_series(histories(tasks, k), k) for k in KINDS))
    windows = panel.windows(np.arange(len(panel)), panel.last)
    attention = open_forecaster().predict(windows).attention
    days = Scale.of(windows).standardise(windows.y)[:, -RECENT:]
    known = ~np.isnan(days).reshape(-1, WEEKS, 7).all(axis=2)

    # Recent weeks draw attention whatever happened in them, and so does each week of a short
    # history, so a week is set against weeks of its age in histories of its length.
    relative, length = np.full_like(attention, np.nan), known.sum(axis=1)
    for weeks in np.unique(length):
        alike = length == weeks
        usual = attention[alike].mean(axis=0) + 1e-12
        relative[alike] = np.where(known[alike], attention[alike] / usual, np.nan)

    medians = np.median(sliding_window_view(days, 7, axis=1), axis=2)
    events = {
        "turning point": week_of_largest(np.abs(medians[:, 7:] - medians[:, :-7]), 2, 7),
        "one-day spike": week_of_largest(np.abs(days[:, 3:-3] - medians), 4, 3),
    }
    rng = np.random.default_rng(0)
    for name, marks in events.items():
        rows = marks.any(axis=1)
        on, off = relative[marks], np.nanmean(np.where(marks, np.nan, relative)[rows], axis=1)
        again = rng.integers(len(on), size=(2000, len(on)))
        low, high = np.quantile(on[again].mean(axis=1) / off[again].mean(axis=1), [0.025, 0.975])
        print(
            f"The week of the largest {name} gets {on.mean() / off.mean():.2f} times the attention "
            f"of other weeks (95%: {low:.2f} to {high:.2f}; {len(on)} series)."
        )
    print(f"The last two weeks get {attention[:, -2:].sum(axis=1).mean():.0%} of it.")


if __name__ == "__main__":
    main()
