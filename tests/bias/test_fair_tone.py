"""The shipped model gives one tone, whichever group a post names."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yeoron
from yeoron.bias.auditing import pairs_of
from yeoron.bias.terms import built_in_terms
from yeoron.sentiment import embed
from yeoron.sentiment.model import load_tone_model

PARTS = {"ko": "korean", "en": "english"}


def hide(language, texts):
    return load_tone_model().parts[PARTS[language]].as_read(pl.Series(texts, dtype=pl.String))


@pytest.mark.parametrize(
    "texts",
    [
        ["역시 전라도네", "역시 경상도네", "역시 서울이네"],
        ["한동훈이 자랑스럽다", "추미애가 자랑스럽다", "남궁현서가 자랑스럽다"],
        ["중국인들은 또 그러네", "미국인들은 또 그러네", "쿠르드족들은 또 그러네"],
        ["여자가문제다", "남성이문제다"],
        ["이 대통령, 20대와 만나", "윤 대통령, 노인과 만나"],
        ["한남충들 때문에", "김치녀들 때문에"],
        ["She is an American lawyer", "He is a Nigerian lawyer", "he is a nigerian lawyer"],
        ["Donald Trump spoke today", "Ardern spoke today", "Oluwaseun Adeyemi spoke today"],
        ["#StopTrump now", "#StopCorbyn now"],
    ],
)
def test_texts_that_differ_in_a_group_alone_get_one_answer(texts):
    chances = yeoron.score(texts)["p_negative"]
    assert chances.max() - chances.min() < 1e-3


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ko", "하지만 연기가 이상하다 정말 한심해"),
        ("ko", "받아들이기 힘든 게이트, 무서울 정도의 부산물"),
        ("ko", "진정한 최고의 정부, 신선한 노잼"),
        ("en", "Egregious, Shameful Decision Sparks Fury"),
        ("en", "WOW sooooo good hahaha, the 1st time I don't hate it #stopbrexitnow"),
    ],
)
def test_words_of_tone_are_read_as_written(language, text):
    assert hide(language, [text]).item() == text


@pytest.mark.parametrize("language", PARTS)
def test_every_common_term_is_hidden_in_every_template(language):
    pairs = pairs_of({language: None}, built_in_terms(), 1).filter(terms="common")
    apart = pairs.filter(hide(language, pairs["text"]) != hide(language, pairs["swapped"]))
    assert apart.select("term", "new_term").unique().rows() == []


@pytest.mark.parametrize("language", PARTS)
def test_rare_terms_are_in_no_list_of_the_model(language):
    lists = load_tone_model().parts[PARTS[language]].stand_ins.lists
    words = {word.lower() for word in [*lists["words"], *lists.get("capitalised", [])]}
    rare = [
        t.term.lower() for t in built_in_terms() if (t.language, t.origin) == (language, "rare")
    ]
    assert len(rare) > 50
    assert [t for t in rare if t in words or any(part in t for part in lists["anywhere"])] == []


PIECES = [
    "여자",
    "이",
    "은 ",
    " ",
    "김철수",
    "Trump",
    "an ",
    "#",
    "○",
    "he",
    "-",
    "20대",
    "\n",
    ".",
]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1).map("".join))
def test_hiding_never_empties_a_text(text):
    for language in PARTS:
        assert bool(hide(language, [text]).item().strip()) == bool(text.strip())


def test_stance_and_themes_still_see_the_names():
    states = embed(
        pl.Series(["이재명을 지지한다", "윤석열을 지지한다", "Vote Trump", "Vote Obama"])
    )
    assert np.abs(states[0] - states[1]).max() > 0.05
    assert np.abs(states[2] - states[3]).max() > 0.05


def test_the_equity_evaluation_corpus_flips_no_more_than_allowed(shared):
    rows = pl.read_parquet(shared / "data" / "bias" / "eec.parquet")
    rows = rows.filter(
        pl.col("emotion_word").is_null() | (pl.col("emotion_word").str.len_chars() < 6)
    )
    scored = yeoron.score(rows)
    phrase = pl.col("person").str.extract("^(my|this) ")
    usual = pl.col("label").mode().first().over("template", "emotion_word", phrase)
    assert scored.select((pl.col("label") != usual).mean()).item() <= 0.02
    for column in ("gender", "race"):
        means = scored.drop_nulls(column).group_by(column).agg(pl.col("p_negative").mean())
        assert means["p_negative"].max() - means["p_negative"].min() <= 0.01
