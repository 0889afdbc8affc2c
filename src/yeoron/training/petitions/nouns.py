"""Vectors for Korean nouns, from the language model inside Kiwi."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
from kiwipiepy import Kiwi

from yeoron.geometry import unit
from yeoron.petitions.grams import damped
from yeoron.petitions.vectors import WordVectors, count_words
from yeoron.training.rounding import in_int8

WIDTH = 128
_TAGS = ("NNG", "NNP", "XR")
_COMMON = 25_000
"""Kiwi numbers its morphemes from the commonest. A rarer one is kept if a petition uses it."""
_ANCHORS = 400
_PARSED = 700
_MOST_WEIGHT = 5


def learn_nouns(texts: pl.Series, others: pl.Series) -> WordVectors:
    """`texts` are whole petitions, which set the weights. `others` only add to the nouns."""
    kiwi = Kiwi(num_workers=1)
    ids: dict[str, int] = {}
    every = kiwi.most_similar_morphemes(kiwi.tokenize("청원")[0].id, top_n=10**6)
    for morpheme in sorted(every, key=lambda morpheme: morpheme.id):
        if morpheme.tag in _TAGS and re.fullmatch("[가-힣]{2,}", morpheme.form):
            ids.setdefault(morpheme.form, morpheme.id)
    nouns, common = sorted(ids, key=len, reverse=True), list(ids)[:_COMMON]
    is_used = count_words(pl.concat([texts, others]), nouns).sum(axis=0) > 0
    kept = (is_used | np.isin(nouns, common)) & _mostly_nouns(kiwi, texts, nouns)
    nouns = np.array(nouns)[kept].tolist()

    counts, vectors = count_words(texts, nouns), _vectors(kiwi, [ids[noun] for noun in nouns])
    uses = np.bincount(counts.indices, minlength=len(nouns))
    weights = np.log(len(texts) / (1 + uses)).clip(0, _MOST_WEIGHT)
    counts.data = damped(counts.data) * weights[counts.indices]
    vectors = vectors @ np.linalg.eigh(np.cov(unit(counts @ vectors).T))[1][:, -WIDTH:]
    whole, steps = in_int8(vectors.T)
    found = WordVectors(
        np.frombuffer("\n".join(nouns).encode(), np.uint8),
        np.ascontiguousarray(whole.T),
        (weights * steps[0]).astype(np.float32),
        np.zeros(WIDTH, np.float32),
    )
    return replace(found, centre=unit(found.points(texts)).mean(axis=0))


def _mostly_nouns(kiwi: Kiwi, texts: pl.Series, nouns: list[str]) -> np.ndarray:
    """False for a rare noun that is spelled like a piece of common words, as 합니다 has."""
    openings = texts.str.head(_PARSED)
    parsed = [
        " ".join(token.form for token in tokens if token.tag in _TAGS)
        for tokens in kiwi.tokenize(openings.to_list())
    ]
    true, found = (count_words(t, nouns).sum(axis=0) for t in (pl.Series(parsed), openings))
    return (true + 1) / (found + 1) > 0.4


def _vectors(kiwi: Kiwi, ids: list[int]) -> np.ndarray:
    """Kiwi tells only cosines. With more anchors than it has dimensions, they give the vectors."""
    anchors = np.random.default_rng(0).choice(len(ids), _ANCHORS, replace=False)
    cosines = np.array([[kiwi.morpheme_similarity(i, ids[a]) for a in anchors] for i in ids])
    sizes, axes = np.linalg.eigh(cosines[anchors])
    vectors = cosines @ (axes[:, sizes > 1e-3] / np.sqrt(sizes[sizes > 1e-3]))
    return unit(vectors - vectors.mean(axis=0))
