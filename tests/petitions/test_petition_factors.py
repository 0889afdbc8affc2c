import numpy as np
import polars as pl
import pytest
from petition_makers import URGENCY

from yeoron import petitions
from yeoron.petitions.regression import centred, errors_of, weights_of

CUES = ["extremity", "urgency", "requests", "links", "people", "places", "organisations"]
EXAMPLES = [
    ("extremity", "최악의 결정입니다"),
    ("extremity", "This is utterly wrong"),
    ("urgency", "하루빨리 고쳐야 합니다"),
    ("urgency", "Fix it Immediately"),
    ("requests", "많은 동의 부탁드립니다"),
    ("requests", "Please sign and tell a friend"),
    ("links", "기사: https://news.example.com/1"),
    ("links", "See example.org for more"),
    ("people", "한명숙 전 총리의 재판"),
    ("people", "Write to Senator Smith"),
    ("places", "부산에 도서관을"),
    ("places", "More trains in Yorkshire"),
    ("organisations", "교육부는 답해야 합니다"),
    ("organisations", "Fund the Environment Agency"),
    (None, "국회의원 수를 줄이고 최저 시급을 올리며 부동산 시장을 살펴 주세요"),
    (None, "The signature design of nevertheless useful signs"),
]


def test_each_factor_is_found_in_both_languages_and_no_other_with_it():
    found = petitions.factors(pl.DataFrame({"text": [text for _, text in EXAMPLES], "title": "x"}))
    for (factor, text), row in zip(EXAMPLES, found.to_dicts(), strict=True):
        assert [cue for cue in CUES if row[cue]] == [factor] * bool(factor), text


def test_informativeness_repetition_and_sentiment():
    titles = [
        "stop stop stop it",
        "Thank you, this is wonderful",
        "A disgusting, awful failure",
        None,
    ]
    found = petitions.factors(pl.DataFrame({"title": titles}))
    assert found["informativeness"].to_list() == [2, 5, 4, None]
    assert found["repetition"].to_list() == [2, 1, 1, None]
    assert found["sentiment"][1] > 0.5 > -0.5 > found["sentiment"][2]


def test_a_planted_effect_is_recovered_and_its_block_is_credited(model):
    urgency = model.effects.row(by_predicate=pl.col("factor") == "urgency", named=True)
    assert 1 < urgency["low"] < URGENCY < urgency["high"]
    explained = dict(model.blocks.select("block", "explained").rows())
    assert explained["timing"] < 0.02 < explained["language"]
    assert "links" in model.study["too_rare"]


def test_intervals_hold_when_a_days_petitions_move_together():
    random, days, hits = np.random.default_rng(0), np.arange(600) // 10, []
    for _ in range(300):
        columns = random.normal(size=(60, 2))[days] + random.normal(size=(600, 2))
        target = columns[:, 0] + random.normal(size=60)[days] + random.normal(size=600)
        values = centred(np.column_stack([target, columns]), days // 30)
        error = errors_of(values[:, 1:], values[:, 0], days)[0]
        hits.append(abs(weights_of(values[:, 1:], values[:, 0])[0] - 1) < 2 * error)
    assert np.mean(hits) == pytest.approx(0.95, abs=0.04)


def test_the_page_says_what_it_was_fitted_on_and_that_effects_are_not_causes(model, model_folder):
    page = (model_folder / "report.html").read_text(encoding="utf-8")
    assert "이 모형은 시험 게시판에만 맞는다" in page
    assert "인과가 아니다" in page
    assert "associations, not causes" in model.page("en")
    assert "What each block of factors adds" in model.page("en")


@pytest.mark.parametrize("lang", ["ko", "en"])
def test_the_ranking_keeps_text_as_text_and_hides_contacts(model, later, tmp_path, lang):
    title = "<script>alert(1)</script> 동물학대 처벌 010-1234-5678"
    rows = later.head(30).with_columns(
        title=pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(title)).otherwise("title"),
        text=pl.col("text") + " me@example.com",
    )
    found = petitions.predict(rows, model, threshold=2_000, page=tmp_path / "page.html", lang=lang)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not any(secret in page for secret in ("<script", "5678", "example.com"))
    assert page.count('<details class="petition"') == 30
    assert page.index(f"<b>{found['q50'].max():,}</b>") < page.index(
        f"<b>{found['q50'].min():,}</b>"
    )
