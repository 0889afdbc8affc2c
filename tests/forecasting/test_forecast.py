from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from series_makers import START, WEEK, quantiles_of, series, weekly_counts

import yeoron
from yeoron.forecasting import outlook


def assert_sound(table, top=np.inf):
    quantiles = quantiles_of(table)
    assert len(quantiles) and np.isfinite(quantiles).all()
    assert (np.diff(quantiles) >= 0).all()
    assert quantiles.min() >= 0 and quantiles.max() <= top


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.none() | st.sampled_from([0, 1, 1e15]) | st.floats(0, 1e6), max_size=60),
    st.integers(1, 8),
)
def test_any_counts_give_ordered_quantiles_that_are_not_negative(values, repeats):
    assert_sound(yeoron.forecast(series([1, 0, 2, *values] * repeats), kind="count"))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.none() | st.floats(0, 1), st.none() | st.integers(0, 10**9)), max_size=60
    ),
    st.integers(1, 8),
)
def test_any_shares_give_ordered_quantiles_from_0_to_1(days, repeats):
    y, n = zip(*[(0, 1), (1, 3), (0.5, None), *days] * repeats, strict=True)
    assert_sound(yeoron.forecast(series(y, n), kind="share"), top=1)


@pytest.mark.parametrize("horizon", [1, 7, 14, 28])
def test_a_horizon_is_the_start_of_the_longest(horizon):
    table = series(weekly_counts(90))
    made = yeoron.forecast(table, kind="count", horizon=horizon)
    assert made["ds"].to_list() == [START + timedelta(90 + day) for day in range(horizon)]
    assert made.equals(yeoron.forecast(table, kind="count", horizon=28).head(horizon))


@pytest.mark.parametrize("horizon", [0, 29, 1.5])
def test_other_horizons_are_refused(horizon):
    with pytest.raises(yeoron.YeoronError, match="1 to 28"):
        yeoron.forecast(series(weekly_counts(30)), kind="count", horizon=horizon)


def test_weekends_are_forecast_even_across_gaps():
    y = np.where(np.random.default_rng(1).random(140) < 0.3, np.nan, weekly_counts(140))
    y[-3:] = np.nan
    made = yeoron.forecast(series(y), kind="count", horizon=28)
    assert made["ds"][0] == START + timedelta(140)
    assert made["q50"].to_numpy() == pytest.approx(400 * np.resize(WEEK, 28), rel=0.25)


def test_an_absent_day_is_unknown_like_a_null_and_unlike_zero():
    y = weekly_counts(60).astype(float)
    y[45:58] = np.nan
    with_nulls = yeoron.forecast(series(y), kind="count")
    assert with_nulls.equals(yeoron.forecast(series(y).drop_nulls(), kind="count"))
    with_zeros = yeoron.forecast(series(np.nan_to_num(y)), kind="count")
    assert with_zeros["q10"].mean() < with_nulls["q10"].mean() / 2


@pytest.mark.parametrize(
    ("kind", "value"),
    [("count", 0), ("count", 7), ("count", 5e6), ("share", 0), ("share", 0.3), ("share", 1)],
)
def test_a_constant_stays(kind, value):
    made = yeoron.forecast(series([value] * 60), kind=kind)
    assert made["q50"].to_numpy() == pytest.approx(value, rel=0.05, abs=0.002)
    assert (made["q10"] <= value).all() and (made["q90"] >= value).all()


@pytest.mark.parametrize("days_ago", [1, 5, 30])
def test_a_thousandfold_spike_passes(days_ago):
    y = np.random.default_rng(2).poisson(100, 90)
    y[-days_ago] *= 1000
    made = yeoron.forecast(series(y), kind="count")
    assert_sound(made)
    assert 70 < made["q50"][-1] < (400 if days_ago == 1 else 150)


def test_a_share_of_5_posts_weighs_less_than_one_of_5000():
    y = [*np.random.default_rng(3).normal(0.3, 0.02, 60), 0.8, 0.8, 0.8]

    def tomorrow(posts):
        return yeoron.forecast(series(y, [5000] * 60 + [posts] * 3), kind="share")["q50"][0]

    assert tomorrow(5) == pytest.approx(0.3, abs=0.05)
    assert tomorrow(5000) > tomorrow(5) + 0.1


def test_korean_holidays_empty_a_series_that_rests_at_weekends():
    table = series(weekly_counts(119), start=date(2025, 6, 2))  # Ends a week before 추석.
    plain, korean = (
        dict(yeoron.forecast(table, kind="count", holidays=country).select("ds", "q50").rows())
        for country in (None, "kr")
    )
    chuseok, workday = date(2025, 10, 6), date(2025, 9, 30)
    assert korean[chuseok] < 0.75 * plain[chuseok]
    assert korean[workday] == pytest.approx(plain[workday], rel=0.1)
    with pytest.raises(yeoron.YeoronError, match="country code"):
        yeoron.forecast(table, kind="count", holidays="Atlantis")


def test_short_series_get_a_wide_simple_range_or_a_reason():
    lengths = {"two": 2, "three": 3, "thirteen": 13, "fourteen": 14}
    table = pl.concat(series([100, 104, 97, 99] * 4, name=k).head(v) for k, v in lengths.items())
    result = outlook(table, kind="count")
    assert result.summary["method"].to_list() == ["none", "simple_range", "simple_range", "model"]
    assert result.summary["chance_higher"].is_null().to_list() == [True, True, True, False]
    simple = result.quantiles.filter(method="simple_range")
    assert simple.height == 28 and result.quantiles.height == 42
    assert (simple["q10"] < 80).all() and (simple["q90"] > 125).all()
    assert outlook(series([1, 2]), kind="count").quantiles.is_empty()
    with pytest.raises(yeoron.YeoronError, match="fewer than 3 known days"):
        yeoron.forecast(series([1, 2]), kind="count")


def test_a_forecast_does_not_depend_on_unrelated_series_or_row_order():
    tables = [series(weekly_counts(40 + i, seed=i), name=str(i)) for i in range(150)]
    together = yeoron.forecast(
        pl.concat(tables).sample(fraction=1, shuffle=True, seed=0), kind="count"
    )
    alone = yeoron.forecast(tables[77], kind="count")
    assert quantiles_of(together.filter(unique_id="77")) == pytest.approx(
        quantiles_of(alone), rel=1e-4
    )


def test_the_chance_of_a_higher_average_is_low_after_a_burst_and_even_in_calm():
    calm = np.random.default_rng(4).poisson(500, 120).astype(float)
    burst = calm.copy()
    burst[-12:-6] += 8000 * 0.5 ** np.arange(6)
    table = pl.concat([series(calm, name="calm"), series(burst, name="burst")])
    summary = outlook(table, kind="count").summary
    assert summary["recent_average"].to_list() == pytest.approx(
        [calm[-14:].mean(), burst[-14:].mean()]
    )
    assert 0.2 < summary["chance_higher"][0] < 0.8
    assert summary["chance_higher"][1] < 0.15


def test_attention_lies_on_known_days_and_adds_up_to_1():
    table = series(weekly_counts(60)).filter(pl.col("ds").dt.month() != 4)
    attention = outlook(table, kind="count").attention
    assert attention["ds"].equals(table["ds"])
    assert attention["attention"].sum() == pytest.approx(1, abs=1e-4)
