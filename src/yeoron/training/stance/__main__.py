"""Rebuilds the shipped stance model: `python -m yeoron.training.stance PUBLIC_DATA data WORK`.

It reads the shipped tone model's states, so run it again whenever that model changes. WORK keeps
each stage: delete `korean.*` or `english.*` there to redo a language.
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

from yeoron.model_folder import CARD, SHIPPED, check_destination, saving_model
from yeoron.progress import log, show_notes
from yeoron.sentiment import open_tone_model, score
from yeoron.series.scale import STANCE, TONE
from yeoron.stance.model import BUCKETS, KIND
from yeoron.training.stance.camps import learn_camps
from yeoron.training.stance.errors import macro_f1, share_errors
from yeoron.training.stance.language import examples, train_language
from yeoron.training.stance.scores import Politics, learn_scores
from yeoron.training.stance.sources import Sources
from yeoron.training.stance.topics import learn_topics
from yeoron.training.tone.sources import Sources as ToneSources

HERE = Path(__file__).parent
TONE_SETS = {"korean": ["comments", "headlines", "kodoli"], "english": ["tweeteval", "brexit"]}


def politics_of(sources: Sources, seeds: dict[str, str], work: Path) -> Politics:
    camps = work / "camps.npy"
    if not camps.exists():
        np.save(camps, learn_camps(sources.stream, seeds, BUCKETS["korean"]))
    return Politics(np.load(camps), learn_topics(sources.stream))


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
        own, is_korean = words[language], language == "korean"
        politics = politics_of(sources, words["seeds"], work) if is_korean else None
        rows = examples(getattr(sources, language), own, sources.stream if is_korean else None)
        rows, weights = learn_scores(rows, BUCKETS[language], politics)
        trained = train_language(rows, own)
        tensors = {
            name: np.ascontiguousarray(value, np.int8 if value.dtype == np.int8 else np.float32)
            for name, value in (weights | trained.weights).items()
        }
        (work / f"{language}.safetensors").write_bytes(save(tensors))
        trained.unseen.write_parquet(work / f"{language}.unseen.parquet")
        found = {
            "cues": trained.cues,
            "stance": share_errors(trained.unseen, STANCE, "target"),
            "tone": tone_errors(sources, language, work),
            "measured": {
                "set": f"{trained.unseen['target'].n_unique():,} held-out targets",
                "kind": "comments",
                "language": language,
                "metric": "macro-F1",
                "value": macro_f1(trained.unseen),
                "model_labelled": is_korean,
            },
        }
        facts.write_text(json.dumps(found, indent=2))
    return json.loads(facts.read_text())


def main(public: Path, own: Path, work: Path, output: Path = SHIPPED / KIND) -> None:
    show_notes()
    check_destination(output)
    work.mkdir(parents=True, exist_ok=True)
    words, sources = tomllib.loads((HERE / "words.toml").read_text("utf-8")), Sources(public, own)
    facts = {language: train(sources, language, words, work) for language in BUCKETS}

    def by_language(name: str) -> dict[str, Any]:
        return {language: found[name] for language, found in facts.items()}

    settings = {
        "tone_model": open_tone_model().version,
        "words": {language: words[language] for language in facts},
        "cues": by_language("cues"),
        "errors": {scale.name: by_language(scale.name) for scale in (STANCE, TONE)},
        "measured": list(by_language("measured").values()),
    }
    with saving_model(output, KIND, settings) as folder:
        for language in facts:
            shutil.copyfile(work / f"{language}.safetensors", folder / f"{language}.safetensors")
        shutil.copyfile(HERE / CARD, folder / CARD)
    log.info(json.dumps({name: settings[name] for name in ("errors", "measured")}))


if __name__ == "__main__":
    typer.run(main)
