"""Tone, daily series, forecasts and a report from exports of Korean and English posts."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from yeoron.errors import YeoronError

if TYPE_CHECKING:
    from yeoron import petitions
    from yeoron.analysis import analyze
    from yeoron.bias.auditing import audit
    from yeoron.bias.vectors.debiasing import debias
    from yeoron.corpus import read
    from yeoron.discourse.camps import find_camps
    from yeoron.discourse.recommending import recommend, similar_items
    from yeoron.forecasting import backtest, forecast
    from yeoron.sentiment import evaluate, score, sentences
    from yeoron.series import aggregate
    from yeoron.training.adapting import adapt as adapt
    from yeoron.training.custom import train as train

# Otherwise ONNX Runtime reports to its maker. It looks only here, and only when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "YeoronError",
    "aggregate",
    "analyze",
    "audit",
    "backtest",
    "debias",
    "evaluate",
    "find_camps",
    "forecast",
    "petitions",
    "read",
    "recommend",
    "score",
    "sentences",
    "similar_items",
]

# Loaded on first use, so that `import yeoron` and `yeoron --help` stay instant.
# `adapt` and `train` need the `train` extra, so `import *` leaves them out.
_HOMES = {
    "adapt": "training.adapting",
    "aggregate": "series",
    "analyze": "analysis",
    "audit": "bias.auditing",
    "backtest": "forecasting",
    "debias": "bias.vectors.debiasing",
    "evaluate": "sentiment",
    "find_camps": "discourse.camps",
    "forecast": "forecasting",
    "read": "corpus",
    "recommend": "discourse.recommending",
    "score": "sentiment",
    "sentences": "sentiment",
    "similar_items": "discourse.recommending",
    "train": "training.custom",
}


def __getattr__(name: str) -> Any:
    if name == "petitions":
        return import_module("yeoron.petitions")
    if name not in _HOMES:
        raise AttributeError(f"module 'yeoron' has no attribute {name!r}")
    return getattr(import_module(f"yeoron.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
