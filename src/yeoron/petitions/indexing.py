"""An inverted index of petitions' grams, scored by BM25."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array

from yeoron.model_folder import CARD, check_destination, open_model, saving_model
from yeoron.petitions.grams import BUCKETS, count_grams, damped, largest
from yeoron.petitions.storing import flatten, rebuild
from yeoron.petitions.table import Reading, open_petitions, whole_texts

KIND = "petition index"
_ARRAYS, _TABLE = "index.safetensors", "petitions.parquet"
_KEPT, _ASKED = 800, 300
"""The most telling grams of a petition in the index, and of one that is looked for."""
_CARD = "# An index of petitions\n\nFor `yeoron petitions similar`. It holds their whole table.\n"


@dataclass(frozen=True)
class Postings:
    bounds: np.ndarray
    """Where each bucket's stretch of `rows` and `weights` starts."""
    rows: np.ndarray
    weights: np.ndarray
    rarity: np.ndarray
    mean_length: float

    @classmethod
    def of(cls, texts: pl.Series) -> "Postings":
        counts = count_grams(texts)
        uses = np.zeros(BUCKETS, np.float32)
        np.add.at(uses, counts.indices, np.float32(1))
        rarity = np.log((len(texts) + 1) / (uses + np.float32(0.5)))
        mean_length = max(1.0, float(counts.sum(axis=1).mean()))
        weights = _saturated(counts, mean_length)
        kept = largest(weights * rarity[counts.indices], counts.indptr, _KEPT)
        by_row = csr_array((weights * kept, counts.indices, counts.indptr), counts.shape)
        by_row.eliminate_zeros()
        by_bucket = by_row.tocsc()
        return cls(by_bucket.indptr, by_bucket.indices, by_bucket.data, rarity, mean_length)

    def likeness(self, counts: csr_array, size: int) -> np.ndarray:
        """For one text, the share of its weight that each of `size` rows matches. A copy has 1."""
        weights, rarity = _saturated(counts, self.mean_length), self.rarity[counts.indices]
        asked = largest(weights * rarity, counts.indptr, _ASKED)
        buckets, weights = counts.indices[asked], weights[asked]
        importance = (rarity * damped(counts.data))[asked]
        scores = np.zeros(size, np.float32)
        for bucket, weight, worth in zip(buckets, weights, importance, strict=True):
            found = slice(self.bounds[bucket], self.bounds[bucket + 1])
            np.add.at(scores, self.rows[found], worth * np.minimum(self.weights[found], weight))
        return scores / (importance @ weights)


def _saturated(counts: csr_array, mean_length: float) -> np.ndarray:
    """BM25's weight of each count, from 1 to 255."""
    slack = (0.3 + 0.9 * counts.sum(axis=1) / mean_length).astype(np.float32)
    shares = counts.data / (counts.data + np.repeat(slack, np.diff(counts.indptr)))
    return (1 + 254 * shares).astype(np.uint8)


@dataclass(frozen=True, repr=False)
class PetitionIndex:
    name: str
    table: pl.DataFrame
    """The rows as they were read."""
    columns: dict[str, str | None]
    postings: Postings

    def save(self, path: str | Path) -> None:
        arrays = flatten(self.postings, "postings")
        settings = {"columns": self.columns, "mean_length": arrays.pop("postings.mean_length")}
        with saving_model(path, KIND, settings) as folder:
            (folder / _ARRAYS).write_bytes(save(arrays))
            self.table.write_parquet(folder / _TABLE)
            (folder / CARD).write_text(_CARD, encoding="utf-8")

    def __repr__(self) -> str:
        return f"An index of {self.table.height:,} petitions"


def index(
    petitions: Any, output: str | Path | None = None, **reading: Unpack[Reading]
) -> PetitionIndex:
    """Index a file or frame of petitions for `similar`, and save it to `output` if given."""
    if output is not None:
        check_destination(output)
    table = open_petitions(petitions, **reading)
    postings = Postings.of(whole_texts(table.texts()))
    found = PetitionIndex(table.name, table.table, table.columns, postings)
    if output is not None:
        found.save(output)
    return found


def load_index(path: str | Path) -> PetitionIndex:
    """Open a folder that `index` wrote."""
    folder = open_model(path, KIND)
    leaves = load_file(folder.path / _ARRAYS)
    postings = rebuild(
        Postings, "postings", leaves | {"postings.mean_length": folder.settings["mean_length"]}
    )
    table = pl.read_parquet((folder.path / _TABLE).read_bytes())
    return PetitionIndex(str(path), table, folder.settings["columns"], postings)
