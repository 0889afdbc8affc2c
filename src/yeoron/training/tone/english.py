"""The English encoder: MiniLM, with the words that posts use and with emoji."""

import json
import unicodedata
from collections import Counter
from itertools import chain

import polars as pl
import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoTokenizer

from yeoron.sentiment.classes import TONES
from yeoron.sentiment.encoder import tokenize
from yeoron.training.networks import Classifier, Transformer
from yeoron.training.vocabulary import tokens_of

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 15_000
EMOJI = 300
MAX_TOKENS = 128


def build(text_sets: list[pl.Series]) -> tuple[Classifier, Tokenizer]:
    """Keep the tokens that are commonest in `text_sets`, each set counting alike."""
    full = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    full.no_padding()
    model = AutoModel.from_pretrained(
        BASE,
        add_pooling_layer=False,
        attn_implementation="eager",
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    vectors = model.get_input_embeddings().weight.detach()
    chosen = {token: vectors[full.token_to_id(token)] for token in _common_tokens(full, text_sets)}
    marks = pl.concat(text_sets).str.extract_all(r"\p{Extended_Pictographic}").explode()
    emoji = [mark for mark, _ in Counter(marks.drop_nulls()).most_common(EMOJI)]
    for mark in emoji:  # MiniLM has never seen one, so it starts from the words of its name.
        name = full.encode(unicodedata.name(mark, "emoji"), add_special_tokens=False)
        chosen.setdefault(mark, vectors[name.ids].mean(0))

    description = json.loads(full.to_str())
    ids = {token: index for index, token in enumerate(chosen)}
    description["model"]["vocab"], description["added_tokens"] = ids, []
    for name, special in description["post_processor"]["special_tokens"].items():
        special["ids"] = [ids[name]]
    tokenizer = Tokenizer.from_str(json.dumps(description))
    tokenizer.add_tokens(emoji)
    tokenizer.enable_truncation(MAX_TOKENS)

    words = nn.Embedding.from_pretrained(torch.stack(list(chosen.values())), freeze=False)
    model.set_input_embeddings(words)
    positions = model.embeddings.position_embeddings
    positions.weight = nn.Parameter(positions.weight.detach()[:MAX_TOKENS].clone())
    model.config.update({"vocab_size": len(chosen), "max_position_embeddings": MAX_TOKENS})
    return Classifier(Transformer(model), "mean", len(TONES)), tokenizer


def _common_tokens(tokenizer: Tokenizer, text_sets: list[pl.Series]) -> list[str]:
    shares: dict[int, float] = {}
    for texts in text_sets:
        counts = Counter(chain.from_iterable(tokenize(tokenizer, texts)))
        for index, count in counts.items():
            shares[index] = shares.get(index, 0.0) + count / counts.total()
    tokens = tokens_of(tokenizer)
    common = [tokens[i] for i in sorted(shares, key=lambda i: -shares[i])[:WORDS]]
    # Single letters stay, so that a dropped word can still be spelled out.
    letters = [t for t in sorted(tokens) if t.isascii() and len(t.lstrip("#")) < 2]
    return list(dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *common]))
