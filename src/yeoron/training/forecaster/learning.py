"""What the network is taught by, and what it is judged by."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from yeoron.forecasting.baselines import pinball, weekly
from yeoron.forecasting.model import AVERAGE_LEVELS
from yeoron.forecasting.scale import Scale
from yeoron.forecasting.windows import FORTNIGHT, FUTURE, HIGH, LEVELS, LOW, Floats
from yeoron.training.forecaster.augment import augmented
from yeoron.training.forecaster.batches import Examples, Pool
from yeoron.training.forecaster.network import Network
from yeoron.training.loop import Record, Schedule, fit
from yeoron.training.muon import MuonAndAdamW

BATCH = 256
_LEAD_WEIGHTS = torch.where(torch.arange(FUTURE) < FORTNIGHT, 1.0, 0.25)


# Forecasts are judged by each one's loss in ratio to a baseline's, so a calm fortnight counts as
# much as a wild one. Learning only that would narrow the range, so q10 and q90 learn none of it.
_BY_RATIO = torch.tensor([0, 0.65, 0.65, 0.65, 0.65, 0.65, 0.65, 0.65, 0])
_USUAL_LOSS = 0.16


def _pinball(quantiles: Tensor, actual: Tensor, levels: Floats) -> Tensor:
    error = actual - quantiles
    return error * (torch.from_numpy(levels).float() - (error < 0).float())


def _in_own_units(values: Tensor, scale: Scale) -> Tensor:
    """`Scale.invert` with a gradient, up to a shift and a factor for each window."""
    centre, spread, is_share = (
        torch.from_numpy(column).float()[..., None]
        for column in (scale.centre, scale.spread, scale.is_share)
    )
    apart = (2 * values.clamp(-8, 8).sinh() * spread).clamp(-10, 10)
    return torch.where(is_share > 0, (centre + apart).sigmoid(), apart.exp())


def _answers(network: Network, inputs: Iterable[Tensor]) -> list[Tensor]:
    """Only the network runs on a GPU. The losses are cheap, and stay on the processor."""
    device = network.daily.weight.device
    return [answer.cpu() for answer in network(*(x.to(device) for x in inputs))]


def training_loss(network: Network, examples: Examples) -> Tensor:
    inputs, days, mean, scale = examples.tensors()
    daily, average, _ = _answers(network, inputs.values())
    weights = (~days.isnan() * _LEAD_WEIGHTS)[..., None]
    weights, days = weights / weights.sum(1, keepdim=True), days.nan_to_num()[..., None]
    scaled = (_pinball(daily, days, LEVELS) * weights).sum(1)
    own = _pinball(_in_own_units(daily, scale), _in_own_units(days, scale), LEVELS)
    own = (own * weights).sum(1)
    ratio = _USUAL_LOSS * own / (own.detach().mean(1, keepdim=True) + 1e-7)
    return (
        scaled.lerp(ratio, _BY_RATIO).mean() + 0.2 * _pinball(average, mean, AVERAGE_LEVELS).mean()
    )


class Judge:
    """Fixed examples, scored by the geometric mean of loss over the weekly baseline's loss."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples = examples.usable()
        self.inputs, _, _, self.scale = examples.tensors()
        self.actual = examples.y[:, :FORTNIGHT]
        self.baseline = self._losses(weekly(examples.windows, FORTNIGHT))

    def _losses(self, quantiles: Floats) -> Floats:
        return np.nanmean(pinball(quantiles, self.actual), axis=1)

    def quantiles(self, network: Network) -> Floats:
        with torch.no_grad():
            pieces = zip(*(x.split(BATCH) for x in self.inputs.values()), strict=True)
            daily = torch.cat([_answers(network, piece)[0] for piece in pieces])
        return self.scale.snap(self.scale.invert(np.sort(daily[:, :FORTNIGHT].numpy())))

    def log_ratios(self, network: Network) -> Floats:
        # Keeps a flat stretch, which some forecast gets exactly right, from deciding the mean.
        floor = 0.01 * self.baseline + 1e-9
        return np.log((self._losses(self.quantiles(network)) + floor) / (self.baseline + floor))

    def coverage(self, network: Network) -> float:
        quantiles = self.quantiles(network)
        held = (quantiles[..., LOW] <= self.actual) & (self.actual <= quantiles[..., HIGH])
        return float(held[~np.isnan(self.actual)].mean())

    def score(self, network: Network) -> float:
        return float(np.exp(self.log_ratios(network).mean()))


def calibrate(network: Network, judge: Judge) -> float:
    """Move q10 and q90 apart until they hold 80% of the judge's days, and return how far."""
    moved, stride = 0.0, 0.05
    for _ in range(7):
        move = stride if judge.coverage(network) < 0.8 else -stride
        network.widen(move)
        moved, stride = moved + move, stride / 2
    return moved


def teach(
    network: Network, pool: Pool, judge: Judge, schedule: Schedule, checkpoint: Path | None = None
) -> Record:
    def loss_at(step: int) -> Tensor:
        rng = np.random.default_rng([schedule.seed, step])
        # A fixed size lets the matrix kernels be reused from step to step.
        examples = augmented(pool.draw(rng, BATCH + BATCH // 8), rng).usable()
        return training_loss(network, examples[:BATCH])

    inner, rate = ("past.", "future.", "summary.", "layers."), schedule.learning_rate
    optimizer = MuonAndAdamW(network, inner, rate, rate / 2, schedule.weight_decay)
    return fit(
        network, loss_at, lambda: judge.score(network), schedule, checkpoint, optimizer=optimizer
    )
