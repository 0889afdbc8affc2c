"""What the benchmarks of scale share: a child process's cost, and the two streams."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
STREAMS = {
    "ko": DATA / "streams" / "ko_news_comments.parquet",
    "en": DATA / "streams" / "en_brexit_tweets.parquet",
}
# A child starts with its parent's memory on its account, so a small process starts and measures it.
_MEASURER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[2:])
_, status, usage = os.wait4(child.pid, 0)
seconds = time.perf_counter() - started
with open(sys.argv[1], "w") as file:
    print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    gigabytes: float
    printed: str

    def __str__(self):
        return (
            f"{self.seconds:.2f} s, {self.processor_seconds:.1f} s of processor time, "
            f"{self.gigabytes:.2f} GB"
        )


def python(*arguments, cores=None):
    """The cost of running Python with these arguments, on the first `cores` cores or on all."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.NamedTemporaryFile("r") as note:
        done = subprocess.run(
            [
                sys.executable,
                "-S",
                "-c",
                _MEASURER,
                note.name,
                sys.executable,
                *map(str, arguments),
            ],
            capture_output=True,
            text=True,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        if done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr[-2000:]}")
        seconds, processor_seconds, kilobytes = map(float, note.read().split())
    return Cost(seconds, processor_seconds, kilobytes / 1e6, done.stdout)


def yeoron(*arguments, cores=None):
    return python("-m", "yeoron", *arguments, cores=cores)


def posts_of(language):
    """A stream's rows that have a text, in a fixed random order, with one row for each text."""
    posts = pl.read_parquet(STREAMS[language]).drop("sentiment", "stance", strict=False)
    posts = posts.drop_nulls("text").unique("text", maintain_order=True)
    return posts.sample(fraction=1, shuffle=True, seed=11)
