"""MILNET and HierNet learn from labels of whole texts, and MILNET tells their sentences apart."""

import random

import numpy as np
import polars as pl
import pytest

import yeoron

FACTS = ["We came on Tuesday.", "The bill has six parts.", "A vote is due.", "It is on Main Road."]
OPINIONS = {
    "negative": ["The soup was awful.", "Service was terrible.", "The room was filthy."],
    "positive": ["The soup was wonderful.", "Service was excellent.", "The room was lovely."],
}


def reviews(count, seed=0):
    """Facts, with one opinion somewhere among them that decides the label."""
    draw, rows = random.Random(seed), []
    for index in range(count):
        label = list(OPINIONS)[index % 2]
        parts = draw.choices(FACTS, k=draw.randint(0, 5))
        parts.insert(draw.randint(0, len(parts)), draw.choice(OPINIONS[label]))
        rows.append((" ".join(parts), label))
    return pl.DataFrame(rows, ["text", "label"], orient="row")


def test_milnet_finds_the_sentences_that_no_label_named(cli, tmp_path):
    reviews(300).write_csv(tmp_path / "reviews.csv")
    model = tmp_path / "model"
    design = ["--architecture", "milnet", "--epochs", 4, "--encoder", "cnn", "--base", "scratch"]
    result = cli("train", tmp_path / "reviews.csv", "-o", model, *design)
    assert result.code == 0, result.err
    unseen = reviews(60, seed=1)
    assert yeoron.evaluate(unseen, model=model)["accuracy"] > 0.95

    found = yeoron.sentences(unseen["text"], model=model)
    assert np.allclose(found.group_by("row").agg(pl.sum("attention"))["attention"], 1, atol=1e-5)
    gate = (pl.col("polarity") / pl.col("ungated")) ** 2
    assert np.allclose(found["attention"], found.select(gate / gate.sum().over("row")).to_series())
    for label, opinions in OPINIONS.items():
        assert (found.filter(pl.col("text").is_in(opinions))["label"] == label).mean() > 0.9
    assert (found.filter(pl.col("text").is_in(FACTS))["label"] == "neutral").mean() > 0.8
    # A text's answer depends on no other text, and its last sentence is read however late it comes.
    alone = yeoron.sentences(unseen["text"][7:8], model=model)["polarity"]
    assert np.allclose(alone, found.filter(row=8)["polarity"], atol=0.01)
    endings = [" ".join([*FACTS * 40, opinions[0]]) for opinions in OPINIONS.values()]
    low, high = yeoron.score(endings, model=model)["p_positive"]
    assert high > low + 0.05


def test_hiernet_classifies_once_so_its_sentences_share_one_polarity(tmp_path):
    design = {"architecture": "hiernet", "base": "scratch", "unit": "clause", "epochs": 3}
    assert yeoron.train(reviews(300), tmp_path / "model", **design)["accuracy"] > 0.95
    text = "We came on Tuesday. The soup was awful. A vote is due."
    found = yeoron.sentences([text], model=tmp_path / "model")
    assert found["ungated"].n_unique() == 1
    assert found["polarity"].arg_min() == 1


def test_milnet_starts_from_the_frozen_shipped_encoder_and_learns_from_stars(tmp_path):
    draw = random.Random(0)
    praise = ["음식이 정말 맛있어요.", "직원이 친절합니다.", "분위기가 최고예요."]
    blame = ["주차가 최악입니다.", "너무 더럽고 불쾌해요.", "돈이 아깝습니다."]
    stars = [draw.randint(1, 5) for _ in range(250)]
    texts = [
        " ".join(draw.sample(draw.choices(praise, k=n - 1) + draw.choices(blame, k=5 - n), 4))
        for n in stars
    ]
    rated = pl.DataFrame({"리뷰": texts, "별점": stars})
    yeoron.train(rated, tmp_path / "model", architecture="milnet", classes=5, epochs=4)
    found = yeoron.sentences([f"{praise[0]} {blame[0]}", "Fine"], model=tmp_path / "model")
    assert found["ungated"].sign().to_list() == [1, -1, None]
    assert yeoron.score([" ".join(blame)], model=tmp_path / "model")["stars"][0] <= 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--encoder", "cnn"], "milnet or hiernet"),
        (["--architecture", "milnet", "--attention", "sliding"], "--architecture transformer"),
        (["--architecture", "milnet", "--base", "scratch", "--encoder", "frozen"], "freeze"),
        (["--window", 8], "--attention sliding"),
        (["--attention", "sliding", "--max-tokens", 5000], "4,096"),
        (["--attention", "sliding", "--base", "scratch", "--pooling", "last"], "gpt2"),
    ],
)
def test_options_that_do_not_go_together_are_refused(cli, labelled_file, tmp_path, options, cause):
    result = cli("train", labelled_file, "-o", tmp_path / "model", *options)
    assert (result.code, cause in result.err) == (2, True)
