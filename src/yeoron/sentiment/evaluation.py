"""Measures a model on a labelled file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.classes import fold, fold_label
from yeoron.sentiment.labelled import Labelled, read_labelled
from yeoron.sentiment.lexicon import Lexicon, load_scorer
from yeoron.sentiment.metrics import confusion, measure
from yeoron.sentiment.model import ToneModel

_BAR = 10


@dataclass(frozen=True)
class Evaluation:
    classes: list[str]
    metrics: pl.DataFrame
    """`metric`, `value`, and the 95% interval from `low` to `high`, all between 0 and 1."""
    confusion: np.ndarray
    """Texts by true class (rows) and chosen class (columns)."""

    @classmethod
    def of(cls, labels: pl.Series, probabilities: np.ndarray, classes: list[str]) -> "Evaluation":
        truth = labels.cast(pl.Enum(classes)).to_physical().to_numpy()
        return cls(classes, measure(truth, probabilities), confusion(truth, probabilities))

    def __getitem__(self, metric: str) -> float:
        return dict(self.metrics.select("metric", "value").rows())[metric]

    def __str__(self) -> str:
        lines = [f"{f'{self.confusion.sum():,} texts':<19}value   95% interval"]
        for metric, value, low, high in self.metrics.rows():
            lines.append(f"{metric:<19}{value:.3f}   {low:.3f} to {high:.3f}")
        lines += ["", f"{'true ↓  chosen →':<19}" + "".join(f"{c:<19}" for c in self.classes)]
        for name, counts in zip(self.classes, self.confusion, strict=True):
            bars = ("█" * round(_BAR * count / max(1, counts.sum())) for count in counts)
            cells = (f"{bar:·<{_BAR}} {count:<8,}" for bar, count in zip(bars, counts, strict=True))
            lines.append(f"{name:<19}" + "".join(cells))
        return "\n".join(line.rstrip() for line in lines)


def evaluate(
    labelled: Any,
    *,
    model: str | Path | None = None,
    lexicon: Any = None,
    text_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
) -> Evaluation:
    """Measure `model`, or a `lexicon`, on a file or frame; on its test rows, if it marks any.

    The file and the model are compared in the classes of whichever has fewer.
    """
    tone_model = load_scorer(model, lexicon)
    source = read_labelled(
        labelled, text_column=text_column, label_column=label_column, label_map=label_map
    )
    return evaluate_model(tone_model, source)


def evaluate_model(tone_model: ToneModel | Lexicon, source: Labelled) -> Evaluation:
    rows = source.rows
    if (rows["split"] == "test").any():
        rows = rows.filter(split="test")
        log.info(f"Measuring on the {rows.height:,} rows whose split is test.")
    classes = min(source.classes, tone_model.labels, key=len)
    if "neutral" not in rows["label"] and len(classes) == 3:
        classes = [name for name in classes if name != "neutral"]
        log.info("No text is labelled neutral, so the likelier of negative and positive is taken.")
    folded = {label: fold_label(label, classes) for label in rows["label"].unique()}
    rows = rows.with_columns(pl.col("label").replace_strict(folded, return_dtype=pl.String))
    if neutral := rows["label"].null_count():
        log.info(f"{neutral:,} neutral texts are left out: the model has two classes.")
    readable = tone_model.can_read(rows["text"])
    if foreign := (~readable).sum():
        log.info(f"{foreign:,} texts are left out: the model was not trained on their language.")
    rows = rows.filter(readable).drop_nulls()
    if rows.is_empty():
        raise YeoronError(f"{source.name} has no text that this model can be measured on.")
    answers = fold(tone_model.probabilities(rows["text"]), tone_model.labels, classes)
    return Evaluation.of(rows["label"], answers, classes)
