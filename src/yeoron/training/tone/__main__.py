"""Rebuilds the shipped tone model: `python -m yeoron.training.tone PUBLIC_DATA data WORK -o DIR`.

Every stage is kept in WORK, so an interrupted run goes on where it stopped.
"""

import shutil
from copy import deepcopy
from dataclasses import replace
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
from yeoron.sentiment.standins import read_stand_ins, terms_file
from yeoron.training.classifier import Examples, Training, train_classifier
from yeoron.training.export import export
from yeoron.training.muon import MuonAndAdamW
from yeoron.training.networks import Classifier
from yeoron.training.resuming import first_tokenizer
from yeoron.training.tone import english, fair, korean, ngrams
from yeoron.training.tone.blend import blend_english, blend_korean
from yeoron.training.tone.heads import HEADS, HeadedExamples
from yeoron.training.tone.measuring import measure_on_test_splits
from yeoron.training.tone.pairs import twins_of
from yeoron.training.tone.sources import Sources
from yeoron.training.tone.standins import build_stand_ins

ENGLISH = Training(epochs=2, learning_rate=1.2e-4, batch_tokens=1024, checks=8, token_dropout=0.05)
KOREAN = Training(2.4, 2e-3, batch_tokens=4096, checks=4, weight_decay=0.1, token_dropout=0.15)
# Past three passes the encoder learns the small sets by heart, so a second stage is mostly reviews.
KOREAN_AGAIN = replace(KOREAN, epochs=2.2, learning_rate=1.2e-3, checks=2, seed=1)
WEIGHTS_AGAIN = {"comments": 0.3, "headlines": 0.5, "kodoli": 0.3, "kote": 0.3, "written": 0.4}
# The n-gram model has a penalty against that, so it gives the small sets more weight.
NGRAM_WEIGHTS = {
    "comments": 1.5,
    "headlines": 6.0,
    "written": 2.0,
    "kodoli": 1.6,
    "shopping": 1.5,
    "nsmc": 2.0,
}


def train_english(sources: Sources, work: Path) -> tuple[Classifier, Tokenizer]:
    torch.manual_seed(0)
    classifier, tokenizer = english.build(sources.english_vocabulary())
    checkpoint = work / "english.safetensors"
    tokenizer = first_tokenizer(tokenizer, checkpoint)
    train, dev = (Examples.of(sources.english.filter(split=split)) for split in ("train", "dev"))
    train_classifier(classifier, tokenizer, train, dev, ENGLISH, checkpoint)
    return classifier, tokenizer


def train_korean(sources: Sources, work: Path) -> tuple[Classifier, Tokenizer]:
    train = sources.korean.filter(split="train")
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
    stages = []
    for stage, (training, weights) in enumerate([(KOREAN, {}), (KOREAN_AGAIN, WEIGHTS_AGAIN)], 1):
        rate, inner = training.learning_rate, ("body.model.encoder",)
        train_classifier(
            classifier,
            tokenizer,
            *_examples(sources.korean, weights, gate_weight=0.3),
            training,
            work / f"korean_{stage}.safetensors",
            optimizer=MuonAndAdamW(classifier, inner, rate, rate / 3, training.weight_decay),
        )
        stages.append(deepcopy(classifier.state_dict()))
    # Halfway between the two does better on dev texts than either.
    first, second = stages
    classifier.load_state_dict({name: (first[name] + second[name]) / 2 for name in first})
    return classifier, tokenizer


def korean_ngrams(rows: pl.DataFrame, terms: list[str], work: Path) -> list[Path]:
    is_review = pl.col("source").is_in(HEADS["reviews"])
    # The table of heads has few buckets, so it sees a fifth of the reviews that it could.
    some = rows.filter(~is_review | (pl.int_range(pl.len()) % 5 == 0))
    # The table of polarity sees them all, with their surplus of praise taken out by the offset.
    reviews = rows.filter(is_review).with_columns(
        weight=pl.when(pl.col("label").is_null()).then(0.6).otherwise(1.0)
    )
    negative, _, positive = reviews["weight"].to_numpy() @ reviews["target"].to_numpy()
    offset = pl.lit([0.0, -20.0, np.log(positive / negative)], reviews["offset"].dtype)
    tables = {
        "heads": (ngrams.HEADS, _examples(some, NGRAM_WEIGHTS, gate_weight=2.0)),
        "polarity": (ngrams.POLARITY, _examples(reviews.with_columns(offset=offset), {}, 0.0)),
    }
    files = [work / f"korean.{name}.safetensors" for name in tables]
    for file, (table, examples) in zip(files, tables.values(), strict=True):
        if not file.exists():
            twins = twins_of(examples[0].texts, terms, 1.0)
            ngrams.train_ngrams(table, *examples, twins).save(file)
    return files


def _examples(
    rows: pl.DataFrame, weights: dict[str, float], gate_weight: float
) -> tuple[HeadedExamples, HeadedExamples]:
    factor = pl.col("source").replace_strict(weights, default=1.0, return_dtype=pl.Float64)
    rows = rows.with_columns(pl.col("weight") * factor)
    train, dev = (rows.filter(split=split) for split in ("train", "dev"))
    return HeadedExamples.with_heads(train, gate_weight), HeadedExamples.with_heads(
        dev, gate_weight
    )


def _describe(name: str, classifier: Classifier) -> dict[str, Any]:
    model: Any = classifier.body.model
    config = model.config.to_dict()
    sizes = ("_size", "_layers", "_heads", "position_embeddings", "_prob", "_eps", "model_type")
    network = {key: value for key, value in config.items() if key.endswith(sizes)}
    return {"name": name, "width": classifier.body.width, "network": network}


def assemble(
    trained: dict[str, tuple[Classifier, Tokenizer]],
    rows: dict[str, pl.DataFrame],
    work: Path,
    output: Path,
    public: Path,
) -> None:
    """`rows` are each language's examples, with their terms hidden."""
    lists = [terms_file(work, name) for name in trained]
    terms = fair.korean_terms(read_stand_ins(work, "korean"))
    files = [*korean_ngrams(rows["korean"], terms, work), *lists, SHIPPED / KIND / CARD]
    settings: dict[str, Any] = {"labels": TONES, "languages": list(trained), "parts": []}
    with saving_model(output, KIND, settings) as staged:
        folder = ModelFolder(staged, settings, version="")
        for file in files:
            shutil.copyfile(file, staged / file.name)
        for name, blend in [("korean", blend_korean), ("english", blend_english)]:
            export(*trained[name], rows[name]["text"], staged, name)
            part = Part(folder, _describe(name, trained[name][0]))
            settings["parts"].append(part.settings | blend(part, rows[name].filter(split="dev")))
        settings["measured"] = measure_on_test_splits(folder, public)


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
    stand_ins = build_stand_ins(
        sources,
        lambda words: fair.logits_of(*trained["english"], words).softmax(1)[:, 1].numpy(),
        work,
    )
    fair.continue_korean(*trained["korean"], stand_ins["korean"], sources, work)
    fair.continue_english(*trained["english"], stand_ins["english"], sources, work)
    rows = {name: fair.hidden(getattr(sources, name), stand_ins[name]) for name in trained}
    assemble(trained, rows, work, output, public)


if __name__ == "__main__":
    typer.run(main)
