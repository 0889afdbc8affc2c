"""The two ways to train: from nothing, and onward from the shipped model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import torch

from yeoron.errors import YeoronError
from yeoron.forecasting.model import open_forecaster
from yeoron.forecasting.windows import FORTNIGHT
from yeoron.progress import log
from yeoron.training.forecaster.augment import cut_short
from yeoron.training.forecaster.batches import Pool
from yeoron.training.forecaster.blends import blends
from yeoron.training.forecaster.learning import Judge, calibrate, teach
from yeoron.training.forecaster.network import Network, Shape
from yeoron.training.forecaster.saving import load_network, save_network
from yeoron.training.forecaster.sources import COLUMNS, source_weights, split_by_day
from yeoron.training.forecaster.synthetic import synthetic_series
from yeoron.training.loop import Schedule
from yeoron.training.resuming import checkpoint_folder

PRETRAINING_STEPS, FINE_TUNING_STEPS = 5000, 200
LEAST_GAIN = 0.01
"""A smaller win on a few held-out weeks is luck."""


def pretrain(
    table: pl.DataFrame, names: str, output: Path, steps: int | None, seed: int, device: str
) -> bool:
    with checkpoint_folder(output, table, (steps, seed)) as folder:
        return _pretrain(table, names, output, steps, seed, device, folder / "pretraining")


def _pretrain(
    table: pl.DataFrame,
    names: str,
    output: Path,
    steps: int | None,
    seed: int,
    device: str,
    checkpoint: Path,
) -> bool:
    """Learn on each source's earlier days, choose and calibrate on the rest, then learn on all."""
    steps = steps or PRETRAINING_STEPS
    rng, early = np.random.default_rng(seed), split_by_day(0.88)
    judge = _judge(table, ~early, names, rng, min(6000, 200 + steps), shorten=True)
    torch.manual_seed(seed)
    network = Network(Shape.of(judge.inputs)).to(device)
    mix = {"blends": 0.45, "synthetic": 0.15}
    schedule = Schedule(steps, 3e-3, max(steps // 10, 20), weight_decay=0.1, seed=seed)
    teach(network, _pool(table.filter(early), names, mix, rng, steps), judge, schedule, checkpoint)
    widening = calibrate(network, judge)
    score = judge.score(network)
    log.info(f"On the held-out days the loss is {score:.3f} of the weekly baseline's.")

    last_steps = steps // 8 + 1
    schedule = replace(schedule, steps=last_steps, check_every=last_steps, learning_rate=6e-4)
    network.widen(-widening)
    teach(network, _pool(table, names, mix, rng, steps), judge, replace(schedule, seed=seed + 1))
    network.widen(widening)
    card = (
        f"# Forecaster\n\nTrained from scratch on {names} for {steps:,} steps, with seed {seed}. "
        f"Before it learned from the last 12% of days too, its loss on them was {score:.3f} of the "
        "weekly baseline's.\n"
    )
    settings = {"seen_until": str(table["ds"].max()), "steps": steps, "seed": seed}
    save_network(network, judge.inputs, output, settings, card)
    log.info(f"Saved the model in {output}.")
    return True


def fine_tune(
    table: pl.DataFrame, names: str, output: Path, steps: int | None, seed: int, device: str
) -> bool:
    """Learn on the first 70% of days, stop by the next 15%, and let the last 15% decide."""
    steps = steps or FINE_TUNING_STEPS
    table = table.with_columns(source=pl.lit("own"))  # One calendar, so one cut for all series.
    rng, early, seen = np.random.default_rng(seed), split_by_day(0.7), split_by_day(0.85)
    if table.filter(~seen & pl.col("y").is_not_null())["ds"].n_unique() < FORTNIGHT:
        raise _too_short(names)
    marked = table.with_columns(early=early).filter(seen)
    dev = _judge(marked, ~pl.col("early"), names, rng, 600)
    final = _judge(table, ~seen, names, rng, 1500)
    shipped = open_forecaster().folder
    network = load_network(shipped).to(device)
    before = final.score(network)
    pool = _pool(table.filter(early), names, {"synthetic": 0.2}, rng, steps)
    teach(network, pool, dev, Schedule(steps, 5e-4, min(steps, 25), patience=3, seed=seed))
    after, seen_until = final.score(network), str(marked["ds"].max())
    outcome = (
        f"On the days after {seen_until}, which it never saw, the fine-tuned model's loss is "
        f"{abs(1 - after / before):.1%} {'below' if after < before else 'above'} the shipped one's."
    )
    if not after < (1 - LEAST_GAIN) * before:
        log.warning(f"{outcome} That is no clear win, so nothing was saved: use the shipped model.")
        return False
    card = (
        f"# Forecaster\n\nThe shipped model {shipped.version}, fine-tuned on {names}. {outcome}\n"
    )
    settings = {"seen_until": seen_until, "tuned_from": shipped.version, "seed": seed}
    save_network(network, final.inputs, output, settings, card)
    log.info(f"{outcome} Saved it: use it with --forecaster {output}")
    return True


def _pool(
    table: pl.DataFrame, names: str, mix: dict[str, float], rng: np.random.Generator, steps: int
) -> Pool:
    """The real series, with made-up ones as the given parts of what is drawn."""
    weights = source_weights(table)
    if not len(Pool(table, weights)):
        raise _too_short(names)
    count = min(3 * steps + 100, 15_000)
    tables = [table, synthetic_series(rng, count // 2).select(COLUMNS)]
    if "blends" in mix:
        tables.append(blends(table, rng, count))
    real = 1 - sum(mix.values())
    return Pool(pl.concat(tables), {source: real * w for source, w in weights.items()} | mix)


def _judge(
    table: pl.DataFrame,
    days: pl.Expr,
    names: str,
    rng: np.random.Generator,
    size: int,
    shorten: bool = False,
) -> Judge:
    pool = Pool(table, source_weights(table), days)
    if len(pool):
        examples = pool.draw(rng, size)
        examples = (cut_short(examples, rng) if shorten else examples).usable()
        if len(examples.y):
            return Judge(examples)
    raise _too_short(names)


def _too_short(names: str) -> YeoronError:
    return YeoronError(
        f"{names}: too few days to train on and still hold some out for a fair test. "
        "Give series of 100 days or more, or use the shipped model as it is."
    )
