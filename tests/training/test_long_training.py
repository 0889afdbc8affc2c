"""Training on long texts: sliding attention, and windows where attention is full."""

import random

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils.flop_counter import FlopCounterMode
from transformers import LongformerConfig
from transformers.models.longformer.modeling_longformer import LongformerSelfAttention

import yeoron
from yeoron.training.bases import shipped_base
from yeoron.training.batches import tensors
from yeoron.training.networks import Transformer
from yeoron.training.sliding import sliding_attention, with_sliding_attention


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 40), min_size=1, max_size=3), st.integers(1, 45))
def test_the_pattern_is_a_band_and_a_global_token(lengths, window):
    torch.manual_seed(0)
    mask = tensors([[1] * length for length in lengths])["mask"]
    query, key, value = torch.randn(3, len(lengths), 2, max(lengths), 4)
    place = torch.arange(max(lengths))
    allowed = ((place - place[:, None]).abs() <= window) | (place * place[:, None] == 0)
    expected = torch.nn.functional.scaled_dot_product_attention(
        query, key, value, allowed & mask.bool()[:, None, None]
    )
    gaps = sliding_attention(query, key, value, mask, window) - expected
    assert (gaps * mask[:, None, :, None]).abs().max() < 1e-5


@torch.no_grad()
def test_it_agrees_with_longformer():
    torch.manual_seed(0)
    config = LongformerConfig(hidden_size=8, num_attention_heads=2, attention_window=[8])
    layer, states = LongformerSelfAttention(config, 0).eval(), torch.randn(1, 32, 8)
    layer.query_global, layer.key_global, layer.value_global = layer.query, layer.key, layer.value
    is_global = torch.arange(32)[None] == 0
    expected = layer(states, 1e4 * is_global, torch.zeros(1, 32, dtype=bool), is_global, True)[0]
    heads = (
        f(states).view(1, 32, 2, 4).transpose(1, 2) for f in (layer.query, layer.key, layer.value)
    )
    found = sliding_attention(*heads, torch.ones(1, 32), 4).transpose(1, 2).flatten(2)
    assert torch.allclose(found, expected, atol=1e-5)


@pytest.fixture(scope="module")
def korean_base():
    return shipped_base("korean")


@torch.no_grad()
def test_it_equals_full_attention_only_where_the_window_covers_the_text(korean_base):
    inputs = tensors([list(range(5, 105)), list(range(200, 230))])
    real = inputs["mask"].bool()
    full = Transformer(korean_base.model).eval()(**inputs)[real]
    wide, narrow = (
        Transformer(with_sliding_attention(korean_base, window, 4096).model).eval()(**inputs)[real]
        for window in (99, 8)
    )
    assert torch.allclose(wide, full, atol=1e-4)
    assert not torch.allclose(narrow, full, atol=1e-2)


def test_work_and_memory_grow_with_length_and_no_faster(korean_base):
    body = Transformer(with_sliding_attention(korean_base, 64, 4096).model)

    def cost(tokens):
        kept = []
        saving = torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.nbytes), id)
        with FlopCounterMode(display=False) as counter, saving:
            body(**tensors([[7] * tokens]))
        return np.array([counter.get_total_flops(), sum(kept), max(kept)])

    assert (cost(4096) / cost(1024) <= 4.1).all()


@pytest.mark.parametrize(
    "design",
    [
        {"attention": "sliding", "window": 4, "base": "scratch", "pooling": "cls", "epochs": 3},
        {"architecture": "mean", "max_tokens": 16, "epochs": 10},
    ],
    ids=["sliding", "windows"],
)
def test_training_learns_from_the_end_of_a_long_text(tmp_path, posts, design):
    draw = random.Random(0)
    openings = [
        " ".join(draw.choices(["the", "city", "law"], k=draw.randint(20, 45))) for _ in range(300)
    ]
    table = posts(300).with_columns(text=pl.Series(openings) + ". " + pl.col("text"))
    yeoron.train(table[:240], tmp_path / "model", **design)
    assert yeoron.evaluate(table[240:], model=tmp_path / "model")["accuracy"] > 0.9
    together = yeoron.score(table["text"][240:], model=tmp_path / "model")["p_positive"][:3]
    alone = [
        yeoron.score([text], model=tmp_path / "model")["p_positive"][0]
        for text in table["text"][240:243]
    ]
    assert np.allclose(together, alone, atol=0.02)
    assert yeoron.score(["the law " * 2500, "a"], model=tmp_path / "model")["label"].count() == 2
