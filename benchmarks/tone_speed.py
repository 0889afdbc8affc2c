"""Time tone scoring beside xlm-roberta-base, on the same posts in the same run.

    python benchmarks/tone_speed.py ../shared/data/streams/ko_news_comments.parquet

The peer gets length-sorted float32 batches and every core, and its loading is not timed. Our
command is timed whole: start-up, reading, scoring and writing. No text repeats.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import torch
import transformers

import yeoron

PEER = "FacebookAI/xlm-roberta-base"


def peer_rate(texts: list[str]) -> float:
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(PEER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(PEER, num_labels=3)
    with torch.inference_mode():
        model(**tokenizer(texts[:8], padding=True, return_tensors="pt"))
        started = time.perf_counter()
        rows = sorted(tokenizer(texts, truncation=True, max_length=128)["input_ids"], key=len)
        for start in range(0, len(rows), 32):
            model(**tokenizer.pad({"input_ids": rows[start : start + 32]}, return_tensors="pt"))
    return len(texts) / (time.perf_counter() - started)


def command_seconds(posts: pl.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, scored = Path(folder, "posts.csv"), Path(folder, "scored.csv")
        posts.write_csv(source)
        started = time.perf_counter()
        command = [sys.executable, "-m", "yeoron", "score", source, "-o", scored]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started


def python_seconds(posts: pl.DataFrame) -> float:
    started = time.perf_counter()
    yeoron.score(posts)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", help="A Parquet file with a text column.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 50_000])
    parser.add_argument("--peer-size", type=int, default=640)
    options = parser.parse_args()
    posts = pl.read_parquet(options.posts, columns=["text"]).drop_nulls()
    posts = posts.unique(maintain_order=True).sample(fraction=1, shuffle=True, seed=0)

    peer = peer_rate(posts["text"].head(options.peer_size).to_list())
    print(f"{PEER}: {peer:,.1f} posts a second")
    yeoron.score(["첫 호출은 모델을 읽는다", "The first call loads the model"])
    for size in options.sizes:
        for door, seconds in [("yeoron score", command_seconds), ("yeoron.score", python_seconds)]:
            rate = min(size, posts.height) / seconds(posts.head(size))
            print(f"{door}, {size:,} posts: {rate:,.0f} a second, {rate / peer:.0f} times the peer")


if __name__ == "__main__":
    main()
