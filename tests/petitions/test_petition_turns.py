"""A platform's numbers tell a petition's turn in its day. Other numbers must tell nothing."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from petition_makers import made_up

from yeoron import petitions

A_DAY = 10


def numbered(count, first, **options):
    """The last of a day draws some six times the signatures of the first."""
    place = pl.int_range(count)
    louder = pl.col("signatures") * 1.22 ** (place % A_DAY)
    return made_up(count, a_day=A_DAY, **options).with_columns(louder.round(), id=first + place)


def by_signatures(rows):
    return rows.sort("date", "signatures").with_columns(id=pl.int_range(1, pl.len() + 1))


EARLIER = numbered(400, 580_000)
NEW = numbered(300, 581_000, seed=1, start=date(2021, 4, 1))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turns") / "model"
    petitions.fit(EARLIER, folder)
    return folder


def medians(rows, model):
    return petitions.predict(rows, model)["q50"].to_numpy()


def test_a_late_turn_is_learned_explained_and_shown_as_a_factor(folder):
    crowd = petitions.predict(NEW.head(A_DAY), folder, explain=True)["x_crowd"]
    assert crowd.tail(3).mean() > 2 * crowd.head(3).mean()
    turn = petitions.load_model(folder).effects.filter(factor="turn").row(0, named=True)
    assert turn["low"] < 1.22 ** np.arange(A_DAY).std() < turn["high"]
    assert "그날 청원 중 뒷번호" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "written",
    [
        {"id": pl.col("id").cast(pl.Float64)},
        {"청원번호": pl.col("id").map_elements("{:,}".format, pl.String)},
        {"url": pl.format("https://example.org/petitions/{}?page=2", "id"), "번호": pl.lit(1)},
    ],
)
def test_numbers_are_read_however_they_are_written(folder, written):
    rows = NEW.head(30)
    spelled = rows.select(pl.exclude("id"), **written)
    np.testing.assert_array_equal(medians(spelled, folder), medians(rows, folder))


def test_later_days_and_the_order_of_rows_change_no_turn(folder):
    shuffled = NEW.head(50).sample(fraction=1, shuffle=True, seed=0)
    found = petitions.predict(shuffled, folder).sort("id")["q50"]
    np.testing.assert_allclose(found, medians(NEW, folder)[:50], atol=1)


def test_a_sheets_row_numbers_do_not_pass_for_the_platforms(folder):
    rows = by_signatures(NEW)
    np.testing.assert_array_equal(medians(rows, folder), medians(rows.drop("id"), folder))


def test_numbers_given_after_sorting_by_signatures_teach_nothing():
    rows = by_signatures(pl.concat([EARLIER, NEW]))
    told, blind = (petitions.fit(t.head(400), page=False) for t in (rows, rows.drop("id")))
    assert told.record == blind.record
    np.testing.assert_array_equal(medians(rows.tail(50), told), medians(rows.tail(50), blind))
