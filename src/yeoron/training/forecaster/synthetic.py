"""Made-up series with what opinion does: bursts that fade, shifts, weekdays and days off."""

import numpy as np
import polars as pl

from yeoron.forecasting.calendar import days_off, public_holidays, weekday, year_end
from yeoron.forecasting.windows import Floats

DAYS = 480


class _Draws:
    """Random columns and paths, one row a series."""

    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self.rng, self.column, self.shape = rng, (count, 1), (count, DAYS)

    def between(self, low: float, high: float) -> Floats:
        return np.exp(self.rng.uniform(np.log(low), np.log(high), self.column))

    def sometimes(self, chance: float) -> Floats:
        return (self.rng.random(self.column) < chance).astype(float)

    def events(self, rate: Floats) -> Floats:
        return (self.rng.random(self.shape) < rate).astype(float)

    def echo(self, impulses: Floats, response: Floats) -> Floats:
        spectrum = np.fft.rfft(impulses, 1024) * np.fft.rfft(response, 1024)
        return np.fft.irfft(spectrum)[:, :DAYS]

    def wander(self, memory: Floats) -> Floats:
        """An autoregression with a spread of about 1 that forgets in `memory` days."""
        kept = np.exp(-1 / memory)
        shocks = self.rng.standard_t(6, self.shape) * np.sqrt((1 - kept**2) / 1.5)
        return self.echo(shocks, kept ** np.arange(DAYS))

    def drift(self) -> Floats:
        """Daily noise, moods of days and of months, and lasting shifts."""
        mood = self.wander(self.between(40, 40.1)) * self.between(0.02, 0.5)
        quick = self.wander(self.between(0.3, 4)) * np.exp(mood)
        slow = self.wander(self.between(8, 300)) * self.between(0.15, 3)
        jumps = self.events(self.between(0.002, 0.02)) * self.rng.normal(0, 2, self.shape)
        shifts = self.echo(jumps, 0.997 ** np.arange(DAYS)) * self.sometimes(0.4)
        trend = self.rng.normal(0, 4, self.column) * np.linspace(-1, 1, DAYS)
        return quick + slow + shifts + trend * self.sometimes(0.15)


def _rhythm(draw: _Draws, days: np.ndarray, countries: list[str]) -> Floats:
    """About -1 on a day off. 설날 and 추석 come in through the Korean calendar."""
    week = np.array([0, 0, 0, 0, 0.1, 1, 1]) * draw.rng.uniform(0.55, 1.2, (len(days), 7))
    week += draw.rng.normal(0, 1, week.shape) * draw.between(0.03, 0.4)
    usual = np.take_along_axis(week, weekday(days), axis=1)
    day_off = days_off(public_holidays(days, countries), year_end(days))
    depth = draw.rng.uniform(0.5, 1.3, draw.column) * draw.rng.uniform(0.7, 1.3, draw.shape)
    return -np.where(day_off > 0, np.maximum(usual, day_off * depth), usual)


def synthetic_series(rng: np.random.Generator, count: int) -> pl.DataFrame:
    """Half counts and half shares. A burst brings posts of its own opinion, so both move."""
    draw = _Draws(rng, count)
    days = rng.integers(15_000, 20_000, draw.column) + np.arange(DAYS)
    countries = rng.choice(["KR", "KR", "US", "GB"], count).tolist()
    rhythm = _rhythm(draw, days, countries)

    age = np.arange(DAYS)
    fade = np.where(
        draw.sometimes(0.5),
        np.exp(-age / draw.between(0.5, 6)),
        (1 + age) ** -draw.between(0.9, 2.5),
    )
    rise = draw.sometimes(0.4) * rng.uniform(0, 0.8, draw.column)
    fade = (1 - rise) * fade + rise * np.pad(fade[:, :-1], ((0, 0), (1, 0)))
    sizes = draw.between(0.1, 2.5) * np.exp(rng.normal(0, 1, draw.shape) * draw.between(0.7, 1.6))
    stories = sizes * draw.events(
        draw.between(0.005, 0.15) * np.exp(draw.wander(draw.between(5, 40)))
    )
    stories *= draw.sometimes(0.85)
    bursts = np.maximum(draw.echo(stories, fade), 0)

    weekly = draw.between(0.05, 1.3) * draw.sometimes(0.75) * (1 - 1.4 * draw.sometimes(0.15))
    rate = np.exp(np.clip(draw.drift() * draw.between(0.05, 0.5), -6, 6) + weekly * rhythm)
    rate *= (1 + bursts) * draw.between(1, 20_000)
    # A crawler's cap, and days on which it half failed.
    cap = np.quantile(rate, 0.6, axis=1, keepdims=True) * draw.between(0.5, 1.5)
    rate = np.where(draw.sometimes(0.06), np.minimum(rate, cap), rate)
    rate *= 1 - draw.events(0.02 * draw.sometimes(0.15)) * rng.random(draw.shape)
    posts = rng.poisson(np.minimum(rate, 1e9))

    leaning = rng.normal(0, 1.6, draw.column) + draw.drift() * draw.between(0.03, 0.35)
    leaning += rhythm * rng.normal(0, 0.12, draw.column) * draw.sometimes(0.6)
    slant = rng.normal(0, 0.7, draw.column) + rng.normal(0, 1, draw.shape) * draw.between(0.3, 1.5)
    usual = 1 / (1 + np.exp(-leaning))
    in_bursts = draw.echo(stories / (1 + np.exp(-leaning - slant)), fade)
    share = rng.binomial(posts, np.clip((usual + in_bursts) / (1 + bursts), 0, 1))

    is_share = np.arange(count)[:, None] % 2 == 1
    return pl.DataFrame(
        {
            "series": np.repeat(np.arange(count), DAYS),
            "ds": days.ravel(),
            "y": np.where(is_share, share / np.where(posts, posts, np.nan), posts).ravel(),
            "n": np.where(is_share, posts, np.nan).ravel(),
        }
    ).select(
        pl.col("ds").cast(pl.Int32).cast(pl.Date),
        "y",
        "n",
        unique_id=pl.format("synthetic/{}", "series"),
        source=pl.lit("synthetic"),
        country=pl.lit(pl.Series(countries)).gather(pl.col("series")),
        is_share=pl.col("series") % 2 == 1,
    )
