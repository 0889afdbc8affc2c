"""Reading labels, and the figures made from them."""

import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import accuracy_score, f1_score, recall_score

import yeoron
from yeoron.sentiment import Evaluation
from yeoron.sentiment.classes import LEVELS, TONES
from yeoron.sentiment.labelled import read_labelled

WORST, BAD, MIDDLE, GOOD, BEST = LEVELS


@pytest.mark.parametrize(
    ("column", "labels", "expected"),
    [
        ("label", [0, 1], [BAD, GOOD]),
        ("label", [False, True], [BAD, GOOD]),
        ("label", [0.0, 1.0, 2.0], TONES),
        ("Sentiment", ["−1", "0", "+1"], TONES),
        ("감성", [" 부정", "중립", "긍정적"], TONES),
        ("label", ["NEG", "Neutral.", "Very-Positive"], [BAD, MIDDLE, BEST]),
        ("label", [-2, -1, 0, 1, 2], LEVELS),
        ("label", [0, 1, 2, 3, 4], LEVELS),
        ("label", [1, 2, 3, 4, 5], LEVELS),
        ("label", [1, 2, 4], [WORST, BAD, GOOD]),
        ("stars", [1, 2, 3], [WORST, BAD, MIDDLE]),
        ("rating", [0, 1], [BAD, GOOD]),
        ("rating", ["0,5", "2", "3", "4", "4,5"], LEVELS),
        ("label", ["1 star", "3 stars", "★★★★☆", "5점"], [WORST, MIDDLE, GOOD, BEST]),
        ("평점", list(range(1, 11)), [level for level in LEVELS for _ in range(2)]),
    ],
)
def test_labels_as_people_write_them(column, labels, expected):
    table = pl.DataFrame({"text": [f"post number {i}" for i in range(len(labels))], column: labels})
    assert read_labelled(table).rows["label"].to_list() == expected


def test_figures_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    probabilities = random.dirichlet([1, 0.5, 0.3], 500)
    truth = (random.random((500, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
    chosen = probabilities.argmax(axis=1)
    result = Evaluation.of(pl.Series(TONES).gather(truth), probabilities, TONES)
    assert result["accuracy"] == pytest.approx(accuracy_score(truth, chosen))
    assert result["macro-F1"] == pytest.approx(f1_score(truth, chosen, average="macro"))
    assert result["macro-recall"] == pytest.approx(recall_score(truth, chosen, average="macro"))


def test_calibration_error_and_interval_of_a_known_case():
    labels = pl.Series(["negative"] * 700 + ["positive"] * 300)
    result = Evaluation.of(labels, np.tile([0.95, 0.05], (1000, 1)), ["negative", "positive"])
    assert result["calibration error"] == pytest.approx(0.25)
    half_width = 1.96 * (0.7 * 0.3 / 1000) ** 0.5
    assert result.metrics.row(0)[2:] == pytest.approx(
        (0.7 - half_width, 0.7 + half_width), abs=3e-3
    )


def test_the_command_measures_test_rows_and_draws_the_confusion(cli, tmp_path):
    (tmp_path / "labelled.csv").write_text(
        "text;class;split\n정말 최고예요 감사합니다;B;test\n한심하고 역겹다;A;test\n"
        "너무 좋아요 응원합니다;A;test\n쓰레기 같은 법;B;train\n",
        encoding="utf-8",
    )
    mapping = ["--map", "A=negative", "--map", "b=긍정"]
    result = cli("evaluate", tmp_path / "labelled.csv", *mapping, "-o", tmp_path / "figures.csv")
    assert pl.read_csv(tmp_path / "figures.csv")["value"][0] == pytest.approx(2 / 3)
    assert result.out.splitlines()[-2].split() == ["negative", "█████·····", "1", "█████·····", "1"]


def test_a_table_without_labelled_text_is_refused():
    with pytest.raises(yeoron.YeoronError, match="no row with both"):
        yeoron.evaluate(pl.DataFrame({"text": ["a post", None], "label": [None, 1]}))


def test_a_terminal_without_the_charts_characters_still_gets_the_figures(tmp_path):
    (tmp_path / "labelled.csv").write_text("text,label\nI love it,1\nI hate it,0\n")
    command = [sys.executable, "-m", "yeoron", "evaluate", tmp_path / "labelled.csv"]
    run = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert b"accuracy           1.000" in run.stdout, run.stderr
