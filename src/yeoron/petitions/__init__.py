"""Petitions: how many signatures one will draw, why, and which are like it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from yeoron.petitions.fitting import fit
    from yeoron.petitions.hagen import factors
    from yeoron.petitions.indexing import PetitionIndex, index, load_index
    from yeoron.petitions.model import PetitionModel, load_model
    from yeoron.petitions.predicting import predict
    from yeoron.petitions.search import similar

__all__ = [
    "PetitionIndex",
    "PetitionModel",
    "factors",
    "fit",
    "index",
    "load_index",
    "load_model",
    "predict",
    "similar",
]

# Loaded on first use, so that a search does not wait for what only a fit needs.
_HOMES = {
    "fit": "fitting",
    "factors": "hagen",
    "predict": "predicting",
    "similar": "search",
    **dict.fromkeys(["PetitionIndex", "index", "load_index"], "indexing"),
    **dict.fromkeys(["PetitionModel", "load_model"], "model"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
