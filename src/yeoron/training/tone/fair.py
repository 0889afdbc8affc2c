"""The last stage: both encoders learn to read texts whose identity terms are hidden."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor

from yeoron.sentiment.encoder import tokenize
from yeoron.sentiment.mixing import softmax
from yeoron.sentiment.standins import STAND_IN, StandIns
from yeoron.training.classifier import Examples, Training, predict
from yeoron.training.loop import has_fast_bfloat16
from yeoron.training.networks import Classifier
from yeoron.training.tone.heads import GROUPS, HeadedExamples
from yeoron.training.tone.pairs import start_stand_in, train_with_twins, twins_of
from yeoron.training.tone.sources import Sources
from yeoron.training.tone.standins import terms_in, written_lists

ENGLISH = Training(epochs=1, learning_rate=6e-5, batch_tokens=1024, checks=3, seed=2)
ENGLISH_WEIGHTS = {"tweeteval": 0.7, "brexit": 0.7, "imdb": 0.7}
ENGLISH_TAUGHT = Training(epochs=1, learning_rate=5e-5, batch_tokens=1024, checks=1, seed=3)
TAUGHT_WEIGHTS = {"tweeteval": 0.5, "brexit": 0.7, "imdb": 0.1, "segments": 1.0, "windows": 0.1}


@dataclass(frozen=True)
class KoreanStage:
    file: str
    training: Training
    weight: pl.Expr
    """How often a text with a stand-in comes."""
    plain: float
    """How much less often one without."""
    twins: float
    agreement: float
    labels: float
    """What the labels count for, beside the teacher."""


def _by_source(**weights: float) -> pl.Expr:
    return pl.col("source").replace_strict(weights, default=1.0)


KOREAN_STAGES = [
    KoreanStage(
        "korean_fair.safetensors",
        Training(epochs=1, learning_rate=3e-4, batch_tokens=2048, checks=2, seed=2),
        _by_source(nsmc=0.15, headlines=2.0, written=1.5, unlabelled=0.07),
        plain=1 / 3, twins=0.6, agreement=4.0, labels=0.0,
    ),
    # Such strict agreement dulls the encoder to other rare words too; this wins them back.
    KoreanStage(
        "korean_taught.safetensors",
        Training(epochs=1, learning_rate=2e-4, batch_tokens=2048, checks=1, seed=3),
        _by_source(nsmc=0.35, comments=0.45, written=0.5, kote=0.5) * pl.col("weight"),
        plain=0.8, twins=0.3, agreement=1.5, labels=1.0,
    ),
]  # fmt: skip


@dataclass(frozen=True)
class TaughtExamples(Examples):
    """Its targets are an earlier network's answers, for every head and for the gate."""

    labelled: HeadedExamples | None
    label_weight: float

    def losses(self, logits: Tensor, rows: np.ndarray | slice = slice(None)) -> Tensor:
        groups = logits.float().unflatten(1, (GROUPS, -1)).log_softmax(2)
        losses = -(groups * self.targets[rows]).sum((1, 2))
        if self.labelled:
            return losses + self.label_weight * self.labelled.losses(logits, rows)
        return losses


def hidden(rows: pl.DataFrame, stand_ins: StandIns) -> pl.DataFrame:
    return rows.with_columns(stand_ins.hide(rows["text"]))


def logits_of(classifier: Classifier, tokenizer: Tokenizer, texts: pl.Series) -> Tensor:
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bfloat16()):
        return predict(classifier.eval(), tokenize(tokenizer, texts))


def _drawn(rows: pl.DataFrame, weight: pl.Expr, seed: int = 0) -> pl.DataFrame:
    """Keep the training rows that are due in one pass, so that a teacher reads no others."""
    due = pl.lit(np.random.default_rng(seed).random(rows.height))
    return rows.filter((weight > due) | (pl.col("split") == "dev")).with_columns(
        weight=weight.clip(1)
    )


def continue_english(
    classifier: Classifier, tokenizer: Tokenizer, stand_ins: StandIns, sources: Sources, work: Path
) -> None:
    """Here the encoder also meets the windows and single sentences of long reviews."""
    teacher = deepcopy(classifier)
    start_stand_in(classifier, tokenizer, terms_in(*written_lists("english")["words"].values()))
    earlier = deepcopy(classifier.state_dict())
    rows = pl.concat([sources.english, sources.english_reviews(tokenizer)])
    factor = pl.col("source").replace_strict(ENGLISH_WEIGHTS, default=1.0)
    first = hidden(rows.with_columns(pl.col("weight") * factor), stand_ins)
    _train_english(classifier, tokenizer, first, 0.5, ENGLISH, work / "english_fair.safetensors")

    # A third pass over the tweets' labels overfits, so go halfway back and learn from the teacher.
    later = classifier.state_dict()
    classifier.load_state_dict({name: (earlier[name] + later[name]) / 2 for name in later})
    rows = _drawn(rows, pl.col("source").replace_strict(TAUGHT_WEIGHTS))
    taught = (rows["source"].is_in(["tweeteval", "brexit"]) & (rows["split"] == "train")).to_numpy()
    targets = rows["target"].to_numpy().copy()
    texts = rows["text"].filter(taught).str.replace_all(STAND_IN, "")  # It has no such token.
    logits = 0.8 * logits_of(teacher, tokenizer, texts).numpy() + rows["offset"].to_numpy()[taught]
    targets[taught] = 0.3 * targets[taught] + 0.7 * softmax(logits)
    second = hidden(rows.with_columns(target=pl.Series(targets)), stand_ins)
    checkpoint = work / "english_taught.safetensors"
    _train_english(classifier, tokenizer, second, 0.1, ENGLISH_TAUGHT, checkpoint)


def _train_english(
    classifier: Classifier,
    tokenizer: Tokenizer,
    rows: pl.DataFrame,
    twin_share: float,
    training: Training,
    checkpoint: Path,
) -> None:
    lists = written_lists("english")["words"]
    # Unknown names are hidden anyway, so only other words can get past the lists.
    terms = terms_in(*(words for axis, words in lists.items() if axis != "names"))
    train, dev = (rows.filter(split=split) for split in ("train", "dev"))
    is_post = pl.col("source").is_in(["tweeteval", "brexit", "segments"])
    posts = train.select(pl.when(is_post).then("text").otherwise(pl.lit(""))).to_series()
    twins = twins_of(posts, terms, twin_share)
    train_with_twins(
        classifier,
        tokenizer,
        Examples.of(train),
        twins,
        Examples.of(dev),
        training,
        checkpoint,
        agreement=4.0,
    )


def korean_terms(stand_ins: StandIns) -> list[str]:
    """To fill twins with. The written terms are common nouns too, so they are half of the draws."""
    lists = written_lists("korean")
    written = terms_in(*lists["anywhere"].values(), *lists["words"].values())
    every = stand_ins.lists["words"]
    return every + written * (len(every) // len(written))


def continue_korean(
    classifier: Classifier, tokenizer: Tokenizer, stand_ins: StandIns, sources: Sources, work: Path
) -> None:
    """The encoder has all but learned its labels by heart, so it learns its own earlier answers."""
    teacher, terms = deepcopy(classifier), korean_terms(stand_ins)
    start_stand_in(classifier, tokenizer, terms)
    comments = sources.stream("ko_news_comments")
    stream = comments.filter(~comments.is_in(sources.korean["text"].implode())).to_frame()
    stream = stream.with_columns(source=pl.lit("unlabelled"), split=pl.lit("train"))

    def taught(rows: pl.DataFrame, labels: float) -> TaughtExamples:
        answers = logits_of(teacher, tokenizer, rows["shown"]).unflatten(1, (GROUPS, -1)).softmax(2)
        weights = rows["weight"].to_torch().float()
        labelled = HeadedExamples.with_heads(rows, gate_weight=0.5) if labels else None
        return TaughtExamples(rows["text"], answers, torch.zeros(0), weights, labelled, labels)

    for stage in KOREAN_STAGES:
        rows = pl.concat([sources.korean, *([] if stage.labels else [stream])], how="diagonal")
        rows = _drawn(rows.with_columns(shown="text"), stage.weight)
        rows = hidden(rows, stand_ins)
        factor = pl.when(pl.col("text").str.contains(STAND_IN)).then(1.0).otherwise(stage.plain)
        rows = _drawn(rows, pl.col("weight") * factor, seed=1)
        train, dev = (taught(rows.filter(split=split), stage.labels) for split in ("train", "dev"))
        twins, checkpoint = twins_of(train.texts, terms, stage.twins), work / stage.file
        train_with_twins(
            classifier, tokenizer, train, twins, dev, stage.training, checkpoint, stage.agreement
        )
