"""Rebuilds the shipped tone model: `python -m yeoron.training.tone PUBLIC_DATA data WORK -o DIR`.

Every stage is kept in WORK, so an interrupted run goes on where it stopped.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import torch
import typer
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from yeoron.cli.model_options import ModelOutput
from yeoron.model_folder import CARD, SHIPPED, ModelFolder, check_destination, saving_model
from yeoron.progress import show_notes
from yeoron.sentiment.classes import TONES
from yeoron.sentiment.model import KIND, Part
from yeoron.training.classifier import Examples, Training, train_classifier
from yeoron.training.export import export
from yeoron.training.muon import MuonAndAdamW
from yeoron.training.networks import Classifier
from yeoron.training.resuming import first_tokenizer
from yeoron.training.tone import english, korean
from yeoron.training.tone.blend import blend_english, blend_korean
from yeoron.training.tone.heads import HeadedExamples
from yeoron.training.tone.measuring import measure_on_test_splits
from yeoron.training.tone.ngrams import train_ngrams
from yeoron.training.tone.sources import Sources

ENGLISH = Training(epochs=2, learning_rate=1.2e-4, batch_tokens=1024, checks=8, token_dropout=0.05)
KOREAN = Training(
    epochs=4, learning_rate=2e-3, batch_tokens=4096, checks=8, weight_decay=0.1, token_dropout=0.15
)


def train_english(sources: Sources, work: Path) -> tuple[Classifier, Tokenizer]:
    torch.manual_seed(0)
    classifier, tokenizer = english.build(sources.english_vocabulary())
    checkpoint = work / "english.safetensors"
    tokenizer = first_tokenizer(tokenizer, checkpoint)
    train, dev = (Examples.of(sources.english.filter(split=split)) for split in ("train", "dev"))
    train_classifier(classifier, tokenizer, train, dev, ENGLISH, checkpoint)
    return classifier, tokenizer


def train_korean(sources: Sources, work: Path) -> tuple[Classifier, Tokenizer]:
    train, dev = (sources.korean.filter(split=split) for split in ("train", "dev"))
    vectors, vocabulary = work / "vectors.safetensors", work / "vocabulary.json"
    if not vectors.exists():
        texts = pl.concat([train["text"], sources.stream("ko_news_comments")])
        texts = texts.unique(maintain_order=True).shuffle(seed=0)
        # Headlines are few, and their words would otherwise get no tokens of their own.
        headlines = train.filter(pl.col("source").is_in(["headlines", "written"]))["text"]
        tokenizer = korean.build_tokenizer(pl.concat([texts, *[headlines] * 8]))
        tokenizer.save(str(vocabulary))
        starts = korean.starting_vectors(tokenizer, texts)
        save_file(
            {name: np.ascontiguousarray(v, np.float32) for name, v in starts.items()}, vectors
        )
    tokenizer = Tokenizer.from_file(str(vocabulary))
    torch.manual_seed(0)
    classifier = korean.build_classifier(dict(sorted(load_file(vectors).items())))
    rate = KOREAN.learning_rate
    train_classifier(
        classifier,
        tokenizer,
        HeadedExamples.with_heads(train, gate_weight=0.3),
        HeadedExamples.with_heads(dev, gate_weight=0.3),
        KOREAN,
        work / "korean.safetensors",
        optimizer=MuonAndAdamW(
            classifier, ("body.model.encoder",), rate, rate / 2, KOREAN.weight_decay
        ),
    )
    return classifier, tokenizer


def korean_ngrams(sources: Sources, work: Path) -> bytes:
    file = work / "korean.ngrams.safetensors"
    if not file.exists():
        splits = (sources.korean.filter(split=split) for split in ("train", "dev"))
        train, dev = (HeadedExamples.with_heads(rows, gate_weight=2.0) for rows in splits)
        train_ngrams(train, dev).save(file)
    return file.read_bytes()


def _describe(name: str, classifier: Classifier) -> dict[str, Any]:
    config = classifier.body.get_submodule("model").config.to_dict()
    sizes = ("_size", "_layers", "_heads", "_embeddings", "_prob", "_eps", "model_type")
    network = {key: value for key, value in config.items() if key.endswith(sizes)}
    return {"name": name, "width": classifier.body.width, "network": network}


def main(
    public: Annotated[Path, typer.Argument(help="The folder with labelled/ and streams/.")],
    own: Annotated[Path, typer.Argument(help="The project's data folder.")],
    work: Annotated[Path, typer.Argument(help="Where checkpoints are kept.")],
    output: ModelOutput,
) -> None:
    show_notes()
    check_destination(output)
    work.mkdir(parents=True, exist_ok=True)
    sources = Sources(public, own)
    trained = {"korean": train_korean(sources, work), "english": train_english(sources, work)}
    ngrams, card = korean_ngrams(sources, work), (SHIPPED / KIND / CARD).read_bytes()
    settings: dict[str, Any] = {"labels": TONES, "languages": list(trained), "parts": []}
    with saving_model(output, KIND, settings) as staged:
        folder = ModelFolder(staged, settings, version="")
        (staged / CARD).write_bytes(card)
        (staged / "korean.ngrams.safetensors").write_bytes(ngrams)
        for name, rows, blend in [
            ("korean", sources.korean, blend_korean),
            ("english", sources.english, blend_english),
        ]:
            export(*trained[name], rows["text"], staged, name)
            part = Part(folder, _describe(name, trained[name][0]))
            settings["parts"].append(part.settings | blend(part, rows.filter(split="dev")))
        settings["measured"] = measure_on_test_splits(folder, public)


if __name__ == "__main__":
    typer.run(main)
