import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from yeoron import petitions

ROWS = pl.DataFrame(
    [
        (11, "어린이보호구역 과속 단속 강화", "학교 앞에 카메라를 늘려 주세요."),
        (12, "전세 사기 피해자 구제", "보증금을 돌려받지 못한 세입자를 도와주세요."),
        (13, None, None),
        (14, "어린이 보호 구역의 과속을 막아 주세요", None),
        (15, "Fund vaccinations for badgers", "Culling badgers does not stop bovine TB."),
        (16, "Lower the voting age", "Sixteen-year-olds work and pay tax."),
    ],
    ["id", "title", "text"],
    orient="row",
)


@pytest.fixture(scope="module")
def index():
    return petitions.index(ROWS)


@pytest.mark.parametrize(
    ("asked", "first"),
    [
        ({"text": "세입자의 전세보증금"}, 12),
        ({"title": "Vaccinate the badger", "text": "End the cull."}, 15),
        ({"id": 11}, 14),
        ({"row": 4}, 11),
    ],
)
def test_the_nearest_comes_first_whatever_the_spacing_and_endings(index, asked, first):
    found = petitions.similar(index, **asked)
    assert found["id"][0] == first == ROWS["id"][found["row"][0] - 1]
    assert found["similarity"].is_sorted(descending=True)
    assert 13 not in found["id"]


def test_a_saved_index_answers_as_the_table_does(cli, tmp_path):
    ROWS.write_csv(tmp_path / "all.csv")
    assert cli("petitions", "index", tmp_path / "all.csv", "-o", tmp_path / "index").code == 0
    assert_frame_equal(
        *(petitions.similar(tmp_path / name, id=11) for name in ("index", "all.csv"))
    )
    listed = cli("petitions", "similar", tmp_path / "index", "--text", "voting age", "-n", 1).out
    assert listed.endswith("row 6  Lower the voting age\n")
    assert "No petition" in cli("petitions", "similar", tmp_path / "index", "--text", "힣").out


def test_each_draft_of_a_table_gets_its_own_matches(cli, tmp_path):
    ROWS.write_csv(tmp_path / "all.csv")
    pl.DataFrame({"제목": ["전세 사기", "?", "badgers"]}).write_parquet(tmp_path / "new.parquet")
    asked = (
        "petitions",
        "similar",
        tmp_path / "all.csv",
        "--drafts",
        tmp_path / "new.parquet",
        "-n",
        1,
    )
    assert cli(*asked).out.startswith("draft 1")
    cli(*asked, "-o", tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv").select("draft", "id").rows() == [(1, 12), (3, 15)]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(st.text("가나다라마 abc", max_size=900).map("청원 {}".format), min_size=1, max_size=5)
)
def test_a_copy_has_similarity_one_and_nothing_has_more(texts):
    found = petitions.similar(
        pl.DataFrame({"title": "제목", "text": texts}), texts[0], title="제목"
    )
    assert found["similarity"].max() == found.filter(row=1)["similarity"].item() == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "one of --text"),
        (["--text", "a", "--row", 1], "one of --text"),
        (["--id", 99], "no petition has 99"),
        (["--row", 0], "from 1 to 6"),
        (["--row", 3], "no words"),
        (["--text", " "], "no words"),
        (["--text", "a", "--top", 0], "1 or more"),
    ],
)
def test_mistakes(cli, tmp_path, options, message):
    ROWS.write_csv(tmp_path / "all.csv")
    result = cli("petitions", "similar", tmp_path / "all.csv", *options)
    assert (result.code, message in result.err) == (2, True)
