"""Compare poolings, architectures and objectives at an equal budget, and show what order buys.

    python benchmarks/training_designs.py ../shared/data/labelled nsmc|yelp

Every network starts untrained and sees the same labelled texts for the same number of passes.
Intervals are 95%, over test texts; a difference is paired, text by text.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import yeoron

LABELLED, UNLABELLED, TESTED, EPOCHS = 20_000, 60_000, 10_000, 2
# A design's options, and the objective that it is pre-trained with. The first is the reference.
DESIGNS = {
    "transformer, mean pooling": ({"base": "scratch", "pooling": "mean"}, None),
    "transformer, cls pooling": ({"base": "scratch", "pooling": "cls"}, None),
    "transformer, max pooling": ({"base": "scratch", "pooling": "max"}, None),
    "averaged word vectors": ({"architecture": "mean"}, None),
    "recurrent network": ({"architecture": "rnn"}, None),
    "masked, then mean pooling": ({}, "masked"),
    "structural, then mean pooling": ({}, "structural"),
    "causal, then last token": ({}, "causal"),
}
SENTENCES = [
    "completely lacking in good taste, good service and good ambience",
    "not good, it was bad",
    "not bad, it was good",
    "I expected it to be terrible but it was great",
    "I expected it to be great but it was terrible",
]


def interval(values: np.ndarray, sign: str = "") -> str:
    return f"{100 * values.mean():{sign}.1f} ± {196 * values.std() / len(values) ** 0.5:.1f}"


def compare_on_nsmc(data: Path, work: Path) -> None:
    reviews = pl.read_parquet(data / "nsmc.parquet").filter(split="train").select("text", "label")
    sides = [
        reviews.filter(label=side).sample(LABELLED // 2, seed=0)
        for side in ("negative", "positive")
    ]
    unlabelled = reviews.sample(UNLABELLED, seed=0).select("text")
    test = pl.read_parquet(data / "nsmc_test.parquet").sample(TESTED, seed=0)
    reference = None
    print("| design | accuracy | against the first | seconds |\n|---|---|---|---|")
    for name, (options, objective) in DESIGNS.items():
        started = time.process_time()
        if objective:
            yeoron.adapt(unlabelled, work / "base", objective=objective, base="scratch", epochs=1)
            options = {"base": work / "base"}
        yeoron.train(pl.concat(sides), work / "model", epochs=EPOCHS, **options)
        seconds = time.process_time() - started
        labels = yeoron.score(test["text"], model=work / "model")["label"]
        right = labels.eq_missing(test["label"]).to_numpy().astype(float)
        reference = right if reference is None else reference
        gain = interval(right - reference, "+")
        print(f"| {name} | {interval(right)} | {gain} | {seconds:.0f} |", flush=True)


def compare_on_yelp(data: Path, work: Path) -> None:
    reviews = pl.read_parquet(data / "yelp.parquet").select("text", stars="rating")
    # Short reviews only, so that both networks read each one whole.
    reviews = reviews.filter(pl.col("text").str.len_chars() < 500).sample(
        fraction=1, shuffle=True, seed=0
    )
    test, train = reviews.head(4_000), reviews.slice(4_000)
    print(f"{train.height:,} reviews to train on, {test.height:,} to test on")
    right = {}
    for architecture in ("mean", "rnn"):
        yeoron.train(train, work / "model", classes=5, architecture=architecture, epochs=3)
        stars = yeoron.score(test["text"], model=work / "model")["stars"]
        right[architecture] = stars.eq_missing(test["stars"]).to_numpy().astype(float)
        print(f"{architecture}: exact stars {interval(right[architecture])}")
        scored = yeoron.score(SENTENCES, model=work / "model")
        for text, stars, positive in scored.select("text", "stars", "p_positive").rows():
            print(f"  {stars} stars, p_positive {positive:.2f}: {text}", flush=True)
    print(f"rnn against mean: {interval(right['rnn'] - right['mean'], '+')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("set", choices=["nsmc", "yelp"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        compare = compare_on_nsmc if options.set == "nsmc" else compare_on_yelp
        compare(options.folder, Path(work))


if __name__ == "__main__":
    main()
