from datetime import date

import numpy as np
import polars as pl
import pytest

from yeoron.series.days import daily_table
from yeoron.series.scale import TONE
from yeoron.series.turning_points import find_turning_points, turning_point_table

START = date(2025, 1, 1)


def points_of(share, rng, posts=200):
    day = np.repeat(np.arange(len(share)), posts)
    label = np.where(rng.random(len(day)) < share[day], 0, rng.integers(1, 3, len(day)))
    scored = pl.DataFrame(
        {"date": np.datetime64(START) + day, "label": pl.Series(TONE.labels).gather(label)}
        | {f"p_{name}": 1.0 * (label == index) for index, name in enumerate(TONE.labels)}
    )
    return find_turning_points(daily_table(scored, TONE), TONE)


def test_steady_years_have_next_to_no_turning_points():
    rng = np.random.default_rng(1)
    assert sum(len(points_of(rng.normal(0.4, 0.04, 365), rng)) for _ in range(15)) <= 2


def test_lasting_shifts_are_dated_and_sized():
    rng = np.random.default_rng(2)
    dated = 0
    for day in rng.integers(14, 351, 20):
        shift = rng.choice([-0.15, 0.15])
        points = points_of(rng.normal(0.4, 0.04, 365) + shift * (np.arange(365) >= day), rng)
        for point in points:
            if abs((point.date - START).days - day) <= 2:
                dated += 1
                assert point.change("negative") == pytest.approx(shift, abs=0.05)
    assert dated >= 18


def test_a_burst_is_not_a_turning_point():
    rng = np.random.default_rng(3)
    share = rng.normal(0.4, 0.04, 120)
    share[60:62] = 0.95
    assert points_of(share, rng) == []


def test_days_of_a_few_posts_do_not_make_turning_points():
    rng = np.random.default_rng(4)
    for posts in (1, 3, 10):
        found = [points_of(np.full(365, 0.9), rng, posts) for _ in range(5)]
        assert sum(map(len, found)) <= 2


def test_a_shift_without_noise_is_exact_and_a_constant_has_none():
    rng = np.random.default_rng(5)
    assert points_of(np.ones(40), rng) == []
    table = turning_point_table(points_of(np.repeat([1.0, 0.0], 20), rng))
    assert table.row(0) == ("estimate_negative", date(2025, 1, 21), 1.0, 0.0)
    assert table["date"].n_unique() == 1
