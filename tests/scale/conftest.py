import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from yeoron.engine.store import Shelf

WORDS = "love hate great awful budget railway tram vote mayor plan shame thanks never today"
# Small chunks, so that a few posts make a run with many steps.
IN_STEPS = """
import sys, time
from yeoron.cli import main
from yeoron.engine import scoring, store
scoring._CHUNK_BYTES, put = 2_000, store.Shelf.put
store.Shelf.put = lambda *given: (put(*given), time.sleep(float(sys.argv[1])))
main(sys.argv[2:])
"""


@pytest.fixture
def export(tmp_path):
    """Write a file of distinct posts, twenty a day, and give its path."""

    def write(name, numbers):
        rows = [
            {
                "date": date(2025, 3, 3) + timedelta(number // 20),
                "title": f"Council debates the tram, part {number // 7}",
                "text": " ".join(random.Random(number).sample(WORDS.split(), 4)) + f" {number}",
                "author": f"writer {number % 31}",
            }
            for number in numbers
        ]
        pl.DataFrame(rows).write_csv(tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def scored(monkeypatch):
    """Call it for the number of answers that the models worked out since the last call."""
    counts, put = [], Shelf.put

    def counting(shelf, digests, answers):
        counts.append(len(answers))
        put(shelf, digests, answers)

    def since_last():
        total = sum(counts)
        counts.clear()
        return total

    monkeypatch.setattr(Shelf, "put", counting)
    return since_last


@pytest.fixture
def same_tables():
    def check(one, other):
        # Single precision rounds a post's scores by about 1e-7, differently in another batch.
        alike = partial(assert_frame_equal, abs_tol=1e-6)
        alike(*(pl.read_parquet(folder / "posts.parquet") for folder in (one, other)))
        for name in ("daily", "forecast", "turning_points", "skipped"):
            alike(*(pl.read_csv(folder / f"{name}.csv") for folder in (one, other)))

    return check


@pytest.fixture
def start_run():
    """Start `yeoron run` in a process of its own, and return once it has stored some scores."""
    started = []

    def start(folder, *arguments, pause=0.0, env=None):
        before = stored_in(folder)
        command = [sys.executable, "-c", IN_STEPS, str(pause), "run", "-o", folder, *arguments]
        started.append(subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True))
        deadline = time.monotonic() + 240
        while stored_in(folder) <= before:
            assert time.monotonic() < deadline
            assert started[-1].poll() is None, started[-1].communicate()[1]
            time.sleep(0.05)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def stored_in(folder):
    try:
        address = (folder / ".yeoron" / "scores.sqlite").as_uri() + "?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as store:
            shelves = store.execute("select shelf from forms").fetchall()
            return sum(store.execute(f"select count(*) from {s}").fetchone()[0] for (s,) in shelves)
    except sqlite3.OperationalError:
        return 0
