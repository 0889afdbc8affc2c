"""Runs one ONNX network over texts, in batches of like length on every core."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import polars as pl
from tokenizers import Tokenizer

from yeoron.model_folder import ModelFolder

BATCH_TOKENS = 512  # Small enough for a batch's activations to stay in the processor's cache.


def tokenize(tokenizer: Tokenizer, texts: pl.Series) -> list[list[int]]:
    # A network needs one token at least, and a tokenizer may drop every character of a text.
    return [encoding.ids or [0] for encoding in tokenizer.encode_batch_fast(texts.to_list())]


def batch_by_length(lengths: np.ndarray, tokens: int) -> list[np.ndarray]:
    """Split row numbers into batches of about `tokens` tokens, padding included."""
    order = np.argsort(-lengths, kind="stable")
    batches, start = [], 0
    while start < len(order):
        rows = max(1, tokens // int(lengths[order[start]]))
        batches.append(order[start : start + rows])
        start += rows
    return batches


def pad(rows: list[list[int]]) -> dict[str, np.ndarray]:
    """Return a network's inputs, padded on the right."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, np.int64)
    ids[mask] = list(chain.from_iterable(rows))
    return {"ids": ids, "mask": mask.astype(np.int64)}


class Encoder:
    def __init__(self, folder: ModelFolder, name: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder.path / f"{name}.tokenizer.json"))
        self._session = folder.session(f"{name}.onnx")

    def run(self, texts: pl.Series, output: str = "logits") -> np.ndarray:
        """Return the `logits` or the `pooled` state of each text, in order."""
        rows = tokenize(self._tokenizer, texts)
        batches = batch_by_length(np.array([len(row) for row in rows]), BATCH_TOKENS)

        def run_batch(batch: np.ndarray) -> np.ndarray:
            return self._session.run([output], pad([rows[row] for row in batch]))[0]

        # Polars counts the cores that this process may really use, inside a container too.
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            results = np.concatenate(list(pool.map(run_batch, batches)))
        return results[np.argsort(np.concatenate(batches))]
