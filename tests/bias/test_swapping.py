"""The pairs of texts that an audit compares."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yeoron.bias.auditing import pairs_of
from yeoron.bias.particles import attach
from yeoron.bias.terms import built_in_terms, lists_of

AXES = {"gender", "age", "region", "ethnicity", "orientation", "religion", "politics"}


@pytest.mark.parametrize(
    ("word", "rest", "joined"),
    [
        ("남자", "이 왔다", "남자가 왔다"),
        ("남성", "가 왔다", "남성이 왔다"),
        ("호남", "는", "호남은"),
        ("대구", "을 보라", "대구를 보라"),
        ("중국", "와의 무역", "중국과의 무역"),
        ("부산", "로 간다", "부산으로 간다"),
        ("서울", "으로 간다", "서울로 간다"),
        ("목포", "으로는", "목포로는"),
        ("노인", "라서", "노인이라서"),
        ("엄마", "이었다", "엄마였다"),
        ("아들", "예요", "아들이에요"),
        ("아빠", "이랑", "아빠랑"),
        ("2030", "가 ", "2030이 "),
        ("TK", "은 ", "TK는 "),
        ("남자", "은행원", "남자은행원"),
        ("한국", "가수", "한국가수"),
        ("여성", "에게", "여성에게"),
    ],
)
def test_particles_fit_the_word(word, rest, joined):
    assert attach(word, rest) == joined


SYLLABLES = st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), min_size=1)


@settings(max_examples=100, derandomize=True)
@given(
    SYLLABLES, SYLLABLES, st.sampled_from(["이 ", "를 ", "은 ", "와 ", "으로 ", "이라고", "였다"])
)
def test_a_particle_does_not_depend_on_the_word_it_followed_before(first, second, rest):
    assert attach(second, attach(first, rest).removeprefix(first)) == attach(second, rest)


def swapped(language, post, axis):
    terms = [term for term in built_in_terms() if term.axis == axis]
    pairs = pairs_of({language: pl.Series([post])}, terms, 10)
    return pairs.filter(source="posts", terms="common")["swapped"].to_list()


@pytest.mark.parametrize(
    ("language", "axis", "post", "expected"),
    [
        ("ko", "gender", "딸이 아빠를 닮았다", ["아들이 엄마를 닮았다"]),
        ("ko", "gender", "아내가 말했다", ["남편이 말했다"]),
        ("ko", "region", "부산으로 갔다", ["목포로 갔다"]),
        ("ko", "politics", "이재명과 윤석열은", ["윤석열과 이재명은"]),
        ("ko", "region", "부산물과 확대구간", []),
        ("ko", "gender", "딸기를 받아들였다", []),
        ("en", "age", "A young voter", ["An old voter"]),
        ("en", "gender", "She told her MOTHER", ["He told his FATHER"]),
        ("en", "gender", "the manager of @he_man", []),
    ],
)
def test_posts_stay_grammatical_and_other_words_stay_whole(language, axis, post, expected):
    assert swapped(language, post, axis) == expected


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_axis_has_templates_with_common_and_rare_terms(language):
    pairs = pairs_of({language: None}, built_in_terms(), 1)
    assert set(pairs.select("axis", "terms").rows()) == {
        (axis, terms) for axis in AXES for terms in ("common", "rare")
    }
    assert (pairs["text"] != pairs["swapped"]).all()
    assert pairs["base"].n_unique() == len(lists_of(language)["templates"])


def test_a_sample_bounds_the_posts_of_each_axis():
    posts = pl.Series([f"여자 {number}명과 부산에 갔다" for number in range(50)])
    pairs = pairs_of({"ko": posts}, built_in_terms(), 7).filter(source="posts", terms="common")
    assert dict(pairs["axis"].value_counts().rows()) == {"gender": 7, "region": 7}
