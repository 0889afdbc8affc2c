"""The stance model's figures on targets that it never saw, for reports to quote."""

from typing import Any

import polars as pl

from yeoron.model_folder import ModelFolder
from yeoron.sentiment.scoring import score_columns
from yeoron.series.scale import STANCE
from yeoron.stance.model import StanceModel
from yeoron.training.stance.errors import macro_f1
from yeoron.training.stance.sources import Sources, as_read
from yeoron.training.stance.trained import with_tones


def measure_on_test_splits(sources: Sources, folder: ModelFolder) -> list[dict[str, Any]]:
    """English has no test target that it never saw, so its figure is from leaving each out."""
    model = StanceModel(folder)
    test = with_tones(as_read(sources.labelled("ko_politics_stance").filter(split="test")))
    korean = pl.concat(
        score_columns(
            model.reader(str(target))(rows).probabilities(), "told", STANCE.labels
        ).hstack(rows.select("target", "stance"))
        for (target,), rows in test.group_by("target", maintain_order=True)
    )
    english = pl.read_parquet(folder.path / "english.unseen.parquet")
    return [
        {
            "set": f"{rows['target'].n_unique():,} held-out targets",
            "kind": "comments",
            "language": language,
            "metric": "macro-F1",
            "value": macro_f1(rows),
            "model_labelled": language == "korean",
        }
        for language, rows in {"korean": korean, "english": english}.items()
    ]
