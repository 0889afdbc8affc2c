"""`yeoron train`: from labelled files to a model folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from yeoron import __version__
from yeoron.device import training_device
from yeoron.model_folder import CARD, ModelFolder, check_destination, saving_model
from yeoron.sentiment.evaluation import Evaluation
from yeoron.sentiment.labelled import read_labelled
from yeoron.sentiment.model import KIND, MIN_LANGUAGE_SHARE, ToneModel, languages_of
from yeoron.training.designs import Design
from yeoron.training.merging import choose_classes, merge
from yeoron.training.parts import train_part
from yeoron.training.resuming import checkpoint_folder


def train(
    files: Any,
    output: str | Path,
    *,
    classes: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
    device: str | None = None,
    **design: Any,
) -> Evaluation:
    """Train a tone model on labelled files or frames, and save it in `output`.

    `design` takes the fields of `Design`. Returns the figures of the test rows, or where the files
    mark none, of the dev rows.
    """
    output, chosen = Path(output), Design(**design)
    check_destination(output)
    device = training_device(device)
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
        parts = [
            train_part(name, part, len(labels), chosen, checkpoints, device)
            for name, part in rows_by_part.items()
        ]
        settings: dict[str, Any] = {
            "labels": labels,
            "languages": languages,
            "parts": [part.settings for part in parts],
        }
        if chosen.reads_segments:
            settings |= {"architecture": chosen.architecture, "unit": chosen.unit or "sentence"}
        with saving_model(output, KIND, settings) as staged:
            for part in parts:
                part.save(staged)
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
