"""Trains Korean stance: the encoder on most labels, and the decision on the rest."""

from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from yeoron.model_folder import ModelFolder
from yeoron.sentiment.encoder import Encoder
from yeoron.stance.korean import CAMP_BUCKETS, Korean
from yeoron.training.export import export
from yeoron.training.rounding import in_int8
from yeoron.training.stance import trained
from yeoron.training.stance.camps import learn_camps, others_leaning
from yeoron.training.stance.encoder import Lessons, Student, new_student, teach
from yeoron.training.stance.examples import examples_of
from yeoron.training.stance.judging import learn_judging
from yeoron.training.stance.sources import Sources
from yeoron.training.stance.topics import learn_topics
from yeoron.training.stance.trained import Trained


@dataclass(frozen=True)
class Stage:
    name: str
    passes: float
    labelled_passes: float
    rate: float
    dev_topic_boost: float = 1.0


STREAM = Stage("stream", 1.2, 0.0, 1e-3)
LABELS = Stage("labels", 0.4, 2.5, 8e-4)
ALL_TOPICS = Stage("all", 0.1, 0.6, 5e-4, dev_topic_boost=4.0)
READING = "korean.reading.safetensors"


def train_korean(sources: Sources, lists: dict[str, Any], work: Path) -> Trained:
    """`lists` is all of `words.toml`. The errors are those of a model kept from the dev topics.

    That model then learns those topics too, and is the one that ships.
    """
    kept_out, whole = work / "kept_out", replace(sources, holds_out=False)
    if not (work / READING).exists():
        student, tokenizer = new_student(whole.stream["article"].n_unique())
        for stage, some, folder in (
            (STREAM, sources, None),
            (LABELS, sources, kept_out),
            (ALL_TOPICS, whole, work),
        ):
            labelled = rows_of(some, lists).filter("teaches_encoder", stage.labelled_passes > 0)
            camp_words, leanings = learn_camps(some.stream, labelled, lists["seeds"], CAMP_BUCKETS)
            stream = some.stream.with_columns(leaning=leanings)
            stream = stream.with_columns(writer_leaning=others_leaning("author"))
            lessons = Lessons(student, tokenizer, stream, labelled)
            passes = np.full(stream.height, stage.passes)
            passes[lessons.post] = stage.labelled_passes
            is_new = stream.select(sources.on_dev_topic("title")).to_series().to_numpy()
            passes[is_new] *= stage.dev_topic_boost
            teach(lessons, passes, stage.rate, work / f"korean.{stage.name}.checkpoint")
            if folder:
                save_reading(student, tokenizer, camp_words, stream, labelled, folder)
    return Trained(judged(whole, lists, work).weights, judged(sources, lists, kept_out).unseen)


def rows_of(sources: Sources, lists: dict[str, Any]) -> pl.DataFrame:
    rows = trained.unturned(sources.korean, lists["korean"])
    # The decision must learn how far to trust the encoder on posts that it has not seen.
    teaches = pl.col("place").is_not_null() & (pl.col("split") == "train")
    return rows.with_columns(
        teaches_encoder=teaches & pl.Series(trained.fold_of(rows["text"]) > 0),
        hostile=pl.col("target").str.contains(lists["korean"]["hostile"]),
    )


def save_reading(
    student: Student,
    tokenizer: Tokenizer,
    camp_words: np.ndarray,
    stream: pl.DataFrame,
    labelled: pl.DataFrame,
    folder: Path,
) -> None:
    """Write the encoder, and the other weights that `Korean.observe` needs."""
    folder.mkdir(exist_ok=True)
    sample = pl.concat([labelled[part].sample(300, seed=0) for part in ("text", "title", "target")])
    export(deepcopy(student.encoder), tokenizer, sample, folder, "korean")
    words, steps = in_int8(camp_words)
    found = student.heads() | learn_topics(stream) | {"camp_words": words, "camp_word_steps": steps}
    save_file({name: np.ascontiguousarray(w) for name, w in found.items()}, folder / READING)


def judged(sources: Sources, lists: dict[str, Any], folder: Path) -> Trained:
    encoder, rows = Encoder(ModelFolder(folder, {}, ""), "korean"), rows_of(sources, lists)
    reader = Korean(lists["korean"], load_file(folder / READING), encoder)
    examples = examples_of(rows, sources, lists["korean"], lists["statements"])
    return learn_judging(reader, reader.observe(examples), examples, rows)
