"""Other forecasters. Each loads itself and returns a function giving task × day × quantile."""

from functools import partial

import numpy as np
import polars as pl

from yeoron.forecasting.windows import LEVELS


def _histories(tasks: pl.DataFrame) -> list[np.ndarray]:
    return [np.array(history, float) for history in tasks["history"].to_list()]


def _in_bounds(tasks: pl.DataFrame, quantiles: np.ndarray) -> np.ndarray:
    top = np.where(tasks["kind"].to_numpy() == "share", 1, np.inf)
    return np.clip(np.sort(quantiles), 0, top[:, None, None])


def chronos(name: str, tasks: pl.DataFrame):
    import torch
    from chronos import BaseChronosPipeline

    pipeline = BaseChronosPipeline.from_pretrained(name, device_map="cpu")
    series = [torch.tensor(history, dtype=torch.float32) for history in _histories(tasks)]
    order = np.argsort([len(history) for history in series])  # So that little is padding.

    def run() -> np.ndarray:
        quantiles = np.empty((len(series), 14, len(LEVELS)))
        for batch in np.array_split(order, len(order) // 64 + 1):
            made, _ = pipeline.predict_quantiles(
                [series[i] for i in batch], prediction_length=14, quantile_levels=LEVELS.tolist()
            )
            quantiles[batch] = [one.reshape(14, -1).numpy() for one in made]
        return _in_bounds(tasks, quantiles)

    return run


def statistical(name: str, tasks: pl.DataFrame):
    from statsforecast import models

    model = getattr(models, name)(season_length=7)
    widths = [20, 40, 60, 80]
    keys = [*(f"lo-{w}" for w in widths[::-1]), "mean", *(f"hi-{w}" for w in widths)]

    def one(history: np.ndarray) -> np.ndarray:
        days, known = np.arange(len(history)), ~np.isnan(history)
        made = model.forecast(np.interp(days, days[known], history[known]), h=14, level=widths)
        return np.stack([np.asarray(made[key]) for key in keys], axis=-1)

    return lambda: _in_bounds(tasks, np.stack([one(history) for history in _histories(tasks)]))


def alone(tasks: pl.DataFrame):
    """Our network from random weights, trained on each task's own history and nothing else."""
    import torch

    from yeoron.forecasting.windows import Panel
    from yeoron.training.forecaster.batches import Examples, Pool
    from yeoron.training.forecaster.learning import Judge, teach
    from yeoron.training.forecaster.network import Network, Shape
    from yeoron.training.forecaster.sources import split_by_day
    from yeoron.training.loop import Schedule

    def one(task: dict) -> np.ndarray:
        table = pl.DataFrame({"y": task["history"], "n": task["posts"]}, {"y": float, "n": float})
        table = table.with_columns(
            ds=pl.lit(task["start"]) + pl.duration(days=pl.int_range(pl.len())),
            is_share=task["kind"] == "share",
            **dict.fromkeys(("unique_id", "source"), pl.lit("one")),
            country=pl.lit(None, pl.String),
        )
        early, weights = split_by_day(0.8), {"one": 1.0}
        judge = Judge(Pool(table, weights, ~early).draw(np.random.default_rng(0), 64))
        torch.manual_seed(0)
        network = Network(Shape.of(judge.inputs))
        teach(network, Pool(table.filter(early), weights), judge, Schedule(60, 3e-3, 5, patience=3))
        panel, unknown = Panel.from_table(table), np.full((1, 28), np.nan)
        last = Examples(
            panel.windows(np.zeros(1, int), panel.last), unknown, unknown, *np.full((2, 1), None)
        )
        inputs, _, _, scale = last.tensors()
        with torch.no_grad():
            return scale.snap(scale.invert(np.sort(network(**inputs)[0][:, :14].numpy())))[0]

    return lambda: np.stack([one(task) for task in tasks.iter_rows(named=True)])


PEERS = {
    "chronos-2": partial(chronos, "amazon/chronos-2"),
    "chronos-bolt": partial(chronos, "amazon/chronos-bolt-small"),
    "auto-ets": partial(statistical, "AutoETS"),
    "auto-theta": partial(statistical, "AutoTheta"),
    "alone": alone,
}
