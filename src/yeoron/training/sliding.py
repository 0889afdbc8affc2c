"""Longformer's attention (Beltagy et al., 2020) for any BERT-family encoder: linear in length.

A token sees those within `window` places of it, and the first token, which sees and is seen by all.
The layer in `transformers` takes only lengths that are a multiple of its window, and its views of
overlapping chunks have no ONNX form; PyTorch's FlexAttention cannot train on a processor. So the
pattern is written here in plain products, and plugged into the library's attention interface.
"""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from transformers import AttentionInterface, AttentionMaskInterface, AutoModelForMaskedLM

from yeoron.errors import YeoronError
from yeoron.training.bases import Base

GLOBAL_TOKENS = 1
_NAME = "sliding"
_FAMILIES = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")
_HIDDEN = -1e4


def sliding_attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor, window: int
) -> Tensor:
    """Tensors are (texts, heads, tokens, width), and `mask` is 1 for each real token."""
    texts, heads, tokens, width = query.shape
    spare = (window - tokens % window) % window

    def blocks(states: Tensor, margin: int) -> Tensor:
        padded = pad(states, (0, 0, margin, spare + margin))
        return padded.reshape(texts, states.shape[1], -1, window, states.shape[3])

    def seen_from_blocks(states: Tensor, local: Tensor) -> Tensor:
        """For each block of queries: the global tokens, and the blocks before, at and after it."""
        near = blocks(local, window)
        first = states[:, :, None, :GLOBAL_TOKENS].expand(-1, -1, near.shape[2] - 2, -1, -1)
        return torch.cat([first, near[:, :, :-2], near[:, :, 1:-1], near[:, :, 2:]], dim=3)

    real = mask[:, None, :, None].to(query.dtype)
    # A global token must not count again among the neighbours.
    neighbours = pad(real[:, :, GLOBAL_TOKENS:], (0, 0, GLOBAL_TOKENS, 0))
    distance = torch.arange(-window, 2 * window) - torch.arange(window)[:, None]
    band = pad((distance.abs() <= window).to(query), (GLOBAL_TOKENS, 0), value=1)
    allowed = seen_from_blocks(real, neighbours).transpose(3, 4) * band

    query = query * width**-0.5
    scores = blocks(query, 0) @ seen_from_blocks(key, key).transpose(3, 4)
    local = (scores + (1 - allowed) * _HIDDEN).softmax(4) @ seen_from_blocks(value, value)
    local = local.reshape(texts, heads, -1, width)[:, :, GLOBAL_TOKENS:tokens]
    scores = query[:, :, :GLOBAL_TOKENS] @ key.transpose(2, 3)
    whole = (scores + (1 - real.transpose(2, 3)) * _HIDDEN).softmax(3) @ value
    return torch.cat([whole, local], dim=2)


def _attend(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, **_: Any
) -> tuple[Tensor, None]:
    window = layer.config.attention_reach  # type: ignore[union-attr]
    return sliding_attention(query, key, value, mask, window).transpose(1, 2), None  # type: ignore[arg-type]


AttentionInterface.register(_NAME, _attend)
# The library's own masks have a row and a column for every token.
AttentionMaskInterface.register(_NAME, lambda attention_mask, **_: attention_mask)


def with_sliding_attention(base: Base, window: int, tokens: int) -> Base:
    """The same weights for `tokens` tokens. As in Longformer, learned positions are repeated."""
    if base.model.config.model_type not in _FAMILIES:
        raise YeoronError(
            f"--attention sliding needs a base of the family {', '.join(_FAMILIES)}, and this one "
            f"is {base.model.config.model_type}. Name another --base."
        )
    config, weights = deepcopy(base.model.config), base.model.state_dict()
    known = config.max_position_embeddings
    config.update({"max_position_embeddings": max(known, tokens + 2), "attention_reach": window})
    first_word = 3 if "roberta" in config.model_type else 1
    places = torch.arange(config.max_position_embeddings)
    places[known:] = first_word + (places[known:] - known) % (known - first_word)
    name = next(name for name in weights if name.endswith("position_embeddings.weight"))
    model = AutoModelForMaskedLM.from_config(config, attn_implementation=_NAME)
    model.load_state_dict(weights | {name: weights[name][places]})
    return Base(model, base.tokenizer)
