"""Tokenizers made for the texts at hand, and word vectors to start from."""

from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import Tensor

from yeoron.bias.vectors.files import read_vectors
from yeoron.errors import YeoronError
from yeoron.progress import log

WORD_START = "▁"
SPECIAL = ["[PAD]", "[UNK]"]
MAX_VECTORS = 200_000
"""Vector files list the commonest words first, and only so many are read."""


def learn_tokenizer(texts: pl.Series, size: int, longest: int = 20) -> Tokenizer:
    """Byte-pair encoding, in which common words stay whole."""
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]", fuse_unk=True))
    # Three of a kind say as much as thirty: ㅋㅋㅋ, ..., !!!
    runs = normalizers.Replace(Regex(r"(?<=(.))(?<=\1\1\1)\1+"), "")
    tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), runs])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Metaspace(WORD_START),
            pre_tokenizers.Split(Regex(rf"{WORD_START}?(?:[가-힣]+|[a-z]+|[0-9]+)"), "isolated"),
        ]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=SPECIAL,
        limit_alphabet=2_200,
        max_token_length=longest,
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def tokens_of(tokenizer: Tokenizer) -> list[str]:
    """Every token, in the order of their ids."""
    ids = tokenizer.get_vocab()
    return sorted(ids, key=ids.__getitem__)


def words_with_vectors(texts: pl.Series, file: Path) -> tuple[Tokenizer, Tensor]:
    """The words of `file`, and the other words that `texts` repeat, which start at random."""
    given = read_vectors(file, limit=MAX_VECTORS)
    words, vectors = given.words, given.matrix
    rows = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
    used = texts.str.to_lowercase().str.extract_all(r"\w+|[^\w\s]+").explode().drop_nulls()
    if not (covered := used.is_in(list(rows)).sum()):
        raise YeoronError(f"{file} has none of the words in these texts. Check its language.")
    log.info(f"{file} has vectors for {covered / len(used):.0%} of the words in these texts.")
    repeated = used.filter(used.is_duplicated()).unique(maintain_order=True)
    vocabulary = list(dict.fromkeys([*SPECIAL, *repeated, *rows]))
    places = np.array([rows.get(word, -1) for word in vocabulary])
    start = 0.1 * torch.randn(len(vocabulary), vectors.shape[1])
    known = places >= 0
    start[torch.from_numpy(known)] = torch.from_numpy(0.3 * vectors[places[known]] / vectors.std())
    ids = {word: index for index, word in enumerate(vocabulary)}
    tokenizer = Tokenizer(models.WordLevel(ids, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer, start
