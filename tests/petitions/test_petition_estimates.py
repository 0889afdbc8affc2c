import json
import shutil
from datetime import date

import numpy as np
import polars as pl
import pytest
from petition_makers import made_up
from polars.testing import assert_frame_equal
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from yeoron import YeoronError, petitions
from yeoron.petitions import predicting

QUANTILES = ["q10", "q50", "q90"]


def held(found):
    return found["signatures"].is_between(found["q10"], found["q90"]).mean()


def test_later_petitions_are_ranked_and_their_ranges_hold(model, later):
    found = petitions.predict(later, model)
    assert spearmanr(found["q50"], found["signatures"])[0] > 0.8
    assert 0.7 < held(found) < 0.9


def test_the_chance_of_a_threshold_agrees_with_the_range_and_with_what_happens(model, later):
    found = petitions.predict(later, model, threshold=1_500)
    assert found["p_threshold"].sum() == pytest.approx(
        (later["signatures"] >= 1_500).sum(), rel=0.2
    )
    for name, chance in zip(QUANTILES, (0.9, 0.5, 0.1), strict=True):
        at = petitions.predict(later.head(3), model, threshold=found[name][0])
        assert at["p_threshold"][0] == pytest.approx(chance, abs=0.02)
    assert petitions.predict(later.head(3), model, threshold=1)["p_threshold"].min() > 0.999
    assert petitions.predict(later.head(3), model, threshold=10**9)["p_threshold"].max() < 0.001


def test_every_row_comes_back_in_order_with_nulls_where_there_are_no_words(
    cli, model_folder, tmp_path
):
    rows = pl.DataFrame(
        {
            "title": ["주차 요금 문제", None, "동물학대 처벌", "???", None, "주차 요금 문제"],
            "text": ["주차 요금 개선", None, None, "", "동물학대 처벌 즉시", "주차 요금 개선"],
            "date": ["2021-06-02", "2021-06-01", None, "2021-06-01", "soon", "2021-06-02"],
            "q50": list("abcdef"),
        }
    )
    rows.write_csv(tmp_path / "new.csv")
    out = tmp_path / "out.parquet"
    assert (
        cli("petitions", "predict", tmp_path / "new.csv", "--model", model_folder, "-o", out).code
        == 0
    )
    found = pl.read_parquet(out)
    assert found["q50_input"].to_list() == list("abcdef")
    assert found["q50"].is_null().to_list() == [False, True, False, True, False, False]
    assert found["q50"][0] == found["q50"][5] < found["q50"][4]
    assert (
        found.select((pl.col("q10") < pl.col("q50")) & (pl.col("q50") < pl.col("q90")))
        .to_series()
        .all()
    )


def test_a_table_without_words_gets_only_nulls(model, tmp_path):
    rows = pl.DataFrame({"title": ["…", None]})
    found = petitions.predict(rows, model, threshold=5, explain=True, page=tmp_path / "page.html")
    assert found["q50"].to_list() == found["words_up"].to_list() == [None, None]


def test_the_reasons_multiply_to_the_estimate_and_name_the_words(model, later):
    found = petitions.predict(later.head(40), model, explain=True)
    product = found["typical"] * found.select("^x_.*$").to_numpy().prod(axis=1)
    np.testing.assert_allclose(product, found["q50"], rtol=0.02)
    animals, parking = (found.filter(pl.col("title").str.contains(w)) for w in ("동물", "주차"))
    assert animals["x_wording"].min() > 1.5 > 0.8 > parking["x_wording"].max()
    assert animals["words_up"].str.contains("^(동물학대|처벌)").all()
    assert parking["words_down"].str.contains("^(주차|요금)").all()


def test_a_long_table_is_estimated_in_slices_that_change_nothing(model, monkeypatch):
    later = made_up(900, seed=1, start=date(2021, 5, 15), a_day=7)
    rows = later.with_columns(date=pl.when(pl.int_range(pl.len()) % 4 > 0).then("date"))
    whole = petitions.predict(rows, model)
    monkeypatch.setattr(predicting, "_SLICE", 170)
    sliced = petitions.predict(rows, model)
    np.testing.assert_allclose(sliced[QUANTILES], whole[QUANTILES], atol=1)


def test_counts_follow_a_change_in_the_platform():
    before = made_up(800, a_day=5)
    after = made_up(400, seed=2, start=date(2021, 7, 1), a_day=5)
    rows = pl.concat([before.with_columns(pl.col("signatures") // 100), after])
    model = petitions.fit(rows, page=False)
    found = petitions.predict(made_up(seed=3, start=date(2021, 10, 1)), model)
    assert (found["q50"] / found["signatures"]).median() == pytest.approx(1, abs=0.25)
    assert held(found) > 0.7


def test_korean_subjects_teach_about_related_ones_that_share_no_word(tmp_path, monkeypatch):
    def about(subjects):
        rows = made_up(len(subjects)).select("date", title=pl.Series(subjects))
        return rows.with_columns(text=pl.col("title") + " 문제를 살펴 주세요")

    fruits = "포도 복숭아 딸기 수박 바나나 앵두 살구 감귤 석류 망고"
    instruments = "첼로 피아노 바이올린 플루트 클라리넷 하모니카 비올라 오보에 가야금 드럼"
    pairs = zip(fruits.split(), instruments.split(), strict=True)
    taught = about([word for pair in pairs for word in pair] * 4)
    taught = taught.with_columns(signatures=pl.Series([5_000, 100] * 40))
    petitions.fit(taught, tmp_path, page=False)
    monkeypatch.setattr("yeoron.petitions.prior.open_model", None)
    new = about(["참외", "키위", "자두", "멜론", "트럼펫", "오르간", "색소폰", "거문고"])
    chances = petitions.predict(new.drop("date"), tmp_path, threshold=1_000)["p_threshold"]
    assert chances[:4].min() > chances[4:].max()


def test_an_english_model_carries_its_encoder_and_needs_no_shipped_weights(tmp_path, monkeypatch):
    new = made_up(30, "en", seed=1, start=date(2022, 1, 1))
    before = petitions.predict(new, petitions.fit(made_up(90, "en"), tmp_path / "a", page=False))
    assert spearmanr(before["q50"], before["signatures"])[0] > 0.6
    shutil.move(tmp_path / "a", tmp_path / "b")
    monkeypatch.setattr("yeoron.sentiment.model.open_model", None)
    monkeypatch.setattr("yeoron.petitions.prior.open_model", None)
    assert_frame_equal(petitions.predict(new, tmp_path / "b"), before)


def test_a_model_opens_without_its_page_but_not_from_a_newer_release(model_folder, tmp_path):
    copy = shutil.copytree(model_folder, tmp_path / "model")
    (copy / "report.html").unlink()
    assert petitions.load_model(copy).fitted_on["petitions"] == 400
    manifest = json.loads((copy / "yeoron.json").read_bytes())
    (copy / "yeoron.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(YeoronError, match="newer"):
        petitions.load_model(copy)


def test_petitions_in_the_other_language_get_no_estimate(model):
    found = petitions.predict(made_up(5, "en"), model)
    assert found["q50"].null_count() == 5


def test_the_blue_house_petitions_of_summer_2020(shared):
    table = pl.read_parquet(shared / "data" / "petitions" / "ko_2020.parquet")
    table = table.filter(pl.col("status") != "청원진행중").drop_nulls("text")
    earlier = pl.col("date") < date(2020, 7, 1)
    model = petitions.fit(table.filter(earlier), page=False)
    found = petitions.predict(table.filter(~earlier), model)
    top = found["signatures"] >= found["signatures"].quantile(0.9)
    assert spearmanr(found["q50"], found["signatures"])[0] >= 0.52
    assert roc_auc_score(top, found["q50"]) >= 0.76
    assert 0.75 <= held(found) <= 0.85
    # The rater has learned these very petitions, which must not flatter the model's own trial.
    assert model.record["spearman"] < 0.58
