"""A learned similarity that tells a reworded copy from another post on the same subject.

As in BLEURT, it is learned from synthetic edits. A small network reads the shipped encoder's
states for the two texts beside their shared n-grams.
"""

import hashlib
import json
from functools import cache

import numpy as np
import polars as pl
from safetensors.numpy import load_file

from yeoron.discourse.bleu import Match
from yeoron.geometry import unit
from yeoron.model_folder import MANIFEST, SHIPPED, ModelFolder, open_model

FOLDER = SHIPPED / "similarity"
WEIGHTS = "model.safetensors"


@cache
def open_similarity_model() -> ModelFolder:
    return open_model(FOLDER, "similarity")


def encoder_version() -> str:
    """A digest of the shipped encoders alone, since calibrating them does not move their states."""
    files = json.loads((SHIPPED / "tone" / MANIFEST).read_bytes())["files"]
    digests = "".join(digest for name, digest in sorted(files.items()) if name.endswith(".onnx"))
    return hashlib.sha256(digests.encode()).hexdigest()[:12]


def features_of(matches: list[Match]) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, measures of its shared wording, and how far apart the encoder puts it."""
    from yeoron.sentiment import embed

    texts = pl.Series([text for match in matches for text in match.texts])
    states = unit(embed(texts))
    first, second = states[::2], states[1::2]
    shared = np.array([match.shared for match in matches], dtype=float)
    lengths = np.sort([match.lengths for match in matches], axis=1)
    korean = [[not match.texts[0].isascii()] for match in matches]
    wording = np.hstack(
        [shared / lengths[:, :1], shared / lengths[:, 1:], np.log(lengths) / 4, korean]
    )
    distance = np.abs(first - second) * np.sqrt(states.shape[1])
    return wording.astype(np.float32), distance.astype(np.float32)


def copy_chance(matches: list[Match]) -> np.ndarray:
    """For each pair, the chance that both texts were made from one message."""
    if not matches:
        return np.zeros(0)
    weights = load_file(open_similarity_model().path / WEIGHTS)

    def layer(name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    wording, distance = features_of(matches)
    hidden = layer("hidden", np.hstack([wording, layer("meaning", distance)]))
    return 1 / (1 + np.exp(-layer("output", np.tanh(hidden))[:, 0]))
