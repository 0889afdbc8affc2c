"""Scoring by a user's word list."""

import json

import polars as pl
import pytest

import yeoron

WORDS = {
    "good": 1, "bad": -1, "waste": -2, "no good": -2, "no": -1, ":(": -1,
    "좋다": 1, "나쁘다": -1, "재미": 1, "도움": 1, "친절하다": 1, "없다": -1, "마음이 무겁다": -1,
}  # fmt: skip
TONES = {
    "It was GOOD": "positive",
    "It wasn’t very good": "negative",
    "it was n't good": "negative",
    "Not bad at all": "positive",
    "No waste": "positive",
    "It is no good": "negative",
    "Not cheap, but good": "positive",
    "Not only good": "positive",
    "Goodness :(": "negative",
    "It is on Tuesday": "neutral",
    "정말 좋았어요": "positive",
    "안 좋아요": "negative",
    "좋지는 않았다": "negative",
    "나쁘지 않네요": "positive",
    "재미가 하나도 없다": "negative",
    "도움이 안 된다": "negative",
    "직원이 친절하지 못했다": "negative",
    "좋지 않은 것은 아니다": "positive",
    "마음이 무거웠다": "negative",
    "내일 회의가 열린다": "neutral",
}


def test_inflections_phrases_and_negation():
    scored = yeoron.score(list(TONES), lexicon=WORDS)
    assert dict(scored.select("text", "label").rows()) == TONES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Polarity,Word\n2,good\n-2,bad\n2,very nice\n"),
        ("a.csv", "good,1\nbad,-1\nvery nice,1\n"),
        ("a.csv", "단어;극성\ngood;0,5\nbad;-0,5\n\nvery nice;0,5\n"),
        ("a.tsv", "good\t긍정\nbad\t부정\nvery nice\t긍정\n"),
        ("a.txt", "good positive\nbad negative\nvery nice positive\n"),
        ("a.txt", "good\t1.5\t[1, 2, 1]\nbad\t-1.5\t[1, 2, 1]\nvery nice\t1.5\t[1, 2, 1]\n"),
        ("a.json", json.dumps({"good": 3, "bad": -3, "very nice": 3})),
    ],
)  # fmt: skip
def test_a_list_reads_the_same_in_any_layout(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    (tmp_path / "in.csv").write_text("text\nGood. Bad. Very nice. Nice.\n")
    options = ["--lexicon", tmp_path / name, "-o", tmp_path / "out.csv"]
    assert cli("sentences", tmp_path / "in.csv", *options).code == 0
    polarity = pl.read_csv(tmp_path / "out.csv")["polarity"].round(2)
    assert polarity.to_list() == [0.70, -0.70, 0.70, 0]


def test_a_list_labels_only_its_own_language():
    scored = yeoron.score(["good", "좋다"], lexicon={"good": 1, "bad": -1})
    assert scored["label"].to_list() == ["positive", None]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("good\nbad\n", [], "polarity"),
        ("word,score\ngood,5\nbad,1\n", [], "no word is negative"),
        ("word,score\ngood,1\nbad,-1\n", ["--target", "a bill"], "tone alone"),
        ("word,score\ngood,1\nbad,-1\n", ["--model", "folder"], "place of a model"),
    ],
)
def test_a_list_that_cannot_serve_is_refused(cli, tmp_path, content, options, cause):
    (tmp_path / "words.csv").write_text(content)
    (tmp_path / "in.csv").write_text("text\ngood\n")
    files = [tmp_path / "in.csv", "--lexicon", tmp_path / "words.csv", "-o", tmp_path / "out.csv"]
    result = cli("score", *files, *options)
    assert (result.code, cause in result.err) == (2, True)


def test_knus_list_is_right_on_most_reviews_where_it_takes_a_side(shared):
    test = pl.read_parquet(shared / "data/labelled/nsmc_test.parquet").head(500)
    labels = yeoron.score(test["text"], lexicon=shared / "data/lexicons/knu.parquet")["label"]
    assert (labels == test["label"]).filter(labels != "neutral").mean() > 0.68
