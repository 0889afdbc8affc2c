from pathlib import Path

import polars as pl

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"


def test_the_shipped_model_meets_its_bar_on_the_tasks(shared, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)

    from forecasting import COVERAGE, ours, score, with_results

    tasks = pl.read_parquet(shared / "data/series/tasks.parquet").sort("kind", "task")
    results = with_results(tasks, ours(tasks, None)())
    assert results.select(score("loss")).item() <= 0.630
    assert 0.77 <= results.select(COVERAGE).item() <= 0.83
    assert results.group_by("kind").agg(COVERAGE)["held"].is_between(0.74, 0.86).all()
    groups = results.filter(pl.len().over("group") >= 50).group_by("group")
    assert groups.agg(score("loss") / score("loss_chronos_2"))["loss"].max() <= 1.03
