"""Every command and Python function at three sizes, with peak memory, and a peer where one exists.

    python benchmarks/sweep.py [JOB...] [--sizes 100 10000 100000] [--kinds ko-short] [--limit 60]

A command is timed whole. A function and a peer are timed from the call to its end, in a new
process that has imported them. `growth` is the time over that of the size before, scaled to a
tenfold step. A size that would take longer than `--limit` seconds is left out, and says so.
"""

import argparse
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import sweep_inputs as inputs
from measuring import STREAMS, python, yeoron


@dataclass(frozen=True)
class Job:
    make: object
    """Gives the input table. In the lines below, IN is its file and OUT a name that is free."""
    command: str
    call: str
    kinds: tuple = inputs.KINDS
    peer: tuple = ()
    """Its name, what is not timed, what is, and the most rows that it is given."""
    first: str = ""
    """A command that must have run before, on the 300 rows in FIRST."""
    suffix: str = "csv"


ONE = ("ko-short",)
PANDAS = "import pandas as pd"
XLM_R = (
    "xlm-roberta-base",
    "import polars as pl; from report import *",
    "seconds = peer_seconds(pl.read_csv(IN)['text'].to_list())[0] / PEER_POSTS * ROWS",
    100,
)
JOBS = {
    "read": Job(
        inputs.posts,
        "read IN -o OUT.parquet",
        "read(IN)",
        peer=("pandas", PANDAS, "pd.read_csv(IN, parse_dates=['date']).drop_duplicates()", None),
    ),
    "score": Job(inputs.posts, "score IN -o OUT.parquet", "score(IN)", peer=XLM_R),
    "score-target": Job(
        inputs.posts, "score IN --target TARGET -o OUT.parquet", "score(IN, target=TARGET)"
    ),
    "run": Job(inputs.posts, "run IN -o OUT", "analyze(IN, OUT)"),
    "sentences": Job(inputs.posts, "sentences IN -o OUT.parquet", "sentences(IN)"),
    "label": Job(inputs.posts, "label IN -n 50 -o OUT.xlsx", "stance.label(IN, n=50)", ONE),
    "evaluate": Job(inputs.labelled, "evaluate IN", "evaluate(IN)"),
    "series": Job(
        inputs.labelled,
        "series IN -o OUT.csv",
        "aggregate(IN)",
        ONE,
        (
            "pandas",
            PANDAS,
            "t = pd.read_csv(IN, parse_dates=['date']); pd.crosstab(t['date'], t['label'])",
            None,
        ),
    ),
    "forecast": Job(
        inputs.series, "forecast IN --kind count -o OUT.csv", "forecast(IN, kind='count')", ONE
    ),
    "backtest": Job(inputs.series, "backtest IN", "backtest(IN)", ONE),
    "audit": Job(inputs.posts, "bias audit IN", "audit(IN)", inputs.KINDS[:2]),
    "petitions-fit": Job(inputs.petitions, "petitions fit IN -o OUT", "petitions.fit(IN, OUT)"),
    "petitions-predict": Job(
        inputs.petitions,
        "petitions predict IN --model MODEL -o OUT.parquet",
        "petitions.predict(IN, MODEL)",
        first="petitions fit FIRST --no-page -o MODEL",
    ),
    "petitions-factors": Job(
        inputs.petitions, "petitions factors IN -o OUT.parquet", "petitions.factors(IN)"
    ),
    "petitions-index": Job(
        inputs.petitions, "petitions index IN -o OUT", "petitions.index(IN, OUT)"
    ),
    "petitions-similar": Job(
        inputs.petitions, "petitions similar IN --row 1", "petitions.similar(IN, row=1)"
    ),
    "camps": Job(inputs.votes, "camps IN -o OUT", "find_camps(IN)", ONE),
    "recommend": Job(inputs.votes, "recommend IN -o OUT.csv", "recommend(IN)", ONE),
    "similar-items": Job(
        inputs.votes, "recommend IN --like 1 -o OUT.csv", "similar_items(IN)", ONE
    ),
    "debias": Job(
        inputs.vectors, "bias debias IN -o OUT.parquet", "debias(IN)", ONE, suffix="parquet"
    ),
    "train": Job(
        inputs.labelled, "train IN --epochs 1 -o OUT", "train(IN, OUT, epochs=1)", inputs.KINDS[:2]
    ),
    "adapt": Job(
        inputs.posts, "adapt IN --epochs 1 -o OUT", "adapt(IN, OUT, epochs=1)", inputs.KINDS[:2]
    ),
    "train-forecaster": Job(
        inputs.series,
        "train forecaster IN --steps 20 -o OUT",
        "training.forecaster.train_forecaster([IN], OUT, steps=20)",
        ONE,
    ),
}
TIMED = """
import sys, time
sys.path.append({here!r})
globals().update({names!r})
{setup}
seconds, started = None, getattr(time, CLOCK)()
{work}
print(seconds or getattr(time, CLOCK)() - started)
"""


def timed(setup, work, names):
    script = TIMED.format(here=str(Path(__file__).parent), names=names, setup=setup, work=work)
    cost = python("-c", script)
    return float(cost.printed.split()[-1]), cost.gigabytes


def by_command(line, names):
    words = [names[w[:3]] + w[3:] if w[:3] == "OUT" else names.get(w, w) for w in shlex.split(line)]
    cost = yeoron(*words)
    return cost.processor_seconds if names[
        "CLOCK"
    ] == "process_time" else cost.seconds, cost.gigabytes


def by_function(call, names):
    module, _, function = f"yeoron.{call.partition('(')[0]}".rpartition(".")
    return timed(f"from {module} import {function}", function + call[call.index("(") :], names)


def show(name, kind, rows, *rest):
    cells = [f"{cell:.2f}" if isinstance(cell, float) else cell for cell in rest]
    cells = [name, kind, f"{rows:,}", *cells, *[""] * (4 - len(cells))]
    print(f"| {' | '.join(cells)} |", flush=True)


def sweep(name, job, kind, options, scratch):
    before = {}
    for rows in options.sizes:
        source = scratch / f"{rows}.{job.suffix}"
        doors = {door: DOORS[door] for door in options.doors}
        too_long = any(_expected(runs, rows) > options.limit for runs in before.values())
        if too_long:
            show(name, kind, rows, f"left out: over {options.limit:.0f} s")
            break
        getattr(job.make(kind, rows), f"write_{job.suffix}")(source)
        target = "최저임금 인상" if kind.startswith("ko") else "the minimum wage"
        names = {"IN": str(source), "ROWS": rows, "TARGET": target, "MODEL": str(scratch / "model")}
        names["CLOCK"] = "process_time" if options.processor else "perf_counter"
        if job.first and not before:
            job.make(kind, 300).write_csv(names.setdefault("FIRST", str(scratch / "first.csv")))
            by_command(job.first, names)
        for door, measure in doors.items():
            line = job.command if door == "command" else job.call
            try:
                seconds, memory = measure(line, names | {"OUT": str(scratch / f"{door}{rows}")})
            except RuntimeError as error:
                show(name, kind, rows, door, str(error).strip().splitlines()[-1])
                continue
            growth = ""
            if runs := before.setdefault(door, []):
                smaller, sooner = runs[-1]
                growth = f"{(seconds / sooner) ** (1 / np.log10(rows / smaller)):.1f}"
            runs.append((rows, seconds))
            show(name, kind, rows, door, seconds, memory, growth)
        if job.peer and options.peers and rows <= (job.peer[3] or rows):
            seconds, memory = timed(*job.peer[1:3], names)
            show(name, kind, rows, job.peer[0], seconds, memory)


def _expected(runs, rows):
    """Seconds, from the last two sizes. One size alone cannot tell start-up from work."""
    return np.polyval(np.polyfit(*zip(*runs[-2:], strict=True), 1), rows) if len(runs) > 1 else 0


def streams(scratch):
    """`score` takes one file, so it gets both streams in one."""
    both = scratch / "both.parquet"
    texts = (pl.read_parquet(path, columns=["text"]) for path in STREAMS.values())
    (table := pl.concat(texts)).write_parquet(both)
    for command, files, output in [
        ("read", STREAMS.values(), "posts.parquet"),
        ("score", [both], "scored.parquet"),
        ("run", STREAMS.values(), "run"),
    ]:
        cost = yeoron(command, *files, "-o", scratch / output)
        show(command, "both streams", table.height, "command", cost.seconds, cost.gigabytes)


DOORS = {"command": by_command, "python": by_function}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"Default: all of {', '.join(JOBS)}, streams.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 100_000])
    parser.add_argument("--kinds", nargs="+", choices=inputs.KINDS, default=inputs.KINDS)
    parser.add_argument("--doors", nargs="+", choices=DOORS, default=list(DOORS))
    parser.add_argument("--limit", type=float, default=float("inf"))
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    parser.add_argument("--processor", action="store_true", help="Count processor time instead.")
    arguments = parser.parse_args()
    print("| job | input | rows | through | seconds | peak GB | growth |\n" + "|---" * 7 + "|")
    for job_name in arguments.jobs or [*JOBS, "streams"]:
        chosen = JOBS.get(job_name)
        if job_name == "streams":
            with tempfile.TemporaryDirectory() as folder:
                streams(Path(folder))
            continue
        for input_kind in [
            k for k in JOBS[job_name].kinds if k in arguments.kinds or chosen.kinds == ONE
        ]:
            with tempfile.TemporaryDirectory() as folder:
                sweep(job_name, chosen, input_kind, arguments, Path(folder))
