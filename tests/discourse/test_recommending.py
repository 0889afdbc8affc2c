from unicodedata import normalize

import numpy as np
import polars as pl
import pytest
from vote_makers import long_of, planted

from yeoron import recommend, similar_items

TABLE, CAMP = planted((70, 50), items=40, seen=0.5)
VOTES = long_of(TABLE)
SIGNED = VOTES.filter(vote=1).drop("vote")
COUNTS = VOTES.select(
    "participant", "item", signatures=pl.col("vote").replace({1: 40, -1: 2, 0: 9})
)


def number(column):
    return column.str.extract(r"(\d+)").cast(int).to_numpy()


@pytest.mark.parametrize("by", ["items", "people"])
@pytest.mark.parametrize("table", [VOTES, SIGNED, COUNTS])
def test_even_the_smaller_camp_is_offered_its_own_unseen_items(table, by):
    found = recommend(table, by=by, n=3)
    assert found["rank"].to_list() == [1, 2, 3] * 120
    assert found.join(
        table, left_on=["person", "item"], right_on=["participant", "item"]
    ).is_empty()
    item, camp = number(found["item"]), CAMP[number(found["person"])]
    assert ((item == 0) | (item % 2 == 1))[camp == 1].mean() > 0.9


@pytest.mark.parametrize("by", ["items", "people"])
def test_a_tiny_table(by):
    rows = [
        (p, i)
        for p, items in zip("abcdef", ["xy", "xy", "x", "uv", "uv", "uv"], strict=True)
        for i in items
    ]
    table = pl.DataFrame(rows, ["signer", "petition"], orient="row")
    assert recommend(table, by=by, people="c", n=1).row(0)[:3] == ("c", 1, "y")


def test_people_may_be_named_by_a_column_or_in_decomposed_hangul():
    table = pl.DataFrame({"participant": ["김", "이", "이"], "item": ["a", "a", "b"]})
    for people in (table["participant"].head(1), np.array(["김"]), normalize("NFD", "김"), ()):
        assert recommend(table, people=people)["person", "item"].rows() == [("김", "b")]


def test_a_reason_is_an_item_that_the_person_backed():
    found = recommend(VOTES).filter(pl.col("rank") == 1)
    assert (
        found.join(SIGNED, left_on=["person", "because"], right_on=["participant", "item"]).height
        == 120
    )


def test_like_items_are_those_of_one_camp_and_never_one_persons():
    found = similar_items(VOTES, ["bill 4"], n=5)
    assert found.height == 5 and (number(found["item"]) % 2 == 0).all()
    alone = pl.DataFrame({"signer": ["a", "a", "b"], "petition": ["x", "y", "x"]})
    assert similar_items(alone).is_empty()


def test_the_command_says_whether_it_beats_popularity(cli, tmp_path):
    TABLE.write_csv(votes := tmp_path / "votes.csv")
    out = tmp_path / "out.csv"
    result = cli("recommend", votes, "-o", out, "--for", "member_0003", "-n", 2)
    assert "found them better than" in result.err and pl.read_csv(out).height == 2
    assert cli("recommend", votes, "-o", out, "--like", "bill 5").code == 0
    assert pl.read_csv(out).columns == ["like", "rank", "item", "score"]
    assert "no person 'x'" in cli("recommend", votes, "-o", out, "--for", "x").err
    assert "also an input" in cli("recommend", votes, "-o", votes).err
    cells = np.random.default_rng(0).permuted(TABLE[:, 1:].cast(float).to_numpy(), axis=0)
    pl.DataFrame(cells).write_parquet(votes := tmp_path / "noise.parquet")
    assert "not clearly better" in cli("recommend", votes, "-o", out).err
