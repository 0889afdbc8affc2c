"""Vectors for Korean word pieces and marks, from the first layer of XLM-RoBERTa."""

import re

import numpy as np
import polars as pl
from transformers import AutoModel, AutoTokenizer

from yeoron.geometry import unit
from yeoron.petitions.grams import damped
from yeoron.petitions.vectors import WordVectors, count_words
from yeoron.training.rounding import in_int8

BASE = "FacebookAI/xlm-roberta-base"
WIDTH = 256
_PIECE = r" ?([가-힣ㄱ-ㅣ]+|[^\w\s]{1,3}|\d{1,2})| "


def learn_pieces(openings: pl.Series) -> WordVectors:
    """`openings` choose the pieces, and the axes that are kept."""
    vocabulary = AutoTokenizer.from_pretrained(BASE).get_vocab()
    ids = {token.replace("▁", " "): place for token, place in sorted(vocabulary.items())}
    pieces = sorted((piece for piece in ids if re.fullmatch(_PIECE, piece)), key=len, reverse=True)
    pieces = np.array(pieces)[count_words(openings, pieces).sum(axis=0) > 0].tolist()
    layer = AutoModel.from_pretrained(BASE, use_safetensors=True).get_input_embeddings()
    vectors = layer.weight.detach().numpy()[[ids[piece] for piece in pieces]]
    vectors = unit(vectors - vectors.mean(axis=1, keepdims=True))

    counts = count_words(openings, pieces)
    counts.data = damped(counts.data)
    means = counts @ vectors / counts.sum(axis=1)[:, None]
    vectors = (vectors - means.mean(axis=0)) / means.std(axis=0)
    whole, steps = in_int8((vectors @ np.linalg.eigh(np.corrcoef(means.T))[1][:, -WIDTH:]).T)
    return WordVectors(
        np.frombuffer("\n".join(pieces).encode(), np.uint8),
        np.ascontiguousarray(whole.T),
        steps[0].astype(np.float32),
        np.zeros(WIDTH, np.float32),
    )
