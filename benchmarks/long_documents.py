"""Long texts: what reading them whole gains, and what sliding attention costs and buys.

python benchmarks/long_documents.py imdb ../shared/data [--reviews N]
python benchmarks/long_documents.py cost
python benchmarks/long_documents.py hyperpartisan ../shared/data [--epochs N] [--only NAME]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer

import yeoron
from yeoron.sentiment import Evaluation, open_tone_model
from yeoron.sentiment.model import model_input
from yeoron.training.bases import shipped_base
from yeoron.training.batches import tensors
from yeoron.training.networks import Transformer
from yeoron.training.sliding import with_sliding_attention

BASE = "sentence-transformers/all-MiniLM-L6-v2"
"""The shipped English encoder, before it learned tone."""


def openings(table: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    """Each text cut after 128 tokens."""
    tokenizer.enable_truncation(128)
    texts = model_input(table["text"]).to_list()
    ends = (max(end for _, end in found.offsets) for found in tokenizer.encode_batch(texts))
    return table.with_columns(text=pl.Series([t[:end] for t, end in zip(texts, ends, strict=True)]))


def accuracy(result: Evaluation) -> str:
    _, value, low, high = result.metrics.row(0)
    return f"{100 * value:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def imdb(options: argparse.Namespace) -> None:
    test = pl.read_parquet(options.data / "labelled/imdb.parquet").filter(split="test")
    test = test.sample(min(options.reviews, test.height), seed=0).select("text", "label")
    tokenizer = Tokenizer.from_file(str(open_tone_model().path / "english.tokenizer.json"))
    for name, table in {"first 128 tokens": openings(test, tokenizer), "whole": test}.items():
        print(f"| {name} | {accuracy(yeoron.evaluate(table))} |", flush=True)


def step_cost(body: Transformer, tokens: int) -> tuple[float, float]:
    """The seconds of a forward and backward pass, and the most megabytes of tensors in it."""
    inputs = tensors([[7] * tokens])

    def step() -> float:
        started = time.process_time()
        body(**inputs).sum().backward()
        return time.process_time() - started

    seconds = min(step() for _ in range(2))
    with torch.profiler.profile(profile_memory=True) as profile:
        step()
    events = [e for e in profile.profiler.kineto_results.events() if e.name() == "[memory]"]
    changes = [event.nbytes() for event in sorted(events, key=lambda event: event.start_ns())]
    return seconds, np.cumsum(changes).max() / 1e6


def cost(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    model = with_sliding_attention(shipped_base(options.language), 64, 4_096).model
    print("| attention | 1,024 tokens | 4,096 tokens | time | memory |\n|---|---|---|---|---|")
    for name, implementation in {"sliding": "sliding", "full": "sdpa"}.items():
        model.set_attn_implementation(implementation)
        short, long = (step_cost(Transformer(model), tokens) for tokens in (1_024, 4_096))
        cells = [f"{seconds:.2f} s, {size:,.0f} MB" for seconds, size in (short, long)]
        growth = [f"×{after / before:.1f}" for before, after in zip(short, long, strict=True)]
        print("|", " | ".join([name, *cells, *growth]), "|", flush=True)


def hyperpartisan(options: argparse.Namespace) -> None:
    table = pl.read_parquet(options.data / "labelled/hyperpartisan.parquet")
    table = table.select("label", "split", text=pl.concat_str("title", "text", separator="\n"))
    designs = {
        "first 128 tokens": (
            openings(table, Tokenizer.from_pretrained(BASE)),
            {"epochs": 2},
        ),
        "MILNET": (table, {"architecture": "milnet"}),
        "sliding attention": (table, {"attention": "sliding", "epochs": options.epochs}),
    }
    for name, (rows, design) in designs.items():
        if not name.startswith(options.only):
            continue
        started = time.process_time()
        with tempfile.TemporaryDirectory() as folder:
            result = yeoron.train(rows, Path(folder, "model"), base=BASE, **design)
        print(
            f"| {name} | {accuracy(result)} | {time.process_time() - started:.0f} s |", flush=True
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (imdb, cost, hyperpartisan)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--reviews", type=int, default=3_000)
    parser.add_argument("--language", choices=["english", "korean"], default="english")
    parser.add_argument("--epochs", type=float, default=1, help="of sliding attention")
    parser.add_argument("--only", default="", help="the start of one design's name")
    given = parser.parse_args()
    parts[given.part](given)
