"""What a model learns from past events must carry over to new ones, whose words it never saw."""

from datetime import date

import numpy as np
import polars as pl
from petition_makers import made_up

from yeoron import petitions

START, LATER = date(2021, 1, 1), date(2021, 4, 1)


def nonsense(count, seed, length=10):
    random = np.random.default_rng(seed)
    return ["".join(map(chr, random.integers(0xAC00, 0xD7A3, length))) for _ in range(count)]


def rewritten(rows, words, marked):
    """The rows with `words` added, and five times the signatures where `marked`."""
    return rows.with_columns(
        pl.col("text") + " " + pl.Series(words),
        pl.col("signatures") * pl.Series(1 + 4 * marked),
        marked=marked,
    )


def lift(new, model, among=True):
    """The marked petitions' estimates as a multiple of the others'."""
    found = petitions.predict(new, model).filter(among)
    means = dict(found.group_by("marked").agg(pl.col("q50").log().mean().exp()).rows())
    return means[True] / means[False]


def test_a_new_event_draws_more_than_its_return_ten_days_later():
    def eventful(count, seed, start):
        events, number = nonsense(count + 60, seed), np.arange(count)
        # Of a day's six, two are on a new event and two on that of ten days before.
        which = np.select(
            [number % 6 < 2, number % 6 < 4], [number // 6 * 6 + 60, number // 6 * 6], number
        )
        rows = made_up(count, seed=seed, start=start, a_day=6)
        return rewritten(rows, [events[n] for n in which], number % 6 < 2)

    model = petitions.fit(eventful(420, 0, START), page=False)
    row = pl.int_range(pl.len())
    assert lift(eventful(240, 1, LATER), model, (row >= 90) & (row % 6 < 4)) > 2


def test_a_kind_is_known_by_words_that_the_table_lacked():
    def about(count, seed, start, words):
        marked = np.arange(count) % 4 == 0
        rows = made_up(count, seed=seed, start=start, a_day=6)
        added = np.where(marked, np.resize(words, count), nonsense(count, seed, 3))
        return rewritten(rows, added, marked).with_columns(
            title=pl.Series(added) + " " + pl.col("title")
        )

    model = petitions.fit(about(420, 0, START, ["공매도", "주주", "증시"]), page=False)
    same_kind = about(240, 1, LATER, ["코스닥", "양도세", "상장"])
    other_kind = about(240, 1, LATER, ["예비군", "장병", "국방"])
    assert lift(same_kind, model) > 1.15 * lift(other_kind, model)
