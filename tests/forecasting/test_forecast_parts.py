import numpy as np
import polars as pl
import pytest
from series_makers import quantiles_of, series, weekly_counts

import yeoron


def medians(table, kind, **options):
    made = yeoron.forecast(table, kind=kind, **options)
    assert (np.diff(quantiles_of(made)) >= 0).all() and quantiles_of(made).min() >= 0
    return {name: part["q50"].to_numpy() for (name,), part in made.group_by("unique_id")}


def table_of(parts, n=None):
    return pl.concat(series(y, n, name) for name, y in parts.items())


def tones(days):
    rng = np.random.default_rng(0)
    return {
        "negative": weekly_counts(days) * rng.choice([1, 1, 1, 5], days),
        "neutral": weekly_counts(days, 60, seed=1),
        "positive": rng.poisson(0.5, days),
    }


@pytest.mark.parametrize("days", [5, 60])
def test_parts_add_up_to_their_total_at_each_level(days):
    parts = tones(days) | {"news": weekly_counts(days, 30, seed=2), "none": np.zeros(days)}
    parts["comments"] = sum(tones(days).values())
    parts["all"] = parts["comments"] + parts["news"]
    q50 = medians(table_of(parts | {"unrelated": weekly_counts(days, seed=3)}), "count")
    assert q50["negative"] + q50["neutral"] + q50["positive"] == pytest.approx(q50["comments"])
    assert q50["comments"] + q50["news"] + q50["none"] == pytest.approx(q50["all"])


def test_many_parts_add_up_to_their_total():
    parts = {str(i): weekly_counts(50, 5 + i, seed=i) for i in range(40)}
    q50 = medians(table_of(parts | {"all": sum(parts.values())}), "count")
    assert sum(q50[name] for name in parts) == pytest.approx(q50["all"])


def test_rounded_shares_with_gaps_add_up_to_1():
    posts = sum(tones(60).values()).astype(float)
    posts[[10, 57]] = np.nan
    shares = {name: np.round(y / posts, 3) for name, y in tones(60).items()}
    q50 = medians(table_of(shares | {"never": 0 * posts}, posts), "share")
    assert sum(q50.values()) == pytest.approx(1)


def test_series_that_do_not_add_up_are_left_alone():
    parts = tones(60)
    parts["more"] = sum(parts.values()) + 1
    together = medians(table_of(parts), "count")
    assert together["neutral"] == pytest.approx(
        medians(series(parts["neutral"]), "count")["s"], rel=1e-4
    )
