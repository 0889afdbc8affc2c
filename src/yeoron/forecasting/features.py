"""Windows to the network's inputs. Training and forecasting both go through here."""

from collections.abc import Sequence

import numpy as np

from yeoron.forecasting.calendar import days_off, public_holidays, weekday, year_end
from yeoron.forecasting.scale import Scale, faded_mean, fading
from yeoron.forecasting.windows import FUTURE, PAST, Floats, Windows, day_weights

WEEKS = 16
"""Weeks read day by day. Older days reach the network only through the summary."""
RECENT = 7 * WEEKS
_YEAR_AGO = slice(PAST - 365, PAST - 365 + FUTURE)


def calendar_days(windows: Windows) -> np.ndarray:
    return windows.origin[:, None] + np.arange(1 - RECENT, FUTURE + 1)


def network_inputs(
    windows: Windows, scale: Scale, countries: Sequence[str | None]
) -> dict[str, Floats]:
    """`past` and `future`, a row a week; `unseen`, marking empty weeks; and one `summary` row."""
    y, n = windows.y.astype(np.float32), windows.n.astype(np.float32)
    weights = day_weights(y, n)
    known = (weights > 0).astype(np.float32)
    x = scale.apply(np.fmax(y, 0)) * known
    trust = np.minimum(weights / (faded_mean(weights, known, 14) + 1e-30), 1)
    patterns, unrest = _weekday_patterns(x, weights)
    usual = (patterns[:, 0] + patterns[:, 1]) / 2
    adjusted = (x - np.tile(usual, PAST // 7)) * known
    has_posts = (n > 0) * known
    log_posts = np.log(np.fmax(n, 1))
    volume = np.arcsinh(2 * (log_posts - faded_mean(log_posts, has_posts, 20))) * has_posts

    days = calendar_days(windows)
    holiday, marks = public_holidays(days, countries), year_end(days)
    weekend = (usual * (weekday(days[:, :7]) >= 5)).sum(axis=1, keepdims=True) / 2
    # What a holiday would change if it were just like this series' weekends.
    day_off = days_off(holiday, marks) * np.tile(weekend - usual, days.shape[1] // 7)
    calendar = [holiday, day_off, *np.moveaxis(marks, -1, 0)]

    recent = [x * trust, adjusted * trust, known, trust, volume]
    year_ago, was_known = adjusted[:, _YEAR_AGO], known[:, _YEAR_AGO]
    year_ago = (year_ago - faded_mean(year_ago, was_known, np.inf)) * trust[:, _YEAR_AGO]
    summary = [
        patterns.reshape(len(x), -1),
        unrest,
        _levels(adjusted, weights, volume),
        (adjusted * trust)[:, -7:],
        known[:, -7:],
        np.eye(7)[weekday(windows.origin)],
        scale.is_share,
        has_posts.max(axis=1, keepdims=True),
        scale.is_share * scale.centre / 3,
        np.log(scale.spread) / 2 + 1,
        np.minimum(scale.noise, 1),
        np.minimum(scale.noise / scale.spread, 3),
        np.log1p(known.sum(axis=1, keepdims=True)) - 4.5,
    ]
    return {
        "past": _by_week([c[:, -RECENT:] for c in recent] + [c[:, :RECENT] for c in calendar]),
        "unseen": 1 - known[:, -RECENT:].reshape(-1, WEEKS, 7).max(axis=2),
        "future": _by_week([year_ago, was_known] + [c[:, RECENT:] for c in calendar]),
        "summary": np.concatenate(summary, axis=1, dtype=np.float32),
    }


def _by_week(channels: list[Floats]) -> Floats:
    weeks = [channel.reshape(len(channel), -1, 7) for channel in channels]
    return np.concatenate(weeks, axis=2, dtype=np.float32)


def _weekday_patterns(x: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """How far each weekday lies from its week, lately and for long, and how much that varies."""
    x, weights = x.reshape(len(x), -1, 7), weights.reshape(len(x), -1, 7)
    week = np.ones((7, 1), np.float32)
    apart = x - (x * weights) @ week / (weights @ week + 1e-30)
    fade = fading(x.shape[1], 4, 20).T

    def average(values: Floats, weights: Floats) -> Floats:
        return (
            fade
            @ (values * weights)
            / (fade @ weights + 0.5 * weights.max((1, 2))[:, None, None] + 1e-30)
        )

    # A second pass gives little weight to bursts, which would pass for a weekday's habit.
    missed = np.abs(apart - average(apart, weights)[:, 1:])
    unrest = average(missed, weights)[:, 1]
    typical = unrest.mean(axis=1)[:, None, None] + 1e-3
    return average(apart, weights / (1 + (missed / (2 * typical)) ** 2)), unrest


def _levels(adjusted: Floats, weights: Floats, volume: Floats) -> Floats:
    """Level, roughness, persistence and spread, over several lengths of memory."""
    columns = [
        faded_mean(adjusted, weights, 1.5, 4, 10, 30, 120),
        faded_mean(volume, weights, 2, 7),
    ]
    for lag in (1, 3, 7, 28):
        change = np.abs(adjusted[:, lag:] - adjusted[:, :-lag])
        both_known = np.minimum(weights[:, lag:], weights[:, :-lag])
        columns.append(np.log(faded_mean(change, both_known, 6, 25, 120) + 0.05) + 0.7)
    for days in (14, 42, PAST):
        recent = weights[:, -days:]
        counted = recent > 0.2 * recent.max(axis=1, keepdims=True)
        ranked = np.sort(np.where(counted, adjusted[:, -days:], np.inf), axis=1)
        ranks = np.rint((counted.sum(axis=1, keepdims=True) - 1) * [0.05, 0.25, 0.5, 0.75, 0.95])
        columns.append(np.nan_to_num(np.take_along_axis(ranked, ranks.astype(int), 1), posinf=0))
    return np.concatenate(columns, axis=1)
