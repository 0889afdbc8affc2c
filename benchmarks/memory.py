"""The peak memory of `run` and `score` on one large file of repeated real comments.

    python benchmarks/memory.py --rows 400000 10000000 [--texts 30000] [--format csv]

Every row is another author's post, so none is dropped as a repeat.
"""

import argparse
import shlex
import tempfile
from datetime import timedelta
from pathlib import Path

import polars as pl
from measuring import posts_of, yeoron

from yeoron.output import write_table


def repeated(posts, rows, distinct=False):
    for lap, start in enumerate(range(0, rows, posts.height)):
        yield posts.head(rows - start).with_columns(
            pl.col("date") - timedelta(10 * (lap % 30)),
            pl.format("{} {}", "text", lap) if distinct else "text",
            author=pl.format("writer{}", pl.int_range(pl.len()) + start),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[400_000, 10_000_000])
    parser.add_argument("--texts", type=int, default=300_000, help="How many distinct texts.")
    parser.add_argument("--format", choices=["csv", "parquet"], default="parquet")
    parser.add_argument("--commands", nargs="+", default=["run", "score"])
    parser.add_argument("--distinct", action="store_true", help="Number the repeats of a text.")
    parser.add_argument("--also", default="", help="Further options, such as '--model DIR'.")
    options = parser.parse_args()
    posts = posts_of("ko").head(options.texts)
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, f"posts.{options.format}")
            write_table(repeated(posts, rows, options.distinct), source)
            for command in options.commands:
                output = Path(scratch, "out" if command == "run" else f"out.{options.format}")
                cost = yeoron(command, source, "-o", output, *shlex.split(options.also))
                print(f"{command}, {rows:,} posts, {posts.height:,} texts: {cost}", flush=True)
