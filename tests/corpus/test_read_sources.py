import json

import polars as pl
import pytest

from yeoron.corpus import read, read_corpus

WHEN = "2025-03-01T10:00:00.000Z"
V1 = {"id_str": "1", "created_at": "Sat Mar 01 10:00:00 +0000 2025", "user": {"screen_name": "ann"}}
V2 = {"id": "1", "created_at": WHEN, "author_id": "7", "edit_history_tweet_ids": ["1"]}
PAGE = {"users": [{"id": "7", "username": "ann"}], "tweets": [{"id": "2", "text": "whole & more"}]}
SKEET = {
    "uri": "at://1",
    "author": {"handle": "ann"},
    "record": {"text": "whole & more", "createdAt": WHEN},
}
TOOT = {"id": "1", "created_at": WHEN, "account": {"acct": "ann", "created_at": "2017-01-01"}}


def youtube(text, number="1"):
    fields = {"textOriginal": text, "authorDisplayName": "ann", "publishedAt": WHEN}
    return {"id": number, "snippet": fields}


def reddit(text, replies=""):
    fields = {"id": text, "body": text, "author": "ann", "created_utc": 1740823200.0}
    return {"kind": "t1", "data": fields | {"subreddit": "law", "replies": replies}}


@pytest.mark.parametrize(
    "document",
    [
        V1 | {"text": "who…", "extended_tweet": {"full_text": "whole &amp; more"}},
        V1 | {"text": "RT @b: who…", "retweeted_status": {"full_text": "whole &amp; more"}},
        {"statuses": [V1 | {"full_text": "whole & more"}], "search_metadata": {"count": 1}},
        {"data": [V2 | {"text": "who…", "note_tweet": {"text": "whole & more"}}], "includes": PAGE},
        {
            "data": V2
            | {"text": "RT @b: wh…", "referenced_tweets": [{"type": "retweeted", "id": "2"}]},
            "includes": PAGE,
        },
        {"items": [{"id": "1", "snippet": {"topLevelComment": youtube("whole & more")}}]},
        {"items": [youtube("whole & more")]},
        {"kind": "Listing", "data": {"children": [reddit("whole & more")]}},
        {"feed": [{"post": SKEET, "reply": {"parent": SKEET | {"uri": "at://2"}}}]},
        {"posts": [SKEET]},
        [TOOT | {"content": '<p><a href="x" rel="tag">whole</a> &amp; <span>more</span></p>'}],
        [TOOT | {"content": "", "reblog": {"content": "<p>whole &amp; more</p>"}}],
    ],
)
def test_a_service_gives_its_whole_text(save, document):
    corpus = read_corpus(save(json.dumps(document, indent=1), "export.json"))
    posts = corpus.posts.select(pl.col("time").dt.to_string("%F %H"), "text", "author")
    assert posts.rows() == [("2025-03-01 10", "whole & more", "ann")]
    assert corpus.rows_read == 1


def test_replies_are_posts(save):
    thread = {
        "snippet": {"topLevelComment": youtube("a")},
        "replies": {"comments": [youtube("b", "2")]},
    }
    assert read(save([{"items": [thread]}, {"items": []}]))["text"].to_list() == ["a", "b"]
    listing = {"kind": "Listing", "data": {"children": [reddit("b")]}}
    assert read(save([reddit("a", listing)]))["text"].to_list() == ["a", "b"]


def test_a_reddit_submission_starts_with_its_title(save):
    base = {"created_utc": 1740823200, "subreddit": "law"}
    posts = read(
        save([base | {"title": t, "selftext": s} for t, s in [("A", "b"), ("C", "[removed]")]])
    )
    assert posts.select("text", "kind").rows() == [("A\nb", "post"), ("C", "post")]


def test_bigkinds_is_headline_and_lead_without_marked_rows(workbook):
    header = ["뉴스 식별자", "일자", "언론사", "제목", "키워드", "본문", "분석제외 여부"]
    marks = [None, "중복", "예외", "중복, 예외"]
    rows = [
        [f"0{n}.1", "20250301", "일보", f"제목 {n}", "가,나", "첫 문단", m]
        for n, m in enumerate(marks)
    ]
    corpus = read_corpus(workbook({"sheet": [header, *rows]}))
    assert corpus.posts.select("text", "kind", "id").rows() == [("제목 0\n첫 문단", "news", "00.1")]
    assert corpus.rows_skipped == {"marked 중복 or 예외": 3}


def test_a_headline_beside_comments_does_not_make_them_news(save):
    news = save(
        "날짜,언론사,제목,본문\n2025-03-01,일보,법안 상정,국회가 법안을 올렸다\n", "news.csv"
    )
    comments = save("날짜,언론사,기사제목,댓글\n2025-03-01,일보,법안 상정,반대합니다\n")
    assert read([news, comments]).select("kind", "text").rows() == [
        ("news", "법안 상정\n국회가 법안을 올렸다"),
        ("post", "반대합니다"),
    ]


def test_shared_cases(shared, cli, tmp_path):
    for file, per_day, skipped, _ in pl.read_csv(shared / "cases/expected.csv").rows():
        result = cli("read", shared / "cases" / file, "-o", tmp_path / "posts.parquet")
        assert result.code == (2 if per_day == "error" else 0), file
        if not result.code:
            counts = pl.read_parquet(tmp_path / "posts.parquet").group_by("date").len().sort("date")
            assert " ".join(f"{day}={posts}" for day, posts in counts.rows()) == per_day, file
            assert pl.read_csv(tmp_path / "skipped.csv").height == skipped, file


def test_shared_exports(shared):
    folder = shared / "data/exports"
    for row in pl.read_csv(folder / "expected.csv").iter_rows(named=True):
        corpus = read_corpus(folder / row["file"])
        assert row["posts"] in (
            corpus.rows_read,
            corpus.rows_read - corpus.rows_skipped.get("blank", 0),
        )
        assert corpus.rows_read == corpus.rows_used + corpus.skipped.height
        days = corpus.posts["date"].cast(pl.String)
        assert (days.min(), days.max()) == (row["first_day"], row["last_day"]), row["file"]
        assert row["text_field"].rpartition(".")[2].split()[0] in corpus.choices[0]["text"]
