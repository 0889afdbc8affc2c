"""`yeoron sentences`, and long texts read whole."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yeoron
from yeoron.sentiment.model import load_tone_model
from yeoron.sentiment.segments import split


def parts(text, unit):
    return split(pl.Series([text]), unit)["text"].to_list()


@pytest.mark.parametrize(
    ("unit", "marked"),
    [
        ("sentence", "Dr. Kim paid $3.50 in the U.S. on Jan. 4. |Was it fair? |No!"),
        ("sentence", "A headline\n|A line that was\nwrapped by a mailer. 😀\n\n|Next."),
        ("sentence", "See https://a.example/x?y=1.Z or ask Jo.Lee@Mail.Example now."),
        ("sentence", "정말 맛있어요 |다신 안 갑니다ㅠㅠ |물가는 3.5% 올랐다.|끝이다"),
        ("sentence", "The food was great but the parking was awful."),
        ("clause", "Great food |but terrible parking."),
        ("clause", "Although the aim is right, |the method is wrong, |and it fails."),
        ("clause", "We left early |because it was cold."),
        ("clause", "In fact, we had fish and chips, and nothing but trouble."),
        ("clause", "음식은 맛있지만 |주차가 너무 불편했어요"),
        ("clause", "취지는 좋은데, |방법이 틀렸고 |국민을 무시하고 있다"),
        ("clause", "먹어 보고 싶어서 갔는데 |나쁘지는 않았으나 |친절하지 못하다"),
        ("clause", "이런 법을 만들면 안 된다"),
        ("line", "One. Two.\n|three"),
    ],
)  # fmt: skip
def test_where_texts_are_split(unit, marked):
    assert parts(marked.replace("|", ""), unit) == [part.strip() for part in marked.split("|")]


PIECES = [
    "좋지만",
    "싫은데",
    "했다.",
    "but",
    "It",
    "is",
    ".",
    "?!",
    "\n",
    " ",
    "😀",
    "1.",
    '"',
    "é",
    ",",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join) | st.text(max_size=40)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(TEXTS, st.sampled_from(["sentence", "clause", "line"]))
def test_splitting_loses_and_repeats_nothing(text, unit):
    found = parts(text, unit)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(found) or not text.strip()


def test_each_clause_gets_its_own_tone_and_its_spreadsheet_row(cli, tmp_path):
    texts = [
        "The food was wonderful but the parking was horrible. We left at six.",
        None,
        "これは本当にひどい法案だ",
        "음식은 정말 맛있고 좋았지만 주차는 진짜 최악이었다",
    ]
    pl.DataFrame({"id": range(4), "리뷰": texts}).write_csv(tmp_path / "in.csv")
    result = cli("sentences", tmp_path / "in.csv", "--unit", "clause", "-o", tmp_path / "out.csv")
    found = pl.read_csv(tmp_path / "out.csv")
    assert found.columns == ["row", "position", "text", "label", "polarity", "attention"]
    assert found.select("row", "position", "label").rows() == [
        (2, 0, "positive"), (2, 1, "negative"), (2, 2, "neutral"),
        (4, 0, None), (5, 0, "positive"), (5, 1, "negative"),
    ]  # fmt: skip
    first = found.filter(row=2)
    assert first["polarity"][0] > 0.5 > abs(first["polarity"][2]) > -0.5 > first["polarity"][1]
    assert (first["attention"].sum(), first["attention"].arg_min()) == (pytest.approx(1), 2)
    assert "No label for 1" in result.err


@pytest.mark.parametrize("texts", [[], [None, " "]])
def test_no_text_gives_no_segment(texts):
    assert yeoron.sentences(texts).shape == (0, 6)


def test_mistakes_are_named_before_any_work(cli, tmp_path):
    file, out = tmp_path / "in.csv", tmp_path / "out.csv"
    file.write_text("text\nFine.\n")
    for options, cause in [
        (["-o", out, "--unit", "word"], "sentence, clause or line"),
        (["-o", file], "also an input"),
        (["-o", out, "--report", tmp_path / "page.pdf"], ".html"),
        (["-o", out, "--lang", "fr"], "--lang ko"),
    ]:
        result = cli("sentences", file, *options)
        assert (result.code, cause in result.err, out.exists()) == (2, True, False)


def test_read_and_sentences_take_the_same_ratings():
    spelled = {"★★★☆☆": 3, "⭐️⭐️": 2, "★★★½": 3.5, "★ 4.5": 4.5, "별 4개": 4, "４": 4, "4,5": 4.5}
    spelled |= {"4.0 out of 5 stars": 4, "8/10": 8, "5점 만점에 2점": 2, "-1": -1, "n/a": None}
    posts = pl.DataFrame({"별점": list(spelled)}).with_columns(
        date=pl.lit("2025-03-03"), text=pl.format("Soup number {}", pl.row_index())
    )
    for table in (yeoron.read(posts), yeoron.sentences(posts)):
        assert table["rating"].to_list() == list(spelled.values())


def test_rated_texts_get_a_chart_and_a_page(cli, tmp_path):
    good, bad = (
        "The soup was really wonderful and fresh.",
        "The <b onclick=x>waiter</b> was rude and awful.",
    )
    rows = [
        (f"{bad} {bad} {bad} {good}", "★"),
        (f"{good} I loved it, write to me@a.example now!", "5 stars"),
    ]
    pl.DataFrame(rows, ["review", "Stars"], orient="row").write_csv(tmp_path / "in.csv")
    outputs = ["-o", tmp_path / "out.parquet", "--report", tmp_path / "page.html"]
    result = cli("sentences", tmp_path / "in.csv", *outputs)
    one, five = (line.split() for line in result.out.splitlines()[1:])
    assert (one[0], *one[2:]) == ("1", "75%", "0%", "25%", "4")
    assert (five[0], *five[2:]) == ("5", "0%", "0%", "100%", "2")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f'<mark class="positive">{good}</mark>' in page
    assert '<span class="negative" style="width:75.0%"' in page
    assert "<b onclick" not in page
    assert "me@a.example" not in page


FACTS = {
    "english": "The committee met on Tuesday and read section {} of the bill. ",
    "korean": "위원회는 화요일 회의에서 법안 제{}조를 심사할 예정이다. ",
}
VERDICTS = {
    "english": (
        "It is a disgrace, the worst I have seen.",
        "It is wonderful, the best I have seen.",
    ),
    "korean": (
        "정말 한심하고 역겨운 최악의 법이다.",
        "정말 훌륭하고 고마운 최고의 법입니다. 응원합니다.",
    ),
}


@pytest.mark.parametrize("language", FACTS)
def test_a_verdict_in_the_last_paragraph_changes_the_score(language):
    article = "".join(FACTS[language].format(number) for number in range(100))
    scored = yeoron.score([f"{article}\n\n{verdict}" for verdict in VERDICTS[language]])
    damned, praised = scored["p_positive"] - scored["p_negative"]
    assert praised - damned > 0.2


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, "word" * 9, "가나다" * 60]), max_size=200).map(" ".join))
def test_windows_hold_every_token_once(text):
    for part in load_tone_model().parts.values():
        windows = part.encoder.windows(pl.Series([text]))
        tokenizer = part.encoder._tokenizer
        marks = set(tokenizer.encode("").ids)
        whole = tokenizer.encode(text.replace("\n", " ")).ids
        expected = [token for token in whole if token not in marks]
        found = [token for row in windows.rows for token in row if token not in marks]
        assert found == (expected or found[:1])
        assert windows.lengths.max() <= 128


def test_an_english_article_may_quote_a_korean_word():
    article = (
        "This wonderful, moving and brilliant account of public opinion is a joy to read. " * 6
    )
    plain, quoting = yeoron.score([article, f"{article} It is called 여론."])["p_positive"]
    assert np.isclose(plain, quoting, atol=0.1)
    assert quoting > 0.8


def test_whole_reviews_are_read_better_than_their_openings(shared):
    test = pl.read_parquet(shared / "data/labelled/imdb.parquet").filter(split="test")
    test = test.filter(pl.col("text").str.len_chars().is_between(900, 1_500)).sample(150, seed=0)
    whole = yeoron.evaluate(test.select("text", "label"))["accuracy"]
    openings = yeoron.evaluate(test.select(pl.col("text").str.head(500), "label"))["accuracy"]
    assert whole > max(0.83, openings)
