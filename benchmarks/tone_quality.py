"""Measure the shipped tone model, its Korean parts alone, and two English peers.

    python benchmarks/tone_quality.py ../shared/data/labelled [--only korean|english|peers|dev]

Sets without a neutral label are scored by the likelier of negative and positive.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from yeoron.sentiment import Evaluation
from yeoron.sentiment.classes import CLASSES, TONES, fold
from yeoron.sentiment.labelled import read_labelled
from yeoron.sentiment.model import Part, load_tone_model, mix_heads, model_input

Scorer = Callable[[pl.Series], np.ndarray]
# Each set's file, the rows of it to take, and its metric.
KOREAN = [
    ("nsmc_test", {}, "accuracy"),
    ("ko_politics_tone", {"kind": "comment"}, "macro-F1"),
    ("ko_politics_tone", {"kind": "comment"}, "calibration error"),
    ("ko_politics_tone", {"kind": "headline"}, "macro-F1"),
    ("kodoli", {}, "macro-F1"),
    ("steam_ko", {}, "accuracy"),
    ("jobplanet", {}, "macro-F1"),
]
ENGLISH = [
    ("tweeteval_sentiment", {}, "macro-recall"),
    ("airline_tweets", {}, "macro-recall"),
    ("dynasent_devtest", {}, "macro-recall"),
    ("yelp", {}, "macro-recall"),
]


def test_rows(folder: Path, name: str, wanted: dict, most: int) -> pl.DataFrame:
    table = pl.read_parquet(folder / f"{name}.parquet")
    rows = read_labelled(table.filter(**wanted) if wanted else table).rows
    rows = rows.filter(split="test") if "test" in rows["split"] else rows
    rows = rows.with_columns(pl.col("label").str.strip_prefix("very "))
    return rows.sample(min(most, rows.height), seed=0)


def figure(rows: pl.DataFrame, scorer: Scorer, metric: str) -> str:
    classes = TONES if "neutral" in rows["label"] else CLASSES[2]
    result = Evaluation.of(rows["label"], fold(scorer(rows["text"]), TONES, classes), classes)
    _, value, low, high = result.metrics.filter(metric=metric).row(0)
    return f"{100 * value:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def alone(part: Part, logits: Scorer) -> Scorer:
    def scorer(texts: pl.Series) -> np.ndarray:
        chunks = part.as_read(model_input(texts)).to_frame().iter_slices(4_096)
        return mix_heads(np.vstack([logits(chunk.to_series()) for chunk in chunks]), len(TONES))

    return scorer


def ngram_logits(part: Part, texts: pl.Series) -> np.ndarray:
    """The two tables in the proportions that they have in the whole, at twice the strength."""
    factors = part.settings["ngrams"]
    return 2 * sum(part.ngrams[name].logits(texts) * factors[name] for name in factors)


def vader(texts: pl.Series) -> np.ndarray:
    """Neutral within ±0.05, as its authors advise; its sign breaks the tie of two classes."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    rate = SentimentIntensityAnalyzer().polarity_scores
    compound = np.array([rate(text)["compound"] for text in texts])
    return np.stack([2 - compound, np.full(len(texts), 2.05), 2 + compound], axis=1)


def distilbert(texts: pl.Series) -> np.ndarray:
    from transformers import pipeline

    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    order = texts.str.len_chars().arg_sort()
    answers = pipeline("text-classification", name)(
        texts.gather(order).to_list(), batch_size=16, truncation=True, max_length=128
    )
    positive = np.array([answer["label"] == "POSITIVE" for answer in answers])[order.arg_sort()]
    return np.stack([~positive, np.zeros(len(texts)), positive], axis=1)


def print_table(sets: list, scorers: dict[str, Scorer], rows_of: Callable) -> None:
    print(f"\n| set | texts | metric | {' | '.join(scorers)} |\n{'|---' * (3 + len(scorers))}|")
    for name, wanted, metric in sets:
        rows = rows_of(name, wanted)
        figures = " | ".join(figure(rows, scorer, metric) for scorer in scorers.values())
        title = " ".join([name, *wanted.values()])
        print(f"| {title} | {rows.height:,} | {metric} | {figures} |", flush=True)


def print_dev_accuracy(folder: Path, scorer: Scorer) -> None:
    """On the dev texts of the recipe, which is what builds of the model are compared on."""
    from yeoron.training.tone.sources import Sources

    sources = Sources(folder.parent, Path(__file__).parents[1] / "data")
    dev = pl.concat([sources.korean, sources.english]).filter(split="dev").drop_nulls("label")
    accuracies = []
    for (name,), rows in dev.group_by("source", maintain_order=True):
        classes = TONES if "neutral" in rows["label"] else CLASSES[2]
        result = Evaluation.of(rows["label"], fold(scorer(rows["text"]), TONES, classes), classes)
        accuracies.append(100 * result["accuracy"])
        print(f"{name}: accuracy {accuracies[-1]:.2f}, macro-F1 {100 * result['macro-F1']:.2f}")
    print(f"Mean accuracy: {np.mean(accuracies):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["korean", "english", "peers", "dev"])
    parser.add_argument("--model", type=Path, help="Another build of the shipped model.")
    options = parser.parse_args()
    model = load_tone_model(options.model)
    korean, ours = model.parts["korean"], {"yeoron": model.probabilities}

    def at_most(most: int) -> Callable:
        return lambda name, wanted: test_rows(options.folder, name, wanted, most)

    def without_neutral(name: str, wanted: dict) -> pl.DataFrame:
        rows = at_most(10**6)(name, wanted).filter(pl.col("label") != "neutral")
        return rows.sample(200 if name == "yelp" else 600, seed=0)

    if options.only == "dev":
        print_dev_accuracy(options.folder, model.probabilities)
    if options.only in (None, "korean"):
        parts = {
            "n-grams alone": alone(korean, partial(ngram_logits, korean)),
            "encoder alone": alone(korean, korean.encoder.run),
        }
        print_table(KOREAN, ours | parts, at_most(50_000))
        drawn = at_most(50_000)("ko_politics_tone", {"kind": "comment", "sample": "random"})
        shares = [(drawn["label"] == tone).mean() for tone in TONES]
        means = model.probabilities(drawn["text"]).mean(axis=0)
        print(f"\nRandom comments: labels {np.round(shares, 3)}, probabilities {means.round(3)}")
    if options.only in (None, "english"):
        print_table(ENGLISH[:1], ours | {"VADER": vader}, at_most(50_000))
        print_table(ENGLISH[1:], ours | {"VADER": vader}, at_most(3_000))
    if options.only in (None, "peers"):  # DistilBERT knows no neutral.
        print_table(
            ENGLISH, ours | {"VADER": vader, "distilbert-sst-2": distilbert}, without_neutral
        )


if __name__ == "__main__":
    main()
