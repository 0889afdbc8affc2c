"""Trains Korean stance: the encoder on most labels, and the decision on the rest."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save_file

from yeoron.model_folder import ModelFolder
from yeoron.sentiment.encoder import Encoder
from yeoron.stance.korean import CAMP_BUCKETS, Korean
from yeoron.training.export import export
from yeoron.training.stance import trained
from yeoron.training.stance.camps import learn_camps, others_leaning
from yeoron.training.stance.encoder import train_encoder
from yeoron.training.stance.examples import examples_of
from yeoron.training.stance.judging import learn_judging
from yeoron.training.stance.sources import Sources
from yeoron.training.stance.topics import learn_topics
from yeoron.training.stance.trained import Trained


def train_korean(sources: Sources, lists: dict[str, Any], work: Path) -> Trained:
    """`lists` is all of `words.toml`."""
    words, seeds = lists["korean"], lists["seeds"]
    rows = trained.unturned(sources.korean, words)
    # The decision must learn how far to trust the encoder on posts that it has not seen.
    teaches = pl.col("place").is_not_null() & (pl.col("split") == "train")
    rows = rows.with_columns(
        teaches_encoder=teaches & pl.Series(trained.fold_of(rows["text"]) > 0),
        hostile=pl.col("target").str.contains(words["hostile"]),
    )
    if not (kept := work / "korean.reading.safetensors").exists():
        reading = learn_reading(sources.stream, rows.filter("teaches_encoder"), seeds, work)
        save_file({name: np.ascontiguousarray(w) for name, w in reading.items()}, kept)
    reader = Korean(words, load_file(kept), Encoder(ModelFolder(work, {}, ""), "korean"))
    examples = examples_of(rows, sources, words, lists["statements"])
    return learn_judging(reader, reader.observe(examples), examples, rows)


def learn_reading(
    stream: pl.DataFrame, labelled: pl.DataFrame, seeds: dict[str, str], work: Path
) -> dict[str, np.ndarray]:
    """Write the encoder into `work`, and return the other weights that `Korean.observe` needs."""
    camp_words, leanings = learn_camps(stream, seeds, CAMP_BUCKETS)
    stream = stream.with_columns(leaning=leanings)
    stream = stream.with_columns(writer_leaning=others_leaning("author"))
    student, tokenizer = train_encoder(stream, labelled, work)
    sample = pl.concat([labelled[part].sample(300, seed=0) for part in ("text", "title", "target")])
    export(student.encoder, tokenizer, sample, work, "korean")
    words, steps = trained.in_int8(camp_words)
    return student.heads() | learn_topics(stream) | {"camp_words": words, "camp_word_steps": steps}
