"""Shuffled batches of token ids that a step number alone determines."""

import numpy as np
import torch
from torch import Tensor

from yeoron.sentiment.encoder import batch_by_length, pad


def tensors(rows: list[list[int]], device: torch.device | str = "cpu") -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in pad(rows).items()}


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
