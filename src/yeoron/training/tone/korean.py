"""The Korean encoder: a small BERT with its own vocabulary, started from three kinds of vector."""

import unicodedata

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from yeoron.geometry import unit
from yeoron.sentiment.classes import TONES
from yeoron.training.networks import Classifier, Transformer, pool
from yeoron.training.tone.heads import GROUPS
from yeoron.training.vocabulary import WORD_START, learn_tokenizer, tokens_of

VOCABULARY = 16_000
WIDTH = 256
MAX_TOKENS = 128
_PLACE_COLUMNS = 16
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def build_tokenizer(texts: pl.Series) -> Tokenizer:
    tokenizer = learn_tokenizer(texts, VOCABULARY, longest=7)
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def starting_vectors(tokenizer: Tokenizer, texts: pl.Series) -> dict[str, np.ndarray]:
    """What can be known of each token before any label is seen."""
    tokens = tokens_of(tokenizer)
    words = [token.lstrip(WORD_START) or token for token in tokens]
    return {
        "usage": _usage_vectors(tokenizer, tokens, texts),
        "translation": meanings(MULTILINGUAL, words),
        "morphemes": _morpheme_vectors(words),
    }


def _usage_vectors(tokenizer: Tokenizer, tokens: list[str], texts: pl.Series) -> np.ndarray:
    """Skip-gram vectors over letters (jamo), so that misspellings land near their words."""
    from gensim.models import FastText

    spelled = [unicodedata.normalize("NFD", token) for token in tokens]
    sentences = [
        [spelled[index] for index in encoding.ids]
        for chunk in texts.to_frame().iter_slices(50_000)
        for encoding in tokenizer.encode_batch_fast(chunk.to_series().to_list())
    ]
    model = FastText(
        sentences, vector_size=128, sg=1, window=6, min_count=1, min_n=4, max_n=6, epochs=4,
        sample=1e-4, alpha=0.05, bucket=100_000, workers=1,
    )  # fmt: skip
    return model.wv[spelled]


@torch.no_grad()
def meanings(name: str, words: list[str]) -> np.ndarray:
    """Each word's vector in a model of sentence embeddings."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name, attn_implementation="eager")
    vectors = []
    for start in range(0, len(words), 256):
        batch = tokenizer(words[start : start + 256], padding=True, return_tensors="pt")
        vectors.append(pool(model(**batch)[0], batch["attention_mask"], "mean"))
    return torch.cat(vectors).numpy()


def _morpheme_vectors(words: list[str]) -> np.ndarray:
    """Kiwi's language model knows newspaper Korean; it tells how alike two morphemes are."""
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=1)
    analyses = [[token.id for token in kiwi.tokenize(word) if not token.oov] for word in words]
    known = sorted({morpheme for analysis in analyses for morpheme in analysis})
    anchors = np.random.default_rng(0).choice(known, 320, replace=False).tolist()
    likeness = np.nan_to_num([[kiwi.morpheme_similarity(m, a) for a in anchors] for m in known])
    vectors = dict(zip(known, _principal_components(likeness, 160, whiten=0.75), strict=True))
    summed = np.zeros((len(words), 160))
    for row, analysis in enumerate(analyses):
        for place, morpheme in enumerate(analysis, 1):  # The first carries most of the meaning.
            summed[row] += vectors[morpheme] / place
    return summed


def _principal_components(vectors: np.ndarray, count: int, whiten: float = 0.5) -> np.ndarray:
    """Rows of unit length, with the strongest directions toned down."""
    axes, strengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return unit(axes[:, :count] * strengths[:count] ** (1 - whiten))


def build_classifier(vectors: dict[str, np.ndarray], layers: int = 3) -> Classifier:
    joined = np.hstack([_principal_components(part, 128) for part in vectors.values()])
    start = _principal_components(joined, WIDTH - _PLACE_COLUMNS, whiten=0.25)
    config = BertConfig(
        vocab_size=len(start),
        hidden_size=WIDTH,
        num_hidden_layers=layers,
        num_attention_heads=4,
        intermediate_size=2 * WIDTH,
        max_position_embeddings=MAX_TOKENS,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    model = BertModel(config, add_pooling_layer=False).requires_grad_(False)
    model.embeddings.word_embeddings.weight[:, _PLACE_COLUMNS:] = torch.from_numpy(start)
    model.embeddings.word_embeddings.weight[:, :_PLACE_COLUMNS] = 0
    model.embeddings.dropout.p = 0.1  # Dropout is slow on a processor, so only here.
    _look_at_neighbours(model)
    return Classifier(Transformer(model.requires_grad_()), "mean", GROUPS * len(TONES))


def _look_at_neighbours(model: BertModel) -> None:
    """Start one attention head of each layer on the token before, and one on the token after.

    A new transformer takes long to find word order by itself, and 안, 못 and 없다 need it.
    """
    speeds = 2.8 * 0.62 ** torch.arange(_PLACE_COLUMNS // 2)
    angles = torch.arange(MAX_TOKENS)[:, None] * speeds
    places = torch.stack([angles.cos(), angles.sin()], dim=2).flatten(1)
    model.embeddings.position_embeddings.weight.zero_()[:, :_PLACE_COLUMNS] = 0.2 * places
    for layer in model.encoder.layer:
        attention = layer.attention.self
        for head, step in enumerate([-1, 1]):
            turns = [[[a.cos(), -a.sin()], [a.sin(), a.cos()]] for a in step * speeds]
            first = head * attention.attention_head_size
            block = slice(first, first + _PLACE_COLUMNS), slice(_PLACE_COLUMNS)
            attention.query.weight[block] = 1.2 * torch.block_diag(*torch.tensor(turns))
            attention.key.weight[block] = 1.2 * torch.eye(_PLACE_COLUMNS)
