"""Runs one ONNX network over texts, in batches of like length on every core."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import polars as pl
from tokenizers import Tokenizer

from yeoron.device import device_in_use
from yeoron.model_folder import ModelFolder
from yeoron.sentiment.windows import Windows, cut

BATCH_TOKENS = 512  # Small enough for a batch's activations to stay in the processor's cache.
_SMALL_NETWORK_BYTES = 8_000_000  # Such a network is narrow, and twice as many fit.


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


def _limit(tokenizer: Tokenizer) -> int:
    assert tokenizer.truncation, "every network's tokenizer is saved with its limit"
    return tokenizer.truncation["max_length"]


def whole_reader(tokenizer: Tokenizer) -> tuple[Tokenizer, int]:
    """Return a copy that cuts nothing, and the most tokens that its network takes at a time."""
    whole = Tokenizer.from_str(tokenizer.to_str())
    whole.no_truncation()
    return whole, _limit(tokenizer)


def windows_of(tokenizer: Tokenizer, texts: pl.Series, limit: int) -> Windows:
    """Read every token of `texts`, at most `limit` at a time. `tokenizer` must not truncate."""
    flat = pl.Series([text.replace("\n", " ") for text in texts.to_list()], dtype=pl.String)
    rows, counts = tokenize(tokenizer, flat), np.ones(len(texts), int)
    long = [number for number, row in enumerate(rows) if len(row) > limit]
    if not long:
        return Windows(flat, rows, counts)
    pieces = [[piece] for piece in zip(flat, rows, strict=True)]
    encodings = tokenizer.encode_batch(flat.gather(long).to_list())
    for number, encoding in zip(long, encodings, strict=True):
        pieces[number] = cut(texts[number], encoding, limit)
        counts[number] = len(pieces[number])
    window_texts, window_rows = zip(*chain.from_iterable(pieces), strict=True)
    return Windows(pl.Series(window_texts), list(window_rows), counts)


class Encoder:
    def __init__(self, folder: ModelFolder, name: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder.path / f"{name}.tokenizer.json"))
        self.limit = _limit(self._tokenizer)
        self._tokenizer.no_truncation()
        self._session = folder.session(f"{name}.onnx")
        is_small = (folder.path / f"{name}.onnx").stat().st_size < _SMALL_NETWORK_BYTES
        self._batch_tokens = BATCH_TOKENS * (2 if is_small else 1)

    def windows(self, texts: pl.Series) -> Windows:
        return windows_of(self._tokenizer, texts, self.limit)

    def run(self, texts: pl.Series, output: str = "logits") -> np.ndarray:
        """Return the `logits` or the `pooled` state of each text: the mean of its windows'."""
        windows = self.windows(texts)
        return windows.mean(self.run_rows(windows.rows, [output])[0])

    def run_rows(self, rows: list[list[int]], outputs: list[str]) -> list[np.ndarray]:
        """Return each of `outputs` for rows of token ids, in order, from one pass."""
        tokens = self._batch_tokens * (32 if device_in_use() == "cuda" else 1)
        batches = batch_by_length(np.array([len(row) for row in rows]), tokens)

        def run_batch(batch: np.ndarray) -> list[np.ndarray]:
            return self._session.run(outputs, pad([rows[row] for row in batch]))

        if len(batches) == 1:
            return self._session.run(outputs, pad(rows))
        # Polars counts the cores that this process may really use, inside a container too.
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            results = list(pool.map(run_batch, batches))
        order = np.argsort(np.concatenate(batches))
        return [np.concatenate(output)[order] for output in zip(*results, strict=True)]
