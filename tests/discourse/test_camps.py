import contextlib
import json
import re

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score
from vote_makers import long_of, planted

from yeoron import YeoronError, find_camps, recommend, similar_items


@pytest.mark.parametrize("sizes", [(40, 25), (50, 30, 20), (60, 50, 40, 30, 25)])
def test_planted_camps_are_found_with_their_number(sizes):
    table, camp = planted(sizes, items=42)
    found = find_camps(table)
    assert found.groups["people"].to_list() == pytest.approx(sizes, abs=2)
    assert adjusted_rand_score(camp, found.members["camp"]) > 0.95
    assert found.record["verdict"] == "distinct"


def test_what_divides_and_what_unites():
    table, camp = planted()
    items = find_camps(table).items
    roles = dict(items.select("item", "role").rows())
    assert (roles.pop("bill 0"), roles.pop("bill 1")) == ("agreed", "opposed")
    assert set(roles.values()) == {"divides"}
    own = table.filter(camp == 0)["bill 2"].drop_nulls()
    row = items.filter(item="bill 2", camp="A").row(0, named=True)
    assert (row["people"], row["share"]) == (len(own), pytest.approx((own == 1).mean()))


def test_signatures_and_counts_find_the_camps():
    table, camp = planted((60, 40), items=40)
    signed = long_of(table).filter(vote=1).drop("vote")
    counts = np.random.default_rng(0).integers(5, 50, signed.height)
    for rows in (signed, signed.with_columns(signatures=counts)):
        assert adjusted_rand_score(camp, find_camps(rows).members["camp"]) > 0.95


def test_stances_on_a_few_topics_find_the_camps():
    table, camp = planted((60, 40), items=7, loyalty=0.97)
    posts = long_of(table).select(
        author="participant",
        target="item",
        text=pl.lit("words"),
        stance=pl.col("vote").replace_strict({1: "favor", -1: "against", 0: "none"}),
    )
    found = find_camps(posts)
    assert found.record["kind"] == "stances" and "in favour" in found.page()
    assert adjusted_rand_score(camp, found.members["camp"]) > 0.85


@pytest.mark.parametrize("axis", [0, 1, None])
@pytest.mark.parametrize("seed", range(3))
def test_shuffled_votes_give_no_camps(axis, seed):
    cells = planted((60, 40))[0].drop("participant").cast(float).to_numpy()
    found = find_camps(pl.DataFrame(np.random.default_rng(seed).permuted(cells, axis=axis)))
    assert found.groups.is_empty() and found.members["camp"].is_null().all()
    assert "show no camps" in found.page()


def test_a_yes_camp_and_a_no_camp_are_camps():
    sides = np.repeat([1, -1], 30)[:, None] * np.ones(12)
    assert find_camps(pl.DataFrame(sides)).groups["people"].to_list() == [30, 30]
    assert find_camps(pl.DataFrame(np.abs(sides))).groups.is_empty()


def test_nothing_written_shows_a_person_or_fewer_than_five(cli, tmp_path):
    table, _ = planted((40, 25, 3))
    rare = pl.when(pl.int_range(pl.len()) < 4).then(1)
    table.with_columns(rare.alias("<b>rare</b> @kim")).write_csv(tmp_path / "votes.csv")
    result = cli("camps", tmp_path / "votes.csv", "-o", tmp_path / "out")
    assert result.code == 0 and "2 distinct camps" in result.out
    files = list((tmp_path / "out").iterdir())
    assert len(files) == 4 and not any("member_" in file.read_text() for file in files)
    assert pl.read_csv(tmp_path / "out" / "camps.csv")["people"].min() >= 5
    rows = pl.read_csv(tmp_path / "out" / "items.csv").filter(pl.col("item").str.contains("rare"))
    assert rows.height == 2 and rows["share"].count() == rows["people"].count() == 0
    dots = find_camps(table).dots
    assert dots["people"].min() >= 5 and dots["people"].sum() == 68
    assert json.loads((tmp_path / "out" / "camps.json").read_text())["format_version"] == 1


def test_members_are_written_on_request_and_no_file_is_lost(cli, tmp_path):
    votes = tmp_path / "votes.csv"
    planted()[0].write_csv(votes)
    assert cli("camps", votes, "-o", tmp_path / "out", "--members", tmp_path / "m.csv").code == 0
    assert pl.read_csv(tmp_path / "m.csv").row(0)[:2] == ("member_0000", "A")
    assert "also an input" in cli("camps", votes, "-o", tmp_path / "out", "--members", votes).err
    (tmp_path / "items.csv").write_text("mine")
    assert cli("camps", votes, "-o", tmp_path).code == 2
    assert (tmp_path / "items.csv").read_text() == "mine"
    assert "camps need 10" in cli("camps", votes, "-o", tmp_path / "out", "--min-votes", 99).err


def test_the_page_takes_the_items_language_and_keeps_them_as_text():
    table = planted()[0].rename(lambda name: name.replace("bill", "<i>법안</i> 010-1234-5678"))
    page = find_camps(table).page()
    assert "뚜렷한 2개 진영" in page and "&lt;i&gt;법안" in page
    assert "<i>" not in page and "1234" not in page


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_any_small_table_gives_a_result_or_a_message(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 11, 25, 90]), rng.choice([1, 2, 3, 9, 40])
    values = [[1], [0, 1], [-1, 0, 1], [-1], [1, 30, 500]][seed % 5]
    kinds = rng.choice(values, (rng.integers(1, 6), shape[1]))
    cells = kinds[rng.integers(len(kinds), size=shape[0])]
    person, item = np.nonzero(rng.random(shape) < rng.choice([0.3, 0.8, 1]))
    table = pl.DataFrame({"person": person, "item": item, "value": cells[person, item]})
    with contextlib.suppress(YeoronError):
        assert similar_items(table)["score"].is_between(0, 1).all()
        for by in ("items", "people"):
            assert recommend(table, by=by)["score"].is_finite().all()
        found = find_camps(table)
        assert (found.groups["people"] >= 5).all() and (found.dots["people"] >= 5).all()
        assert not re.search(r"\b(None|nan)\b", found.page())


def test_polis_conversations(shared):
    agreements = []
    for file in shared.glob("data/polis/*/participants-votes.csv"):
        table = pl.read_csv(file, infer_schema=False)
        members = find_camps(table.drop("group-id"), items=file.with_name("comments.csv")).members
        assert members.equals(find_camps(file).members)
        both = members.join(table.drop_nulls("group-id"), left_on="person", right_on="participant")
        agreements.append(adjusted_rand_score(both["group-id"], both["camp"]))
    assert np.mean(agreements) >= 0.66
