"""An estimate may use only what is known on the day that a petition opens."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from petition_makers import made_up
from polars.testing import assert_frame_equal

from yeoron import petitions

QUANTILES = ["q10", "q50", "q90"]


def estimates(rows, model):
    return petitions.predict(rows, model)[QUANTILES]


def test_statuses_counts_and_replies_are_not_read(model, later):
    hindsight = later.with_columns(
        status=pl.lit("브리핑"), signatures=pl.lit("many"), 답변=pl.lit("네")
    )
    assert_frame_equal(estimates(hindsight, model), estimates(later.drop("signatures"), model))


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(0, 99))
def test_later_days_and_the_order_of_rows_change_nothing(model, later, days, seed):
    rows = later.with_row_index().sample(fraction=1, shuffle=True, seed=seed)
    known = pl.col("date") <= later["date"][0] + timedelta(days)
    whole = petitions.predict(later, model).filter(known)[QUANTILES]
    part = petitions.predict(rows.filter(known), model).sort("index")[QUANTILES]
    assert np.abs(whole.to_numpy() - part.to_numpy()).max() <= 1


@pytest.mark.parametrize("column", ["text", "category"])
def test_a_field_that_only_successes_lack_is_no_sign_of_success(column):
    def blanked(rows, where):
        return rows.with_columns(pl.when(~where).then(column).alias(column))

    category = pl.when(pl.int_range(pl.len()) % 2 == 0).then(pl.lit("a")).otherwise(pl.lit("b"))
    answered = pl.int_range(pl.len()) % 7 == 0
    rows = made_up().with_columns(
        category=category, signatures=pl.when(answered).then(200_000).otherwise("signatures")
    )
    model = petitions.fit(blanked(rows, answered), page=False)
    new = made_up(120, seed=1, start=date(2021, 5, 1)).with_columns(category=category)
    lacking = estimates(blanked(new, answered), model).filter(answered)["q50"]
    whole = estimates(new, model).filter(answered)["q50"]
    assert (lacking / whole).median() < 1.6


def test_the_trial_learns_only_from_petitions_that_had_closed():
    rows = made_up(400, a_day=2)
    assert petitions.fit(rows, page=False).record["learned"] == 300 - 2 * 30
    record = petitions.fit(rows.with_columns(end=pl.col("date") + timedelta(60)), page=False).record
    assert (record["learned"], record["split"]) == (300 - 2 * 60, "closed")
    assert petitions.fit(rows, open_days=365, page=False).record["split"] == "earlier"


def test_shuffled_signatures_show_no_skill_and_no_factor():
    model = petitions.fit(made_up().with_columns(pl.col("signatures").shuffle(seed=0)))
    assert "no better than chance" in str(model)
    assert not model.effects["firm"].any()
    assert "do not show which" in model.page("en")


def test_an_echo_on_the_opening_day_is_learned():
    """Petitions on a made-up event draw more when a second one on it opens the same day."""

    def eventful(count, seed, start):
        random = np.random.default_rng(seed)
        events = ["".join(map(chr, random.integers(0xAC00, 0xD7A3, 8))) for _ in range(count)]
        echoed = np.arange(count) % 6 < 2
        events = [events[n - n % 6] if echoed[n] else events[n] for n in range(count)]
        rows = made_up(count, seed=seed, start=start, a_day=6).with_columns(echoed=echoed)
        louder = pl.col("signatures") * (1 + 4 * pl.col("echoed"))
        return rows.with_columns(pl.col("text") + " " + pl.Series(events), louder)

    model = petitions.fit(eventful(420, 0, date(2021, 1, 1)), page=False)
    new = eventful(60, 1, date(2021, 4, 1))
    crowd = petitions.predict(new, model, explain=True)["x_crowd"]
    assert crowd.filter(new["echoed"]).median() > 2 * crowd.filter(~new["echoed"]).median()
    assert petitions.predict(new.head(1), model, explain=True)["x_crowd"].item() == 1
