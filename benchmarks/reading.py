"""Time reading posts beside pandas, on the same files in the same run.

    python benchmarks/reading.py [--rows 1000000] [--texts FILE] [--kinds csv jsonl]

Without --texts the posts are made up: half Korean, half English, some with commas, quotation
marks and line breaks. One row in twenty is saved twice.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import yeoron
from yeoron.corpus import read_table, texts_of
from yeoron.output import write_table

WORDS = (
    "임대차 법안을 국회가 정말 세입자는 집주인도 월세만 오르고 반대합니다 찬성 ㅋㅋㅋ 아니, 왜?",
    'the lease bill will raise rents, "again" tenants landlords #housing deserve better now!\n',
)
ISO, KOREAN = "%Y-%m-%d %H:%M:%S", "%Y년 %m월 %d일 %H:%M"
# For each kind of file: its name, its dates, the share of --rows it gets, and pandas' reader.
KINDS = {
    "csv": ("posts.csv", ISO, 1, pd.read_csv),
    "korean-dates": ("posts.csv", KOREAN, 1, pd.read_csv),
    "jsonl": ("posts.jsonl", ISO, 0.2, partial(pd.read_json, lines=True, dtype=False)),
    "xlsx": ("posts.xlsx", ISO, 0.03, pd.read_excel),
}
PANDAS_COMMAND = """
import sys, pandas as pd
table = pd.read_csv(sys.argv[1])
table["date"] = pd.to_datetime(table["date"])
table.drop_duplicates().to_csv(sys.argv[2], index=False)
"""


def make_posts(rows: int, texts: pl.Series | None, spelling: str) -> pl.DataFrame:
    random = np.random.default_rng(0)
    if texts is None:
        made = [" ".join(random.choice(WORDS[n % 2].split(" "), 4 + n % 17)) for n in range(20_000)]
        texts = pl.Series(made)
    number = pl.int_range(rows, eager=True)
    seconds = pl.Series(np.sort(random.integers(0, 90 * 86_400, rows)) + 1_735_689_600)
    posts = pl.DataFrame(
        {
            "id": number + 1_899_000_000_000_000_001,
            "date": pl.from_epoch(seconds).dt.to_string(spelling),
            "author": "user" + pl.Series(random.integers(0, rows // 5, rows)).cast(pl.String),
            "text": texts.gather(random.integers(0, len(texts), rows))
            + " "
            + number.cast(pl.String),
            "likes": random.integers(0, 500, rows),
        }
    )
    return posts[(number - (number % 20 == 19)).to_numpy()]


def save(posts: pl.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        write_table(posts, path)
    else:
        (posts.write_csv if path.suffix == ".csv" else posts.write_ndjson)(path)


def with_pandas(path: Path, reader: Callable[[Path], pd.DataFrame], spelling: str) -> pd.DataFrame:
    table = reader(path)
    table["date"] = pd.to_datetime(table["date"], format=spelling)
    return table.drop_duplicates()


def best_of(repeats: int, *jobs: Callable[[], object]) -> list[float]:
    """The least seconds of each job. They take turns, so that a busy moment favours none."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, seconds, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in seconds]


def show(name: str, rows: int, ours: float, theirs: float) -> None:
    print(f"{name:<14}{rows:>10,}{ours:>10.2f}{theirs:>10.2f}{theirs / ours:>8.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--texts", type=Path, help="a file of real posts to draw the texts from")
    parser.add_argument("--kinds", nargs="+", choices=[*KINDS, "command"], default=["csv"])
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    texts = texts_of(read_table(options.texts)).drop_nulls() if options.texts else None
    print(f"{'':<14}{'rows':>10}{'yeoron s':>10}{'pandas s':>10}{'ratio':>9}")
    for kind in options.kinds:
        name, spelling, share, reader = KINDS.get(kind, KINDS["csv"])
        taken = []
        with tempfile.TemporaryDirectory() as folder:
            path, out = Path(folder, name), Path(folder, "out.csv")
            for rows in (int(options.rows * share) // 10, int(options.rows * share)):
                save(make_posts(rows, texts, spelling), path)
                jobs = [partial(yeoron.read, path), partial(with_pandas, path, reader, spelling)]
                assert len(jobs[0]()) == rows - rows // 20
                if kind == "command":
                    commands = (["-m", "yeoron", "read", path, "-o"], ["-c", PANDAS_COMMAND, path])
                    run = partial(subprocess.run, check=True, capture_output=True)
                    jobs = [partial(run, [sys.executable, *command, out]) for command in commands]
                taken.append(best_of(options.repeats, *jobs))
                show(kind, rows, *taken[-1])
        print(f"{'':<14}ten times the rows took {taken[1][0] / taken[0][0]:.1f} times as long")


if __name__ == "__main__":
    main()
