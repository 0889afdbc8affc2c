"""Large inputs take another way through the code. With tiny limits, small ones take it too."""

import gzip
import json
from contextlib import contextmanager

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import yeoron
from yeoron import spool
from yeoron.analysis import figures
from yeoron.corpus import read_corpus, read_table
from yeoron.corpus.formats import pieces, pieces_of
from yeoron.discourse import bleu, campaigns, candidates

LETTER = "Please vote against the tram plan because it takes our parking and our trees away"


@contextmanager
def tiny_limits(part=6_000):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "WHOLE_BYTES", 2 * part)
        patch.setattr(pieces, "OPENING_BYTES", part // 2)
        patch.setattr(spool, "PART_BYTES", part)
        patch.setattr(spool, "MEMORY_BYTES", 2 * part)
        yield patch


def rows(count):
    """Only the last dates show that the day comes first, and each fault comes late too."""
    table = [
        {
            "date": f"{1 + number * 14 // count:02}/03/2025",
            "text": f'의견 {number}, "둘째 줄"\n2025-03-01,셋째 줄'
            if number % 3
            else f"글 {number}",
            "author": f"writer {number % 17}",
        }
        for number in range(count)
    ]
    return [*table, table[1], table[5] | {"text": ""}, table[6] | {"date": "soon"}]


def as_csv(table):
    return pl.DataFrame(table).write_csv()


@pytest.mark.parametrize(
    "spell",
    [
        lambda table: (
            "March export\n\n" + as_csv(table).replace("writer 3\n", "w\n,,\n\n")
        ).encode(),
        lambda table: as_csv(table).replace("글 3", '글 "3').replace("\n", "\r\n").encode("cp949"),
        lambda table: gzip.compress(as_csv(table).encode()),
        lambda table: "".join(json.dumps(row) + "\n" for row in table).encode() + b'{"text": "cut',
    ],
    ids=["titled with empty rows", "cp949 with stray marks", "gzip", "JSON Lines"],
)
def test_a_file_in_pieces_reads_as_it_does_whole(tmp_path, spell):
    path = tmp_path / "posts"
    path.write_bytes(spell(rows(400)))
    whole, table = read_corpus(path), read_table(path)
    assert {"repeat", "blank", "unreadable date"} <= set(whole.rows_skipped)
    with tiny_limits():
        assert len(list(pieces_of(path))) > 3
        pieced = read_corpus(path)
        assert_frame_equal(pieced.posts, whole.posts)
        assert_frame_equal(pieced.skipped, whole.skipped)
        assert pieced.choices == whole.choices
        assert_frame_equal(read_table(path), table)


@given(st.lists(st.text('ab,"\n ', max_size=12), min_size=1, max_size=20), st.integers(0, 300))
@settings(max_examples=150, derandomize=True, deadline=None)
def test_a_cut_never_falls_inside_a_cell(texts, length):
    lines = [as_csv([{"text": text, "n": 1}]).partition("\n")[2].encode() for text in texts]
    ends = [sum(map(len, lines[:count])) for count in range(len(lines) + 1)]
    cut = pieces.end_of_rows(b"".join(lines)[:length], quoted=True)
    assert cut == max(end for end in ends if end <= length)


@pytest.mark.parametrize(("name", "options"), [("csv", []), ("parquet", ["--target", "the tram"])])
def test_score_streams_to_the_same_table_and_scores_equal_texts_once(
    cli, export, scored, tmp_path, name, options
):
    posts = pl.concat([pl.read_csv(export("a.csv", range(30)))] * 40).rename({"author": "label"})
    posts[700, "text"] = None
    source, output = tmp_path / f"in.{name}", tmp_path / f"out.{name}"
    getattr(posts, f"write_{name}")(source)
    with tiny_limits(30_000):
        assert len(list(pieces_of(source))) > 3
        result = cli("score", source, "-o", output, *options)
    assert (result.code, result.err.count("'label' is kept as 'label_input'")) == (0, 1)
    assert scored() == (60 if options else 30)
    whole = yeoron.score(source, target=options[1] if options else None)
    assert_frame_equal(getattr(pl, f"read_{name}")(output), whole, abs_tol=1e-5)


def test_damaged_rows_of_every_part_get_one_note(cli, tmp_path):
    lines = [f"Lovely day,{n}{',stray' * (n % 500 == 7)}\n" for n in range(1_500)]
    (tmp_path / "in.csv").write_text("text,id\n" + "".join(lines))
    with tiny_limits():
        notes = cli("score", tmp_path / "in.csv", "-o", tmp_path / "out.csv").err
    assert notes.count("damaged rows") == 1
    assert "3 damaged rows are left empty, starting with row 9." in notes


def test_a_streamed_run_counts_every_post_and_quotes_from_a_sample(export, same_tables, tmp_path):
    posts = pl.read_csv(export("a.csv", range(300)))
    posts[[3, 70, 140, 210, 290], "text"] = LETTER
    posts.write_csv(tmp_path / "a.csv")
    labels = posts.gather_every(12).with_columns(stance=pl.Series(["favor", "against"] * 13)[:25])
    options = {"target": "the tram", "labels": labels}
    whole = yeoron.analyze(tmp_path / "a.csv", tmp_path / "whole", **options).findings
    with tiny_limits() as patch:
        patch.setattr(figures, "MOST_READ", 100)
        streamed = yeoron.analyze(tmp_path / "a.csv", tmp_path / "parts", **options).findings
    same_tables(tmp_path / "whole", tmp_path / "parts")
    assert (streamed.total, streamed.posts.height) == (300, 100)
    assert streamed.campaigns.select("posts", "text", "row").rows() == [(5, LETTER, 5)]
    assert_frame_equal(streamed.counts, whole.counts)


def test_exact_copies_are_found_across_blocks(monkeypatch):
    texts = [f"{LETTER} {'x' * n}"[::-1][n:] + f" {n}" for n in range(3)]
    monkeypatch.setattr(campaigns, "MOST_AT_ONCE", 1)
    parts = [pl.Series([*texts[:2], "short"])] * 5 + [pl.Series(texts[1:])]
    found = campaigns.find_copies(parts)["campaign"]
    assert found.to_list() == [2, 1, None] * 5 + [1, None]


def test_a_flood_of_near_copies_needs_few_pairs_and_they_pass_bleu(monkeypatch):
    monkeypatch.setattr(candidates, "_MERGE_FROM", 500)
    texts = pl.Series([f"{LETTER} and {LETTER[::-1]} {n}".lower() for n in range(3_000)])
    pairs = candidates.candidate_pairs(texts)
    assert pairs.height < 3 * len(texts)
    least_alike = pairs.filter("sure").tail(100)["first", "second"].rows()
    assert min(bleu.compare(texts[a], texts[b]).bleu for a, b in least_alike) >= 0.5
    assert campaigns.find_campaigns(texts).to_list() == [1] * len(texts)


def test_masked_names_are_not_counted_as_people(export):
    posts = pl.read_csv(export("a.csv", range(40))).with_columns(pl.col("author") + "****")
    analysis = yeoron.analyze(posts)
    assert "by_author" not in analysis.findings.counts["group"]
    assert analysis.posts["author"][:2].to_list() == ["author-1*", "author-2*"]
