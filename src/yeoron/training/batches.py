"""Shuffled batches of token ids that a step number alone determines."""

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor

from yeoron.progress import log
from yeoron.sentiment.encoder import batch_by_length, pad, whole_reader, windows_of


def tensors(rows: list[list[int]], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in pad(rows).items()}


def in_windows(rows: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    """Give each window of a long `text` a row of its own, as scoring will read it."""
    whole, limit = whole_reader(tokenizer)
    chunks = []
    for chunk in rows.iter_slices(10_000):
        windows = windows_of(whole, chunk["text"], limit)
        owners = np.arange(chunk.height).repeat(windows.counts)
        chunks.append(chunk[owners].with_columns(text=windows.texts))
    pieces = pl.concat(chunks)
    if pieces.height > rows.height:
        log.info(f"{rows.height:,} texts are read as {pieces.height:,} windows of {limit} tokens.")
    return pieces


def plan_batches(
    lengths: np.ndarray, repeats: np.ndarray, epochs: float, tokens: int, seed: int
) -> list[np.ndarray]:
    """Return the rows of every step. A row comes `repeats` times an epoch, on average."""
    random = np.random.default_rng(seed)
    # Each row keeps its phase, so one that is due every third epoch comes in just one of three.
    phase = random.random(len(lengths))
    plan: list[np.ndarray] = []
    for epoch in range(int(np.ceil(epochs))):
        due = np.floor(phase + repeats * min(epoch + 1, epochs)) - np.floor(phase + repeats * epoch)
        rows = random.permutation(np.repeat(np.arange(len(lengths)), due.astype(int)))
        batches = batch_by_length(lengths[rows], tokens)
        plan += [rows[batches[index]] for index in random.permutation(len(batches))]
    return plan or [np.flatnonzero(repeats)[:1]]
