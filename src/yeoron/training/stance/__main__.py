"""Rebuilds the shipped stance model: `python -m yeoron.training.stance PUBLIC_DATA data WORK`.

It reads the shipped tone model's answers, so run it again whenever that model changes. WORK keeps
each stage: delete `korean.json` and `english.json` there to redo all but the encoder.
"""

import json
import shutil
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import typer
from safetensors.numpy import save

from yeoron.model_folder import CARD, SHIPPED, ModelFolder, check_destination, saving_model
from yeoron.progress import log, show_notes
from yeoron.sentiment import open_tone_model, score
from yeoron.series.scale import STANCE, TONE
from yeoron.stance.model import KIND
from yeoron.training.stance.english import train_english
from yeoron.training.stance.errors import macro_f1, share_errors
from yeoron.training.stance.korean import train_korean
from yeoron.training.stance.measuring import measure_on_test_splits
from yeoron.training.stance.sources import Sources
from yeoron.training.tone.sources import Sources as ToneSources

HERE = Path(__file__).parent
FILES = ["english.safetensors", "korean.onnx", "korean.safetensors", "korean.tokenizer.json"]
TONE_SETS = {"korean": ["comments", "headlines", "kodoli"], "english": ["tweeteval", "brexit"]}


def tone_errors(sources: Sources, language: str, work: Path) -> dict[str, float]:
    kept = work / f"tones_{language}.parquet"
    if not kept.exists():
        rows = getattr(ToneSources(sources.public, sources.own), language)
        rows = rows.filter(pl.col("source").is_in(TONE_SETS[language]), split="dev")
        some = pl.int_range(pl.len()).shuffle(seed=0).over("source") < 600
        rows.filter(some).select("text", "label", "source").write_parquet(kept)
    dev = pl.read_parquet(kept)
    scored = score(dev["text"]).with_columns(dev["label"], dev["source"]).drop_nulls()
    return share_errors(scored, TONE, "source")


def train(sources: Sources, language: str, words: dict[str, Any], work: Path) -> dict[str, Any]:
    facts = work / f"{language}.json"
    if not facts.exists():
        if language == "korean":
            trained = train_korean(sources, words, work)
        else:
            trained = train_english(sources.english, words[language])
        tensors = {
            name: np.ascontiguousarray(value, np.float32 if value.dtype.kind == "f" else None)
            for name, value in trained.weights.items()
        }
        (work / f"{language}.safetensors").write_bytes(save(tensors))
        trained.unseen.write_parquet(work / f"{language}.unseen.parquet")
        dev = trained.unseen.filter(split="dev")
        found = {
            "widths": [dev[name].arr.len()[0] for name in ("cues", "states")],
            "stance": share_errors(trained.unseen, STANCE, "target"),
            "tone": tone_errors(sources, language, work),
            "dev": macro_f1(dev),
        }
        facts.write_text(json.dumps(found, indent=2))
    return json.loads(facts.read_text())


def main(
    public: Path, own: Path, work: Path, output: Path = SHIPPED / KIND, measure: bool = True
) -> None:
    show_notes()
    check_destination(output)
    work.mkdir(parents=True, exist_ok=True)
    words, sources = tomllib.loads((HERE / "words.toml").read_text("utf-8")), Sources(public, own)
    facts = {language: train(sources, language, words, work) for language in TONE_SETS}

    def by_language(name: str) -> dict[str, Any]:
        return {language: found[name] for language, found in facts.items()}

    settings: dict[str, Any] = {
        "tone_model": open_tone_model().version,
        "words": {language: words[language] for language in facts},
        "widths": by_language("widths"),
        "errors": {scale.name: by_language(scale.name) for scale in (STANCE, TONE)},
    }
    log.info(f"Macro-F1 on targets left out: {by_language('dev')}")
    if measure:
        settings["measured"] = measure_on_test_splits(sources, ModelFolder(work, settings, ""))
    with saving_model(output, KIND, settings) as folder:
        for name in FILES:
            shutil.copyfile(work / name, folder / name)
        shutil.copyfile(HERE / CARD, folder / CARD)


if __name__ == "__main__":
    typer.run(main)
