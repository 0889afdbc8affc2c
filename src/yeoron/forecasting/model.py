"""The trained network, run by ONNX Runtime, and the choice between it and simpler answers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from yeoron.forecasting.baselines import simple_range
from yeoron.forecasting.features import RECENT, WEEKS, network_inputs
from yeoron.forecasting.scale import Scale
from yeoron.forecasting.windows import FUTURE, LEVELS, Flags, Floats, Windows
from yeoron.model_folder import SHIPPED, ModelFolder, open_model

KIND = "forecaster"
MODEL, SIMPLE, NONE = "model", "simple_range", "none"
DAYS_FOR_MODEL = 14
DAYS_FOR_RANGE = 3
AVERAGE_LEVELS = np.array([0.02, 0.05, *LEVELS, 0.95, 0.98])
_BATCH = 64  # Small enough for a batch's activations to stay in the processor's cache.


def known_days(windows: Windows) -> np.ndarray:
    return (~np.isnan(windows.y)).sum(axis=1)


def fits_model(windows: Windows) -> Flags:
    return (~np.isnan(windows.y[:, -RECENT:])).sum(axis=1) >= DAYS_FOR_MODEL


@dataclass(frozen=True)
class Prediction:
    """One row a window; NaN where its method gives no such answer."""

    method: np.ndarray
    daily: Floats
    """Window, day ahead, quantile."""
    average: Floats
    """The mean of the next 14 days, at `AVERAGE_LEVELS`."""
    attention: Floats
    """On each of the last `WEEKS` weeks, oldest first, adding up to 1."""

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


class Forecaster:
    def __init__(self, folder: ModelFolder, seen_until: str | None = None) -> None:
        """`seen_until` is the last day that it learned from, if users' own series taught it."""
        self.folder = folder
        self.seen_until = seen_until
        self.version = folder.version
        self._session = folder.session()

    def predict(self, windows: Windows, country: str | None = None) -> Prediction:
        if len(windows) <= _BATCH:
            return self._predict(windows, country)
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            parts = pool.map(lambda chunk: self._predict(chunk, country), windows.chunks(_BATCH))
            return Prediction.join(list(parts))

    def _predict(self, windows: Windows, country: str | None) -> Prediction:
        shapes = [(FUTURE, len(LEVELS)), (len(AVERAGE_LEVELS),), (WEEKS,)]
        daily, average, attention = (np.full((len(windows), *shape), np.nan) for shape in shapes)
        modelled = fits_model(windows)
        short = ~modelled & (known_days(windows) >= DAYS_FOR_RANGE)
        if modelled.any():
            ready = windows[modelled]
            scale = Scale.of(ready)
            inputs = network_inputs(ready, scale, [country] * len(ready))
            days, mean, attention[modelled] = self._session.run(None, inputs)
            daily[modelled] = scale.snap(scale.invert(np.sort(days)))
            average[modelled] = scale.invert(np.sort(mean))
        if short.any():
            daily[short] = simple_range(windows[short])
        method = np.select([modelled, short], [MODEL, SIMPLE], NONE)
        return Prediction(method, daily, average, attention)


@cache
def _shipped() -> Forecaster:
    return Forecaster(open_model(SHIPPED / KIND, KIND))


def open_forecaster(forecaster: "str | Path | Forecaster | None" = None) -> Forecaster:
    """The model in a folder, or the shipped one. Its `version` changes whenever answers could."""
    if isinstance(forecaster, Forecaster):
        return forecaster
    if forecaster is None:
        return _shipped()
    folder = open_model(forecaster, KIND)
    return Forecaster(folder, folder.settings["seen_until"])
