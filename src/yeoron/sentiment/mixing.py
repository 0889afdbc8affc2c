"""From logits to probabilities, and from the parts of a text to its whole."""

import numpy as np

_LEAST_OPINION = 0.02


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(axis=-1, keepdims=True)


def mix_heads(logits: np.ndarray, labels: int, firming: float = 0.0) -> np.ndarray:
    """Return probabilities. Of several heads, each counts as much as the closing gate says."""
    heads = logits.shape[1] // (labels + 1)
    if not heads:
        return softmax(logits)
    by_head = softmax(logits[:, :-heads].reshape(-1, heads, labels))
    gate = softmax(logits[:, -heads:])
    mixed = (by_head * gate[:, :, None]).sum(axis=1)
    # The other heads lend neutral to angry news comments, which would bias their shares. So the
    # lead of negative, where it leads, widens with the first head's weight. No label changes.
    lead = (mixed[:, 0] / mixed[:, 1:].max(axis=1)).clip(1, 1e9)
    mixed[:, 0] *= lead ** (firming * gate[:, 0])
    return mixed / mixed.sum(axis=1, keepdims=True)


def opinion(probabilities: np.ndarray, labels: list[str]) -> np.ndarray:
    """What each part of a text counts for, so that pages of facts do not drown one verdict."""
    neutral = probabilities[:, labels.index("neutral")] if "neutral" in labels else 0.0
    return np.broadcast_to(_LEAST_OPINION + (1 - neutral) ** 2, len(probabilities))


def shares_within(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Scale `weights` to sum to one in each text. `counts` is how many parts each text has."""
    return weights / np.add.reduceat(weights, np.cumsum(counts) - counts).repeat(counts)


def weighted_means(values: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each text, the mean of its parts' rows."""
    if len(values) == len(counts):
        return values
    weighted = values * shares_within(weights, counts)[:, None]
    return np.add.reduceat(weighted, np.cumsum(counts) - counts).astype(values.dtype)
