"""A linear model over hashed character n-grams: cheap, and at home in Korean spelling."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.numpy import load_file

LONGEST = 4
UNUSED = 0
"""The bucket of positions between texts. Its weights are zero."""

_FIRST_SYLLABLE, _SYLLABLES, _FINALS = 0xAC00, 11172, 28
_MIX = np.uint32(0x9E3779B1)


def hash_ngrams(texts: pl.Series, count: int, spaces: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Hash into `count` buckets, shaped (kinds of n-gram, positions); also give texts' starts."""
    gap = "\0" * (LONGEST - 1)
    written = texts.to_list() if spaces else [text.replace(" ", "") for text in texts.to_list()]
    padded = [f" {text.lower()} {gap}" for text in written]
    lengths = np.fromiter(map(len, padded), np.int64, len(padded))
    joined = "".join(padded) + gap
    codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    size = len(codes) - (LONGEST - 1)

    # Endings fuse into a stem's last syllable (하, 한, 할), so it also counts without its final.
    syllable = codes - np.uint32(_FIRST_SYLLABLE)
    opened = np.where(syllable < _SYLLABLES, codes - syllable % _FINALS, codes) + np.uint32(1 << 24)
    hashes, prefix = [], np.zeros(size, np.uint32)
    for n in range(LONGEST):
        if n in (1, 2):
            hashes.append((prefix ^ opened[n : n + size]) * _MIX)
        hashes.append((prefix ^ codes[n : n + size]) * _MIX)
        prefix = hashes[-1] ^ (hashes[-1] >> 15)
    buckets = (np.stack(hashes) >> 4) % np.uint32(count)
    buckets[:, codes[:size] == 0] = UNUSED
    return buckets, np.cumsum(lengths) - lengths


@dataclass(frozen=True)
class NgramModel:
    weights: np.ndarray
    """int8, one row a bucket."""
    to_logits: np.ndarray
    bias: np.ndarray
    spaces: np.ndarray | bool = True

    @classmethod
    def load(cls, path: Path) -> "NgramModel":
        return cls(**load_file(path))

    def logits(self, texts: pl.Series) -> np.ndarray:
        buckets, starts = hash_ngrams(texts, len(self.weights), bool(self.spaces))
        by_position = self.weights.take(buckets, axis=0).sum(axis=0, dtype=np.int32)
        lengths = np.diff(starts, append=buckets.shape[1])
        totals = np.add.reduceat(by_position, starts) @ self.to_logits
        return totals / np.sqrt(lengths)[:, None] + self.bias
