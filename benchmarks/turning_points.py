"""False turning points and dated shifts on simulated years.

python benchmarks/turning_points.py [--years 200]
"""

import argparse
from datetime import date, timedelta

import numpy as np
import polars as pl

from yeoron.series.days import daily_table
from yeoron.series.scale import TONE
from yeoron.series.turning_points import find_turning_points

START = date(2025, 1, 1)


def turning_days(rng, shift_day=365, shift=0.0, memory=0.0, posts=200):
    """A year whose true negative share varies around 40% with a deviation of 4 points."""
    wander = rng.normal(0, 0.04, 365)
    for day in range(1, 365):
        wander[day] = memory * wander[day - 1] + (1 - memory**2) ** 0.5 * wander[day]
    share = 0.4 + wander + shift * (np.arange(365) >= shift_day)
    day = np.repeat(np.arange(365), posts)
    label = np.where(rng.random(len(day)) < share[day], 0, rng.integers(1, 3, len(day)))
    scored = pl.DataFrame(
        {"date": np.datetime64(START) + day, "label": pl.Series(TONE.labels).gather(label)}
        | {f"p_{name}": 1.0 * (label == index) for index, name in enumerate(TONE.labels)}
    )
    points = find_turning_points(daily_table(scored, TONE), TONE)
    return [(point.date - START) // timedelta(1) for point in points]


def measure(years, memory=0.0, seed=0):
    """False turning points a year, and the part of 15-point shifts dated within two days."""
    rng = np.random.default_rng(seed)
    false = np.mean([len(turning_days(rng, memory=memory)) for _ in range(years)])
    dated = []
    for day in rng.integers(14, 351, years):
        found = turning_days(rng, day, rng.choice([-0.15, 0.15]), memory)
        dated.append(any(abs(other - day) <= 2 for other in found))
    return false, np.mean(dated)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=200)
    years = parser.parse_args().years
    for memory in (0.0, 0.5, 0.8):
        false, dated = measure(years, memory)
        print(f"day-to-day correlation {memory}: {false:.2f} false a year, {dated:.1%} dated")
