"""The shipped stance model, which needs no labels."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import polars as pl

from yeoron.model_folder import ModelFolder
from yeoron.sentiment import embed, open_tone_model
from yeoron.series.scale import Scale
from yeoron.stance.adapting import Evidence


def open_stance_model() -> ModelFolder:
    return open_tone_model()


def tone_evidence(posts: pl.DataFrame) -> Evidence:
    tones = posts["tones"].to_numpy()
    states = embed(posts["text"])
    states /= np.linalg.norm(states, axis=1, keepdims=True) + 1e-9
    return Evidence(posts, np.log(tones + 1e-12), tones, states)


class StanceModel:
    """For now, tone stands in for stance."""

    def reader(self, target: str) -> Callable[[pl.DataFrame], Evidence]:
        def read(posts: pl.DataFrame) -> Evidence:
            seen = tone_evidence(posts)
            return Evidence(posts, np.log(seen.cues[:, [2, 0, 1]] + 0.3), seen.cues, seen.states)

        return read

    def errors(self, scale: Scale, texts: pl.Series) -> dict[str, float]:
        error = 0.25 if scale.name == "stance" else 0.06
        return {**dict.fromkeys(scale.labels, error), "lead": 1.5 * error, "unexplained": 0.7}


@lru_cache(maxsize=1)
def load_stance_model() -> StanceModel:
    return StanceModel()
