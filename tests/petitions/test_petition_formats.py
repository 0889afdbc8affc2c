"""Saved models and indexes hold these hashes and names, so no release may change them."""

from dataclasses import replace

import polars as pl
import pytest
from petition_makers import made_up
from safetensors.numpy import load_file

from yeoron import petitions
from yeoron.petitions.grams import count_grams
from yeoron.petitions.model import TitleEncoder
from yeoron.petitions.rater import shipped_rater
from yeoron.sentiment.model import open_tone_model


def test_the_hashes_of_grams_and_words():
    counts = count_grams(pl.Series(["청원 Petitions"]))
    assert (counts.nnz, int(counts.indices.sum()), counts.sum()) == (38, 19082605, 43)


def test_the_arrays_and_measures_of_a_model(model_folder):
    saved = load_file(model_folder / "model.safetensors")
    parts = {name.split(".", 1)[1] for name in saved if name.startswith("text.")}
    assert len(parts) == 36 and not list(model_folder.glob("*.onnx"))
    assert {"design.words.buckets", "weights.grams", "ranges.levels", "background.keys"} < parts
    assert saved["text.design.centre"].shape == (50,)


@pytest.mark.parametrize(
    ("rater", "arrays"),
    [(None, 2 * 29), (replace(shipped_rater(), opening=None), 2 * 34)],
    ids=["no rater", "no opening rater"],
)
def test_a_korean_model_with_an_encoder_and_fewer_parts_opens_and_answers_alike(
    later, tmp_path, monkeypatch, rater, arrays
):
    encoder = TitleEncoder(open_tone_model(), "korean")
    monkeypatch.setattr("yeoron.petitions.fitting._readers", lambda _: (encoder, rater))
    monkeypatch.setattr("yeoron.petitions.design._MEANING", 0.3)
    monkeypatch.setattr("yeoron.petitions.design.Freshness.of", lambda *_: None)
    before = petitions.predict(later, petitions.fit(made_up(90), tmp_path, page=False))
    monkeypatch.undo()
    saved = load_file(tmp_path / "model.safetensors")
    assert sum(name.startswith(("text.", "title.")) for name in saved) == arrays
    numbered = later.with_columns(id=pl.int_range(pl.len()))
    assert petitions.predict(numbered, tmp_path).drop("id").equals(before)


ROWS = made_up(30, a_day=1)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS.with_columns(title=pl.lit("가"), text=None),
        ROWS.with_columns(date=pl.date(2021, 1, 1)).drop("title"),
        ROWS.with_columns(title=pl.Series([chr(0xAC00 + 99 * n) for n in range(30)])).drop("text"),
        ROWS.with_columns(
            date=pl.when(pl.int_range(30) > 25).then("date"), signatures=pl.int_range(30) // 29
        ),
    ],
    ids=["one title", "one day and no titles", "nothing shared", "few days and nearly all zero"],
)
def test_the_least_that_can_be_fitted_is_saved_and_gives_ordered_estimates(rows, tmp_path):
    petitions.fit(rows, tmp_path / "model")
    found = petitions.predict(rows, tmp_path / "model", threshold=9, page=tmp_path / "page.html")
    assert found["p_threshold"].is_between(0, 1).all(ignore_nulls=False)
    assert found["q50"].is_between(found["q10"], found["q90"]).all(ignore_nulls=False)
    assert ">nan" not in (tmp_path / "model" / "report.html").read_text(encoding="utf-8")
