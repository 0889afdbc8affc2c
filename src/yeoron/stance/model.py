"""The shipped stance model, which needs no labels."""

import re
from functools import cached_property, lru_cache, partial

import numpy as np
import polars as pl
from safetensors.numpy import load_file

from yeoron.corpus.language import is_korean
from yeoron.geometry import unit
from yeoron.model_folder import SHIPPED, ModelFolder, Portable, open_model
from yeoron.sentiment.encoder import Encoder
from yeoron.series.scale import Scale
from yeoron.stance.adapting import Evidence, Read
from yeoron.stance.english import English, states_of
from yeoron.stance.korean import Korean
from yeoron.stance.posts import main_language

KIND = "stance"
# How labels move the answers, chosen on targets left out of training.
TRUST = 0.5
SAY = {
    "logits": 0.3,
    "states": 1.5,
    "states_by_article": 1.5,
    "headline": 1.0,
    "headline_words": 1.9,
}


def open_stance_model() -> ModelFolder:
    return open_model(SHIPPED / KIND, KIND)


def tone_evidence(posts: pl.DataFrame) -> Evidence:
    tones = posts["tones"].to_numpy()
    # A tone that the model cannot give, as neutral under `binary`, must stay at exactly 0.
    logits = np.where(tones > 0, np.log(tones + 1e-12), -1e4)
    return Evidence(posts, logits, tones, states_of(posts["text"]))


class StanceModel(Portable):
    def __init__(self, folder: ModelFolder) -> None:
        self.folder, self._settings = folder, folder.settings

    @cached_property
    def korean(self) -> Korean:
        weights = load_file(self.folder.path / "korean.safetensors")
        return Korean(self._settings["words"]["korean"], weights, Encoder(self.folder, "korean"))

    @cached_property
    def english(self) -> English:
        weights = load_file(self.folder.path / "english.safetensors")
        return English(self._settings["words"]["english"], weights)

    def reader(self, target: str) -> Read:
        return partial(self._read, target.strip())

    def errors(self, scale: Scale, texts: pl.Series) -> dict[str, float]:
        """The model's typical errors in shares, on unseen collections in the posts' language."""
        return self._settings["errors"][scale.name][main_language(texts)]

    def _read(self, target: str, posts: pl.DataFrame) -> Evidence:
        korean = (is_korean(posts["text"]) | is_korean(posts["title"])).fill_null(False).to_numpy()
        logits, cues, states = np.empty((posts.height, 3)), [], []
        # Each language has its own columns of cues and of states.
        for name, chosen in {"korean": korean, "english": ~korean}.items():
            own_cues, own_states = (
                np.zeros((posts.height, width), np.float32)
                for width in self._settings["widths"][name]
            )
            if chosen.any():
                found = _read_either_way(getattr(self, name), target, posts.filter(chosen))
                logits[chosen], own_cues[chosen], own_states[chosen] = found
            cues.append(own_cues)
            states.append(unit(own_states))
        return Evidence(posts, logits, np.hstack(cues), np.hstack(states), TRUST, SAY)


def _read_either_way(
    language: Korean | English, target: str, posts: pl.DataFrame
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The words of the posts say nothing of "X repeal" that they do not say of "X"."""
    subject = re.sub(language.words["reversal"], "", target, count=1) or target
    logits, cues, states = language.read(posts.with_columns(target=pl.lit(subject)))
    return logits if subject == target else logits[:, [1, 0, 2]], cues, states


@lru_cache(maxsize=1)
def load_stance_model() -> StanceModel:
    return StanceModel(open_stance_model())
