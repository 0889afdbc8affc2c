"""The forecaster on the 510 test tasks: score, coverage, calibration and speed, beside its peers.

python benchmarks/forecasting.py                    # ours, beside the losses stored in the tasks
python benchmarks/forecasting.py --peers chronos-2  # and run a peer here, timing both
"""

import argparse
import time
from pathlib import Path

import numpy as np
import polars as pl
from forecasting_peers import PEERS

import yeoron
from yeoron.forecasting import outlook
from yeoron.forecasting.baselines import pinball
from yeoron.forecasting.windows import LEVELS, QUANTILES

TASKS = Path(__file__).resolve().parents[2] / "shared/data/series/tasks.parquet"
KINDS = ("count", "share")


def histories(tasks: pl.DataFrame, kind: str) -> pl.DataFrame:
    """The tasks of one kind as a table of series. It holds none of the actual days."""
    days = pl.int_ranges(pl.col("history").list.len())
    posts = pl.col("posts") if kind == "share" else pl.col("history").list.eval(pl.element() * None)
    return (
        tasks.filter(kind=kind)
        .select("start", unique_id=pl.col("task").cast(pl.String), day=days, y="history", n=posts)
        .explode("day", "y", "n")
        .select("unique_id", "y", "n", ds=pl.col("start") + pl.duration(days="day"))
    )


def ours(tasks: pl.DataFrame, forecaster: Path | None):
    tables = {kind: histories(tasks, kind) for kind in tasks["kind"].unique().sort()}

    def run() -> np.ndarray:
        made = [yeoron.forecast(t, kind=k, forecaster=forecaster) for k, t in tables.items()]
        return pl.concat(made).select(QUANTILES).to_numpy().reshape(tasks.height, 14, 9)

    return run


def timed(run, seconds: float = 2.0) -> tuple[np.ndarray, float, float]:
    """The result, and the best wall and processor time of as many runs as fit in `seconds`."""
    runs = []
    while sum(wall for wall, _ in runs) < seconds:
        wall, processor = time.perf_counter(), time.process_time()
        result = run()
        runs.append((time.perf_counter() - wall, time.process_time() - processor))
    return result, *np.min(runs, axis=0)


def actual_days(tasks: pl.DataFrame) -> np.ndarray:
    return np.array(tasks["actual"].to_list(), float)


def with_results(tasks: pl.DataFrame, quantiles: np.ndarray) -> pl.DataFrame:
    actual = actual_days(tasks)
    held = (quantiles[..., 0] <= actual) & (actual <= quantiles[..., -1])
    return tasks.with_columns(
        loss=np.nanmean(pinball(quantiles, actual), axis=1),
        held=held.sum(axis=1),
        days=(~np.isnan(actual)).sum(axis=1),
    )


def score(loss: str) -> pl.Expr:
    return (pl.col(loss) / pl.col("loss_seasonal_naive")).log().mean().exp()


COVERAGE = pl.col("held").sum() / pl.col("days").sum()


def print_quality(tasks: pl.DataFrame, quantiles: np.ndarray) -> None:
    results = with_results(tasks, quantiles)
    columns = {
        "tasks": pl.len(),
        "yeoron": score("loss"),
        "chronos_2": score("loss_chronos_2"),
        "chronos_bolt": score("loss_chronos_bolt"),
        "last_28_days": score("loss_recent_quantiles"),
        "over_chronos_2": score("loss") / score("loss_chronos_2"),
        "coverage": COVERAGE,
    }
    ways = (pl.lit("all"), pl.col("kind"), pl.col("group"))
    print(pl.concat(results.group_by(group=way).agg(**columns).sort("group") for way in ways))
    actual = actual_days(tasks)
    below = (actual[..., None] <= quantiles)[~np.isnan(actual)].mean(axis=0)
    print(
        "Days at or below:",
        *(f"q{q * 100:.0f} {b:.1%}" for q, b in zip(LEVELS, below, strict=True)),
    )


def print_chance(tasks: pl.DataFrame, forecaster: Path | None) -> None:
    summary = pl.concat(
        outlook(histories(tasks, kind), kind=kind, forecaster=forecaster).summary for kind in KINDS
    ).with_columns(average=np.nanmean(actual_days(tasks), axis=1))
    chance, average = pl.col("chance_higher"), pl.col("average")
    rose = (average > pl.col("recent_average")).cast(pl.Float64)
    print("The chance of a higher 14-day average:")
    print(
        summary.group_by(chance_from=(chance * 5).floor() / 5)
        .agg(tasks=pl.len(), stated=chance.mean(), happened=rose.mean())
        .sort("chance_from")
    )
    print(
        summary.select(
            brier=((chance - rose) ** 2).mean(),
            brier_of_base_rate=rose.var(ddof=0),
            average_in_10_to_90=average.is_between("average_q10", "average_q90").mean(),
        )
    )


def print_peers(tasks: pl.DataFrame, names: list[str], forecaster: Path | None) -> None:
    rows = []
    for name in ["yeoron", *names]:
        run = ours(tasks, forecaster) if name == "yeoron" else PEERS[name](tasks)
        quantiles, wall, processor = timed(run)
        measured = with_results(tasks, quantiles).select(score("loss"), COVERAGE).row(0)
        rows.append((name, *measured, tasks.height / wall, tasks.height / processor))
    names = ["method", "score", "coverage", "series_a_second", "a_processor_second"]
    print(f"Run here, on {tasks.height} tasks:")
    print(
        pl.DataFrame(rows, names, orient="row").with_columns(
            yeoron_is_faster_by=pl.col("series_a_second").first() / pl.col("series_a_second")
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tasks", type=Path, default=TASKS)
    parser.add_argument("--forecaster", type=Path)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=[])
    parser.add_argument("--every", type=int, default=1, help="run the peers on every Nth task")
    options = parser.parse_args()
    tasks = pl.read_parquet(options.tasks).sort("kind", "task")
    with pl.Config(
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=160,
        float_precision=3,
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
    ):
        print_quality(tasks, ours(tasks, options.forecaster)())
        print_chance(tasks, options.forecaster)
        print_peers(tasks.gather_every(options.every), options.peers, options.forecaster)


if __name__ == "__main__":
    main()
