"""The shipped stance model, which needs no labels."""

import re
from functools import lru_cache, partial

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from yeoron.corpus.language import is_korean
from yeoron.model_folder import SHIPPED, ModelFolder, Portable, open_model
from yeoron.sentiment import embed
from yeoron.series.scale import Scale
from yeoron.stance.adapting import Evidence, Read
from yeoron.stance.cues import SCORES, cues, decide, standard
from yeoron.stance.grams import character_grams, unit_rows
from yeoron.stance.posts import main_language
from yeoron.stance.topics import nearness

KIND = "stance"
BUCKETS = {"korean": 524_287, "english": 131_071}
# Labels soon show which camp is for the target, so those cues get more say in adapting.
_STRESS = {"camp": 4.5, "camp_by_labels": 2.2}


def open_stance_model() -> ModelFolder:
    return open_model(SHIPPED / KIND, KIND)


def states_of(texts: pl.Series) -> np.ndarray:
    """The tone encoder's states, of unit length. A text that repeats is read once."""
    states = embed(texts.unique().sort())[texts.rank("dense").to_numpy() - 1]
    return states / (np.linalg.norm(states, axis=1, keepdims=True) + 1e-9)


def gram_rows(texts: pl.Series, buckets: int) -> csr_array:
    distinct = unit_rows(character_grams(texts.unique().sort(), buckets))
    return distinct[texts.rank("dense").to_numpy() - 1]


def echo(grams: csr_array, titles: pl.Series) -> np.ndarray:
    """How much of its headline each post repeats."""
    return grams.multiply(gram_rows(titles, grams.shape[1])).sum(axis=1)


def tone_evidence(posts: pl.DataFrame) -> Evidence:
    tones = posts["tones"].to_numpy()
    # A tone that the model cannot give, as neutral under `binary`, must stay at exactly 0.
    logits = np.where(tones > 0, np.log(tones + 1e-12), -1e4)
    return Evidence(posts, logits, tones, states_of(posts["text"]))


class Language:
    def __init__(self, words: dict, weights: dict[str, np.ndarray]) -> None:
        self._words, self._weights = words, weights
        self._grams = weights["grams"] * weights["gram_steps"]
        self._topics = weights["topics"] * weights["topic_steps"] if "topics" in weights else None

    def read(
        self, target: str, posts: pl.DataFrame, states: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Logits, and the cues behind them."""
        weights = self._weights
        # The words of the posts say nothing of "X repeal" that they do not say of "X".
        subject = re.sub(self._words["reversal"], "", target.strip(), count=1)
        turned = bool(subject) and subject != target.strip()
        named = pl.Series([subject if turned else target])
        grams = gram_rows(posts["text"], len(self._grams))
        scores = grams @ self._grams + states @ weights["states"] + weights["score_bias"]
        known = posts.hstack(pl.DataFrame(scores, list(SCORES), orient="row")).with_columns(
            echo=echo(grams, posts["title"]),
            likeness=(states - weights["centre"]) @ (states_of(named)[0] - weights["centre"]),
        )
        if self._topics is not None:
            known = known.with_columns(**nearness(self._topics, named, posts))
        values = standard(weights, cues(self._words, named.item(), known).to_numpy())
        logits = decide(weights, values)
        return logits[:, [1, 0, 2]] if turned else logits, values


class StanceModel(Portable):
    def __init__(self, folder: ModelFolder) -> None:
        self.folder, self._settings = folder, folder.settings
        self._languages = {
            name: Language(words, load_file(folder.path / f"{name}.safetensors"))
            for name, words in folder.settings["words"].items()
        }

    def reader(self, target: str) -> Read:
        return partial(self._read, target)

    def errors(self, scale: Scale, texts: pl.Series) -> dict[str, float]:
        """The model's typical errors in shares, on unseen collections in the posts' language."""
        return self._settings["errors"][scale.name][main_language(texts)]

    def stress(self, language: str) -> np.ndarray:
        return np.array([_STRESS.get(cue, 1.0) for cue in self._settings["cues"][language]])

    def _read(self, target: str, posts: pl.DataFrame) -> Evidence:
        states, logits = states_of(posts["text"]), np.empty((posts.height, 3))
        korean = (is_korean(posts["text"]) | is_korean(posts["title"])).fill_null(False).to_numpy()
        blocks = []
        for name, chosen in {"korean": korean, "english": ~korean}.items():
            blocks.append(np.zeros((posts.height, len(self._settings["cues"][name])), np.float32))
            if chosen.any():
                read = self._languages[name].read(target, posts.filter(chosen), states[chosen])
                logits[chosen], blocks[-1][chosen] = read
            blocks[-1] *= self.stress(name)
        return Evidence(posts, logits, np.hstack(blocks), states, trust=0.5)


@lru_cache(maxsize=1)
def load_stance_model() -> StanceModel:
    return StanceModel(open_stance_model())
