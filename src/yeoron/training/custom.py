"""`yeoron train`: from labelled files to a model folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch

from yeoron import __version__
from yeoron.model_folder import CARD, ModelFolder, check_destination, saving_model
from yeoron.sentiment.encoder import tokenize
from yeoron.sentiment.evaluation import Evaluation
from yeoron.sentiment.labelled import read_labelled
from yeoron.sentiment.model import KIND, ToneModel, languages_of
from yeoron.training.classifier import (
    Examples,
    Training,
    calibrating_factor,
    predict,
    train_classifier,
)
from yeoron.training.designs import Design, Start
from yeoron.training.export import export
from yeoron.training.merging import choose_classes, merge
from yeoron.training.resuming import checkpoint_folder, first_tokenizer

MIN_LANGUAGE_SHARE = 0.02
"""A language with less of the training texts than this does not count as learned."""


def train(
    files: Any,
    output: str | Path,
    *,
    classes: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    **design: Any,
) -> Evaluation:
    """Train a tone model on labelled files or frames, and save it in `output`.

    `design` takes the fields of `Design`. Returns the figures of the test rows, or where the files
    mark none, of the dev rows.
    """
    output, chosen = Path(output), Design(**design)
    check_destination(output)
    labelled = [
        read_labelled(file, text_column=text_column, label_column=label_column, label_map=label_map)
        for file in (files if isinstance(files, list | tuple) else [files])
    ]
    labels = choose_classes(labelled, classes)
    rows = merge(labelled, labels, chosen.seed)
    rows = rows.with_columns(language=languages_of(rows["text"]))
    languages = _learned_languages(rows.filter(split="train"))
    rows_by_part = _parts(rows, languages, chosen)

    with checkpoint_folder(output, rows, chosen) as checkpoints:
        parts = {
            name: _train_part(name, part, len(labels), chosen, checkpoints)
            for name, part in rows_by_part.items()
        }
        settings = {
            "labels": labels,
            "languages": languages,
            "parts": [
                {"name": name, "encoder": sharpness, "bias": 0.0}
                for name, (_, sharpness) in parts.items()
            ],
        }
        with saving_model(output, KIND, settings) as staged:
            for name, part in rows_by_part.items():
                start = parts[name][0]
                export(start.classifier, start.tokenizer, part["text"], staged, name)
            split = "test" if "test" in rows["split"] else "dev"
            result = _measure(rows.filter(split=split), ModelFolder(staged, settings, version=""))
            sources = {Path(file.name).name: file.rows.height for file in labelled}
            card = _card(chosen, sources, settings, split, result)
            (staged / CARD).write_text(card, encoding="utf-8")
    return result


def _learned_languages(train: pl.DataFrame) -> list[str]:
    shares = train["language"].drop_nulls().value_counts(sort=True, normalize=True)
    return [language for language, share in shares.rows() if share >= MIN_LANGUAGE_SHARE]


def _parts(rows: pl.DataFrame, languages: list[str], design: Design) -> dict[str, pl.DataFrame]:
    """Each shipped encoder learns from its own language; any other network learns from all."""
    if not design.starts_from_shipped:
        return {"all": rows}
    if not {"korean", "english"} <= set(languages):
        return {"korean" if "korean" in languages else "english": rows}
    korean = pl.col("language").eq_missing("korean")
    return {"korean": rows.filter(korean), "english": rows.filter(~korean)}


def _train_part(
    name: str, rows: pl.DataFrame, classes: int, design: Design, checkpoints: Path
) -> tuple[Start, float]:
    """Return the trained network, and the factor on its logits that calibrates it."""
    train, dev = rows.filter(split="train"), rows.filter(split="dev")
    if dev.is_empty():  # A rare language may have drawn no dev text.
        train, dev = train.slice(1), train.head(1)
    torch.manual_seed(design.seed)
    checkpoint = checkpoints / f"{name}.safetensors"
    start = design.start(name, train["text"], classes)
    start.tokenizer = first_tokenizer(start.tokenizer, checkpoint)
    tokens = np.mean([len(row) for row in tokenize(start.tokenizer, train["text"].head(2_000))])
    training = Training(
        epochs=design.epochs or (10 if train.height < 5_000 else 4),
        learning_rate=design.learning_rate or start.learning_rate,
        batch_tokens=int(tokens * np.clip(train.height / 30, 4, start.batch_size)),
        checks=12,
        patience=4,
        learning_rates={"head": max(1e-3, start.learning_rate)},
        mixed_precision=design.architecture == "transformer",
        seed=design.seed,
    )
    examples = Examples.of(train), Examples.of(dev)
    train_classifier(
        start.classifier, start.tokenizer, *examples, training, checkpoint, start.auxiliary_loss
    )
    with torch.no_grad():
        logits = predict(start.classifier, tokenize(start.tokenizer, dev["text"]))
    return start, calibrating_factor(logits, examples[1])


def _measure(rows: pl.DataFrame, folder: ModelFolder) -> Evaluation:
    model = ToneModel(folder)
    return Evaluation.of(rows["label"], model.probabilities(rows["text"]), model.labels)


def _card(
    design: Design,
    sources: dict[str, int],
    settings: dict[str, Any],
    split: str,
    result: Evaluation,
) -> str:
    files = "\n".join(f"- `{name}`: {rows:,} labelled rows" for name, rows in sources.items())
    caution = " They also chose when to stop, so the figures lean high." if split == "dev" else ""
    return f"""# Tone model

Trained with yeoron {__version__}. Use it with `yeoron score FILE --model THIS_FOLDER -o OUT`.

- Classes: {", ".join(settings["labels"])}
- Languages: {", ".join(settings["languages"])}
- Design: {design}

## Data

{files}

## Quality

Measured as saved, on the {split} rows.{caution}
Expect less on texts of another kind.

```
{result}
```
"""
