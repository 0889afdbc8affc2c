"""What training either language has in common."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from yeoron.sentiment.scoring import ToneReader
from yeoron.series.scale import STANCE
from yeoron.training.tone.sources import digest

FOLDS = 5
UNLABELLED = -100


@dataclass(frozen=True)
class Trained:
    weights: dict[str, np.ndarray]
    unseen: pl.DataFrame
    """Labelled rows with `p_LABEL`, `cues` and `states`, from a model kept from their target.

    Where `split` is dev, it was kept from the whole topic.
    """


def places_in(values: pl.Series, names: tuple[str, ...]) -> np.ndarray:
    places = values.cast(pl.Enum(names)).to_physical().cast(pl.Int64)
    return places.fill_null(UNLABELLED).to_numpy(writable=True)


def fold_of(names: pl.Series) -> np.ndarray:
    return digest(names).str.to_integer(base=16).to_numpy() % FOLDS


def unturned(rows: pl.DataFrame, words: dict[str, Any]) -> pl.DataFrame:
    """The model never reads a target such as "X repeal": it reads X, and swaps the sides."""
    turned = [target for target in rows["target"].unique() if re.search(words["reversal"], target)]
    return rows.filter(~pl.col("target").is_in(turned))


def with_tones(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(tones=ToneReader().tones(rows["text"]))


def scaling_of(cues: np.ndarray) -> dict[str, np.ndarray]:
    return {"mean": cues.mean(axis=0), "spread": cues.std(axis=0) + 0.05}


def with_answers(
    rows: pl.DataFrame, probabilities: np.ndarray, cues: np.ndarray, states: np.ndarray
) -> pl.DataFrame:
    told = pl.DataFrame(probabilities, [f"p_{label}" for label in STANCE.labels], orient="row")
    return rows.hstack(told).with_columns(cues=cues, states=states)
