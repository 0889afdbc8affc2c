"""`yeoron read`, and the tables that every command writes."""

import zipfile

import polars as pl
import pytest

from yeoron import YeoronError
from yeoron.corpus import read, read_table
from yeoron.output import write_table, write_workbook

FORMULAS = ["=1+1", "+1 동의", "-_-", "@user", "{=A1}", "<r>x</r>", "https://example.org"]


def test_read_writes_posts_and_skipped_rows(cli, save, tmp_path):
    path = save(
        "제목 줄\n작성일,댓글\n2025-03-01,찬성\n어제,반대\n\n2025-03-01,찬성\n2025-03-02,\n"
    )
    result = cli("read", path, "-o", tmp_path / "out/posts.csv")
    assert result.code == 0
    assert "text from '댓글', dates from '작성일'" in result.err
    assert "Rows read: 4, of which 1 used, 3 skipped" in result.err
    assert pl.read_csv(tmp_path / "out/posts.csv").rows() == [
        ("2025-03-01", "찬성", str(path), 3, "post")
    ]
    assert pl.read_csv(tmp_path / "out/skipped.csv").select("row", "reason").rows() == [
        (4, "unreadable date"),
        (6, "repeat"),
        (7, "blank"),
    ]


@pytest.mark.parametrize("output", ["posts.csv", "posts.pdf", "posts.csv/inner.csv", "skipped.csv"])
def test_a_bad_output_is_refused_and_the_input_kept(cli, save, tmp_path, output):
    path = save("date,text\n2025-03-01,찬성\n")
    result = cli("read", path, "-o", tmp_path / output)
    assert (result.code, path.read_text("utf-8")) == (2, "date,text\n2025-03-01,찬성\n")


def test_a_failure_leaves_earlier_results(cli, save, tmp_path):
    earlier = save("earlier", "out.xlsx")
    assert "missing.csv" in cli("read", tmp_path / "missing.csv", "-o", earlier).err
    too_long = save(f"date,text\n2025-03-01,{'가' * 40_000}\n")
    assert "would be cut" in cli("read", too_long, "-o", earlier).err
    assert earlier.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.xlsx", "posts.csv"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_written_posts_read_back_the_same(tmp_path, suffix):
    table = pl.DataFrame(
        {"date": "2025-03-01T20:00:05Z", "text": FORMULAS, "author": "@kim", "id": "007"}
    )
    posts = read(
        table.with_columns(id=pl.col("id") + pl.row_index().cast(pl.String), kind=pl.lit("news"))
    )
    write_table(posts, tmp_path / f"posts{suffix}")
    assert read(tmp_path / f"posts{suffix}").drop("file", "row").equals(posts.drop("file", "row"))


def test_text_stays_text_in_spreadsheets(tmp_path):
    table = pl.DataFrame({"=text": FORMULAS, "id": 1899999999999999001, "change": "-3"})
    write_table(table, tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text("utf-8").splitlines()
    assert lines[:2] == ["\ufeff'=text,id,change", "'=1+1,1899999999999999001,-3"]
    assert not any(line.startswith(("=", "+", "-", "@")) for line in lines)
    write_workbook({"하나": table, "둘": table}, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet2.xml")
    assert read_table(tmp_path / "a.xlsx").equals(pl.concat([table, table]).cast(pl.String))


def test_nested_cells_are_written_as_json(tmp_path):
    write_table(pl.DataFrame({"tags": [["a"], None], "n": [1, 2]}), tmp_path / "a.csv")
    assert pl.read_csv(tmp_path / "a.csv")["tags"].to_list() == ['["a"]', None]


def test_a_folder_is_no_output(tmp_path):
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(YeoronError, match="is a folder"):
        write_table(pl.DataFrame({"a": [1]}), tmp_path / "a.csv")
