"""What reads the posts of one language. Its files load when such a post first comes."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from yeoron.device import Session
from yeoron.model_folder import ModelFolder
from yeoron.sentiment.encoder import Encoder
from yeoron.sentiment.mixing import mix_heads, softmax, weighted_means
from yeoron.sentiment.ngrams import NgramModel
from yeoron.sentiment.segments import split
from yeoron.sentiment.standins import StandIns, load_stand_ins


class Part:
    """An encoder, and any n-gram models beside it. It reads a long text window by window."""

    def __init__(self, folder: ModelFolder, settings: dict[str, Any]) -> None:
        self.folder, self.settings = folder, settings

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.folder, self.settings["name"])

    @cached_property
    def ngrams(self) -> dict[str, NgramModel]:
        files = sorted(self.folder.path.glob(f"{self.settings['name']}.*.safetensors"))
        return {file.suffixes[0][1:]: NgramModel.load(file) for file in files}

    @cached_property
    def stand_ins(self) -> StandIns | None:
        return load_stand_ins(self.folder, self.settings["name"])

    def as_read(self, texts: pl.Series) -> pl.Series:
        return self.stand_ins.hide(texts) if self.stand_ins else texts

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        blend, labels = self.settings, self.folder.settings["labels"]
        windows = self.encoder.windows(self.as_read(texts))
        [logits] = self.encoder.run_rows(windows.rows, ["logits"])
        logits = logits * blend["encoder"] + blend["bias"]
        for name, factors in blend.get("ngrams", {}).items():
            logits += self.ngrams[name].logits(windows.texts) * factors
        answers = mix_heads(logits, len(labels), blend.get("firming", 0.0))
        return windows.verdicts(answers, labels)


class DocumentPart(Part):
    """MILNET or HierNet: an encoder of segments, and a network that weighs them."""

    @cached_property
    def _weigher(self) -> Session:
        return self.folder.session(f"{self.settings['name']}.attention.onnx")

    def probabilities(self, texts: pl.Series) -> np.ndarray:
        segments = split(texts, self.folder.settings["unit"])
        counts = np.bincount(segments["number"].to_numpy())
        whole = self._whole(*self._weigh(segments["text"], counts), counts)
        return softmax(np.log(whole + 1e-9) * self.settings["encoder"] + self.settings["bias"])

    def read_segments(self, segments: pl.Series, counts: np.ndarray) -> np.ndarray:
        """Return each segment's probabilities, and in a last column its gate, from 0 to 1."""
        logits, gates = self._weigh(segments, counts)
        if self.folder.settings["architecture"] == "milnet":
            return np.column_stack([softmax(logits), gates])
        # HierNet classifies only the whole, so its segments differ in attention alone.
        whole = self._whole(logits, gates, counts)
        return np.column_stack([whole.repeat(counts, axis=0), gates])

    def _weigh(self, segments: pl.Series, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        windows = self.encoder.windows(self.as_read(segments))
        logits, states = map(
            windows.mean, self.encoder.run_rows(windows.rows, ["logits", "pooled"])
        )
        gates = [
            self._weigher.run(["gates"], {"segments": own[None]})[0][0]
            for own in np.split(states, np.cumsum(counts)[:-1])
        ]
        return logits, np.concatenate(gates, dtype=float)

    def _whole(self, logits: np.ndarray, gates: np.ndarray, counts: np.ndarray) -> np.ndarray:
        if self.folder.settings["architecture"] == "milnet":
            return weighted_means(softmax(logits), gates, counts)
        # The head is linear, so these are the logits of the segments' pooled vector.
        return softmax(weighted_means(logits, gates, counts))
