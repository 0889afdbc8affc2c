import random

import polars as pl
import pytest

from yeoron.discourse.masking import masked
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import distinctive_terms, terms_of
from yeoron.discourse.themes import find_themes


def mask(text):
    return pl.select(masked(pl.lit(text))).item()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("연락은 010-1234-5678로 주세요", "연락은 •••로 주세요"),
        ("전화01012345678번", "전화•••번"),
        ("010 1234 5678, 010.9876.5432", "•••, •••"),
        ("02)123-4567 또는 (031) 123-4567", "••• 또는 •••"),
        ("+82 10-1234-5678 or +44 7700 900123", "••• or •••"),
        ("call (555) 010-4477 or 07700 900123", "call ••• or •••"),
        ("０１０-１２３４-５６７８", "•••"),
        ("주민번호 900101-1234567", "주민번호 •••"),
        ("메일 kim.a+b@example.co.kr로", "메일 •••@•••로"),
        ("@some_one님, .@Other and @a@example.social", "@•••, .@••• and @•••@•••"),
        ("abcd****님 말씀", "•••님 말씀"),
        ("ask u/someone", "ask u/•••"),
        ("see https://example.org/someone/status/1 and example.org/someone", "see [•••] and [•••]"),
    ],
)
def test_what_could_identify_a_writer_is_masked(text, expected):
    assert mask(text) == expected


@pytest.mark.parametrize(
    "text",
    ["2025-03-12에 1,000,000,000원", "2016-2019, 0.12345678%", "100000000000원", "3법 and/or 5%"],
)
def test_ordinary_numbers_are_kept(text):
    assert mask(text) == text


def test_terms_are_nouns_and_phrases_without_particles():
    texts = ["새벽배송을 금지하면 소비자가 불편하다", "소비자는 새벽배송이 필요하다"] * 3
    texts += ["The trade deal helps @someone", "No Trade Deal for @someone! #NHS"] * 3 + ["ㅋㅋ"]
    terms = terms_of(pl.Series(texts)).to_list()
    assert set(terms[1]) == {"소비자", "새벽배송"}
    assert terms[7] == ["trade deal", "#NHS"]
    assert terms[-1] == []


def test_distinctive_terms_need_evidence():
    terms = terms_of(pl.Series(["rent, council"] * 40 + ["tax, council"] * 40))
    assert distinctive_terms(terms[:40], terms[40:]) == ["rent"]
    assert distinctive_terms(terms[38:41], terms[39:43]) == []


def test_planted_themes_are_found_and_named():
    rng = random.Random(0)
    subjects = {
        name: [f"{name}{letter}" for letter in "abcdefghi"] for name in ("farm", "rail", "ward")
    }
    filler = [f"filler{letter}" for letter in "abcdefghijklmnopqrstuv"]
    truth = rng.choices(list(subjects), k=900)
    texts = [", ".join(rng.sample(subjects[name], 3) + rng.sample(filler, 2)) for name in truth]
    themes, words = find_themes(terms_of(pl.Series(texts)), pl.Series(truth))
    named = [words[theme][0][:4] if theme is not None else None for theme in themes]
    assert sum(name == true for name, true in zip(named, truth, strict=True)) > 0.95 * len(truth)


def test_quotes_are_typical_polite_and_never_repeat_each_other():
    texts = [
        "The rent rise is unfair to every tenant in this town and the council knows it well",
        "The rent rise is unfair to every tenant in this town and the mayor knows it well",
        "As a tenant I cannot afford the rent any longer, and nobody at the council will listen",
        "The fucking rent rise is a joke for any tenant, and so is the whole council, honestly",
        "My bicycle was stolen outside the station yesterday and nobody saw a thing at all",
    ]
    posts = pl.DataFrame({"text": texts, "label": "negative", "p_negative": 0.9, "campaign": None})
    posts = posts.with_columns(terms_of(posts["text"]))
    quoter = Quoter("label")
    first = quoter.quote(posts, "negative", 2, ["rent"])["text"].to_list()
    assert texts[2] in first and len(set(first) & set(texts[:2])) == 1
    assert quoter.quote(posts, "negative", 2, ["rent"])["text"].to_list() == [texts[4]]
