"""The time and memory of a whole run, beside xlm-roberta-base reading 3,000 of the same posts.

    python benchmarks/report.py ../shared/data/streams/ko_news_comments.parquet [--peer-posts 3000]

With fewer peer posts, the peer's time is scaled up to 3,000; with 0 it is not run.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

import yeoron
from yeoron.analysis import judging
from yeoron.stance.assessment import assess_parts

PEER, PEER_POSTS = "FacebookAI/xlm-roberta-base", 3_000


def clocks():
    return np.array([time.perf_counter(), time.process_time()])


def shown(seconds):
    return f"{seconds[0]:.1f} s ({seconds[1]:.1f} s of processor time)"


def timed_run(stream, folder):
    """The posts, and the seconds spent in all and in scoring."""
    scoring = []

    def score(*arguments, **options):
        started = clocks()
        scored = assess_parts(*arguments, **options)
        scoring.append(clocks() - started)
        return scored

    started = clocks()
    with patch.object(judging, "assess_parts", score):
        posts = yeoron.analyze(stream, folder).posts
    return posts, clocks() - started, sum(scoring)


def peer_seconds(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(PEER), AutoModel.from_pretrained(PEER).eval()
    started = clocks()
    tokens = sorted(tokenizer(texts, truncation=True, max_length=128)["input_ids"], key=len)
    size = min(32, max(1, len(texts) // 40))  # Keeps the padding of a small sample small.
    with torch.inference_mode():
        for at in range(0, len(tokens), size):
            model(**tokenizer.pad({"input_ids": tokens[at : at + size]}, return_tensors="pt"))
    return (clocks() - started) * PEER_POSTS / len(texts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path)
    parser.add_argument("--peer-posts", type=int, default=PEER_POSTS)
    parser.add_argument("--output", type=Path, help="Keep the run folder here.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.output or Path(scratch)
        posts, whole, scoring = timed_run(arguments.stream, folder)
        page = (folder / "report.html").stat().st_size / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{posts.height:,} posts: page {page:.1f} MB, peak memory {peak:.2f} GB")
    print(f"scoring {shown(scoring)}, everything else {shown(whole - scoring)}", flush=True)
    if arguments.peer_posts:
        peer = peer_seconds(posts["text"].sample(arguments.peer_posts, seed=0).to_list())
        by_clock, by_processor = peer / (whole - scoring)
        print(f"{PEER} on 3,000: {shown(peer)}, {by_clock:.1f} ({by_processor:.1f}) times the rest")
