from datetime import date

import numpy as np
import polars as pl
import pytest
import torch
from series_makers import quantiles_of, series, weekly_counts

import yeoron
from yeoron.forecasting import open_forecaster
from yeoron.training.forecaster import train_forecaster


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def sawtooth(days):
    """A cycle of ten days, which the shipped model has not met."""
    return 100 * (1 + np.arange(days) % 10)


def test_fine_tuning_that_wins_is_kept_and_never_backtested_on_its_own_days(tmp_path):
    table = series(sawtooth(300))
    table.write_csv(tmp_path / "s.csv")
    assert train_forecaster([tmp_path / "s.csv"], tmp_path / "m", kind="count", steps=25)
    seen_until = date.fromisoformat(open_forecaster(tmp_path / "m").seen_until)
    tuned = yeoron.backtest(table, kind="count", forecaster=tmp_path / "m")
    assert tuned.predictions["ds"].min() > seen_until
    shipped = yeoron.backtest(table, kind="count", origins=tuned.summary["origins"][0])
    assert tuned.summary["loss"][0] < 0.95 * shipped.summary["loss"][0]


def test_fine_tuning_that_loses_on_the_held_out_days_saves_nothing(tmp_path):
    y = np.concatenate([sawtooth(600)[:255] * 1.02 ** np.arange(255), np.full(45, 80_000.0)])
    y[255:] *= 0.9 ** np.arange(45)
    series(y).write_csv(tmp_path / "s.csv")
    assert not train_forecaster([tmp_path / "s.csv"], tmp_path / "m", kind="count", steps=15)
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(("days", "from_scratch"), [(60, False), (10, True)])
def test_too_few_days_are_refused(tmp_path, days, from_scratch):
    series(weekly_counts(days)).write_csv(tmp_path / "s.csv")
    with pytest.raises(yeoron.YeoronError, match=r"s\.csv: too few days"):
        train_forecaster([tmp_path / "s.csv"], tmp_path / "m", from_scratch=from_scratch)


def test_the_recipe_runs_from_scratch_on_a_mixed_collection_and_repeats(tmp_path):
    values = {
        "a": ("count", weekly_counts(150)),
        "b": ("count", weekly_counts(150, 20, seed=1)),
        "c": ("share", weekly_counts(150, seed=2) / 1000),
        "d": ("index", np.sin(np.arange(150) / 9)),
    }
    table = pl.concat(
        series(y, name=name).with_columns(kind=pl.lit(kind), source=pl.lit(kind))
        for name, (kind, y) in values.items()
    )
    table.write_parquet(tmp_path / "s.parquet")
    made = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        assert train_forecaster([tmp_path / "s.parquet"], folder, from_scratch=True, steps=4)
        made.append(yeoron.forecast(table.filter(kind="count"), kind="count", forecaster=folder))
    assert made[0].equals(made[1]) and np.isfinite(quantiles_of(made[0])).all()
    assert not made[0].equals(yeoron.forecast(table.filter(kind="count"), kind="count"))
    assert {path.name for path in tmp_path.iterdir()} == {"s.parquet", "first", "second"}
