"""Time `yeoron sentences` beside a splitter and a transformers pipeline, on the same texts.

    python benchmarks/sentences_speed.py ../shared/data/labelled/yelp.parquet

The peer is DistilBERT tuned on SST-2, so give it English. It gets our splitter, length-sorted
batches and every core, and its loading is not timed. Our command is timed whole.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
from transformers import pipeline

import yeoron
from yeoron.sentiment.segments import split

PEER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def command(texts: pl.DataFrame) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, found = Path(folder, "texts.csv"), Path(folder, "sentences.csv")
        texts.write_csv(source)
        line = [sys.executable, "-m", "yeoron", "sentences", source, "-o", found]
        subprocess.run(line, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", help="A Parquet file with a text column.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 2_000])
    parser.add_argument("--peer-size", type=int, default=100)
    options = parser.parse_args()
    texts = pl.read_parquet(options.texts, columns=["text"]).drop_nulls()
    texts = texts.unique(maintain_order=True).sample(fraction=1, shuffle=True, seed=0)

    classify = pipeline("text-classification", PEER, batch_size=32, truncation=True)
    classify("The first call is slow.")
    yeoron.sentences(["첫 호출은 모델을 읽는다", "The first call loads the model"])
    some = texts["text"].head(options.peer_size)
    peer = len(some) / seconds(lambda: classify(sorted(split(some)["text"], key=len)))
    print(f"{PEER}: {peer:,.1f} texts a second")
    for size in options.sizes:
        for door, work in [("yeoron sentences", command), ("yeoron.sentences", yeoron.sentences)]:
            rate = min(size, texts.height) / seconds(work, texts.head(size))
            print(f"{door}, {size:,} texts: {rate:,.1f} a second, {rate / peer:.1f} times the peer")


if __name__ == "__main__":
    main()
