from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from series_makers import START, quantiles_of, series, weekly_counts

import yeoron


@pytest.mark.parametrize("kind", ["count", "share"])
def test_days_after_an_origin_change_no_forecast_made_from_it(kind):
    a, b = weekly_counts(400), weekly_counts(400, 90, seed=1)
    parts = (
        {"a": a, "b": b, "all": a + b} if kind == "count" else {"a": a / (a + b), "b": b / (a + b)}
    )
    table = pl.concat(series(y, a + b, name) for name, y in parts.items())
    origin = START + timedelta(385)
    later = pl.col("ds") > origin
    changed = table.with_columns(
        y=pl.when(later)
        .then(pl.col("y") * (1000.5 if kind == "count" else 0.01) + 0.1)
        .otherwise("y"),
        n=pl.when(later).then(3).otherwise("n"),
    )
    before, after = (
        yeoron.backtest(t, kind=kind, origins=30).predictions for t in (table, changed)
    )
    earlier = pl.col("origin") <= origin
    assert before.filter(earlier).drop("actual").equals(after.filter(earlier).drop("actual"))
    assert not before.filter(~earlier).drop("actual").equals(after.filter(~earlier).drop("actual"))
    from_cut_table = yeoron.forecast(table.filter(~later), kind=kind)
    assert quantiles_of(before.filter(origin=origin)) == pytest.approx(
        quantiles_of(from_cut_table), rel=1e-4
    )


def test_scores_follow_from_the_predictions_and_the_baselines_definitions():
    y = weekly_counts(70).astype(float)
    result = yeoron.backtest(series(y), kind="count", horizon=1, origins=20)
    scores = {row["method"]: row for row in result.scores.iter_rows(named=True)}
    actual, quantiles = y[-20:], quantiles_of(result.predictions)
    assert result.predictions["actual"].to_list() == list(actual)
    levels, miss = np.arange(1, 10) / 10, actual[:, None] - quantiles
    assert scores["model"]["loss"] == pytest.approx((miss * (levels - (miss < 0))).mean())
    assert scores["model"]["coverage"] == pytest.approx(
        ((miss[:, 0] >= 0) & (miss[:, 8] <= 0)).mean()
    )
    assert scores["naive"]["error"] == pytest.approx(np.abs(actual - y[-21:-1]).mean())
    assert scores["weekly"]["error"] == pytest.approx(np.abs(actual - y[-27:-7]).mean())
    medians = [np.median(y[day - 28 : day]) for day in range(50, 70)]
    assert scores["last_28_days"]["error"] == pytest.approx(np.abs(actual - medians).mean())


def test_the_verdict_says_when_the_model_is_no_better():
    table = pl.concat(
        [
            series(weekly_counts(200), name="noisy"),
            series([5, 900, 30, 2, 400, 77, 0] * 20, name="clockwork"),
            series(weekly_counts(20), name="short"),
            series([4, 5], name="tiny"),
        ]
    )
    result = yeoron.backtest(table, kind="count")
    assert result.summary["verdict"].to_list() == ["better", "worse", "too_short", "too_short"]
    assert "The model is no better: the weekly baseline beats it." in str(result)
    assert 0.7 < result.summary["coverage"][0] < 0.92


@pytest.mark.parametrize("days", [1, 3, 14])
def test_too_few_days_give_empty_tables(days):
    result = yeoron.backtest(series(weekly_counts(days)), kind="count")
    assert result.predictions.is_empty() and result.scores.is_empty()
    assert result.summary["verdict"].to_list() == ["too_short"]


def test_the_command_prints_the_record_and_writes_both_tables(cli, tmp_path):
    series(weekly_counts(80) / 1000, 500, "찬성").write_csv(tmp_path / "s.csv")
    scores, predictions = tmp_path / "scores.csv", tmp_path / "predictions.parquet"
    result = cli("backtest", tmp_path / "s.csv", "-o", scores, "--predictions", predictions)
    assert result.code == 0 and "as shares" in result.err
    assert "찬성: 66 days" in result.out and "last 28 days" in result.out
    assert pl.read_csv(scores)["method"].to_list() == ["model", "naive", "weekly", "last_28_days"]
    assert pl.read_parquet(predictions)["lead"].max() == 14
    assert cli("backtest", tmp_path / "s.csv", "-o", scores, "--predictions", scores).code == 2
