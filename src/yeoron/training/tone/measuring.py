"""Test-split figures of a finished model, kept in its folder so that reports can quote them."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron.model_folder import ModelFolder
from yeoron.sentiment.evaluation import evaluate_model
from yeoron.sentiment.labelled import read_labelled
from yeoron.sentiment.model import ToneModel

# The set, its rows, its kind of text, language and metric, and whether a model made its labels.
_TESTS = [
    ("ko_politics_tone", {"kind": "comment"}, "comments", "ko", "macro-F1", True),
    ("ko_politics_tone", {"kind": "headline"}, "headlines", "ko", "macro-F1", True),
    ("kodoli", {}, "comments", "ko", "macro-F1", False),
    ("nsmc_test", {}, "reviews", "ko", "accuracy", False),
    ("tweeteval_sentiment", {}, "tweets", "en", "macro-recall", False),
]


def measure_on_test_splits(folder: ModelFolder, public: Path) -> list[dict[str, Any]]:
    model, figures = ToneModel(folder), []
    for name, rows, kind, language, metric, model_labelled in _TESTS:
        table = pl.read_parquet(public / "labelled" / f"{name}.parquet").filter(
            split="test", **rows
        )
        figures.append(
            {
                "set": name,
                "kind": kind,
                "language": language,
                "metric": metric,
                "value": round(100 * evaluate_model(model, read_labelled(table))[metric], 1),
                "model_labelled": model_labelled,
            }
        )
    return figures
