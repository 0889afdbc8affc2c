"""What a network can learn from texts that have no labels."""

from typing import Literal

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from yeoron.errors import YeoronError
from yeoron.sentiment.encoder import tokenize
from yeoron.training.bases import Base
from yeoron.training.batches import tensors
from yeoron.training.networks import pool

Objective = Literal["masked", "structural", "causal"]
MASKED_SHARE = 0.15
SHUFFLED_SHARE = 0.05
MIN_PAIRS = 10
_SENTENCE = r"[^.!?。\n]*\w[^.!?。\n]*[.!?。]*"


def next_token_loss(base: Base, states: Tensor, ids: Tensor, mask: Tensor, weight: float) -> Tensor:
    real = mask[:, 1:].bool()
    logits = base.model.get_output_embeddings()(states[:, :-1][real])
    return weight * _mean_loss(logits, ids[:, 1:][real])


def _mean_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Zero, not NaN, for a batch with nothing to predict."""
    return cross_entropy(logits.float(), targets, reduction="sum") / max(1, len(targets))


class Causal(nn.Module):
    """GPT's task: predict each next token. Calling it on row numbers gives their loss."""

    def __init__(self, base: Base, texts: pl.Series) -> None:
        super().__init__()
        self.base, self.model = base, base.model
        self.rows = tokenize(base.tokenizer, texts)

    @property
    def lengths(self) -> np.ndarray:
        return np.array([len(row) for row in self.rows])

    def forward(self, batch: np.ndarray) -> Tensor:
        ids, mask = tensors([self.rows[row] for row in batch], self.model.device).values()
        states = self.model.base_model(input_ids=ids, attention_mask=mask)[0]
        return next_token_loss(self.base, states, ids, mask, weight=1.0)


class Masked(Causal):
    """BERT's task: restore hidden tokens."""

    def __init__(self, base: Base, texts: pl.Series) -> None:
        super().__init__(base, texts)
        self.mask_id = self._special_token("[MASK]", "<mask>")
        self.separator = self._special_token("[SEP]", "</s>")
        self.special = torch.tensor([self.mask_id, self.separator, *base.tokenizer.encode("").ids])

    def _special_token(self, *spellings: str) -> int:
        tokenizer = self.base.tokenizer
        token = next((t for t in spellings if tokenizer.token_to_id(t) is not None), spellings[0])
        tokenizer.add_special_tokens([token])
        if tokenizer.get_vocab_size() > self.model.config.vocab_size:
            self.model.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
        return tokenizer.get_vocab()[token]

    def forward(self, batch: np.ndarray) -> Tensor:
        return self._restore(*tensors([self.rows[row] for row in batch]).values())[0]

    def corrupt(self, ids: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """Return the network's input, and the places where it must tell the original token."""
        chosen = words & (torch.rand(ids.shape) < MASKED_SHARE)
        how, random = torch.rand(ids.shape), torch.randint_like(ids, self.model.config.vocab_size)
        hidden = torch.where(how < 0.8, self.mask_id, torch.where(how < 0.9, random, ids))
        return torch.where(chosen, hidden, ids), chosen

    def _restore(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the loss, and each text's mean state."""
        inputs, chosen = self.corrupt(ids, mask.bool() & ~torch.isin(ids, self.special))
        ids, mask, inputs, chosen = (x.to(self.model.device) for x in (ids, mask, inputs, chosen))
        pooled = []

        # The vocabulary-wide head costs more than a small body, so it sees the chosen places only.
        def keep_chosen(module: nn.Module, arguments: tuple, output: dict[str, Tensor]) -> None:
            pooled.append(pool(output["last_hidden_state"], mask, "mean"))
            output["last_hidden_state"] = output["last_hidden_state"][chosen][None]

        with self.model.base_model.register_forward_hook(keep_chosen):
            logits = self.model(input_ids=inputs, attention_mask=mask).logits[0]
        return _mean_loss(logits, ids[chosen]), pooled[0]


class Structural(Masked):
    """StructBERT's tasks beside masking: restore shuffled trigrams, and order two sentences."""

    def __init__(self, base: Base, texts: pl.Series) -> None:
        super().__init__(base, texts)
        sentences = texts.str.extract_all(_SENTENCE).list.head(8)
        counts = sentences.list.len().to_numpy().astype(int)
        if (counts > 1).sum() < MIN_PAIRS:
            raise YeoronError(
                f"Fewer than {MIN_PAIRS} posts have two sentences, so there is no order to learn. "
                "Choose --objective masked."
            )
        flat = sentences.explode().drop_nulls().str.strip_chars().to_list()
        encodings = base.tokenizer.encode_batch_fast(flat, add_special_tokens=False)
        half = max(1, (self.lengths.max() - 3) // 2)
        self.sentences = [encoding.ids[:half] for encoding in encodings]
        self.first, self.counts = np.cumsum(counts) - counts, counts
        self.opening = base.tokenizer.encode("").ids[:1]
        self.order = nn.Linear(self.model.config.hidden_size, 3)

    def pair(self, row: int, draws: list[float]) -> tuple[list[int], int]:
        """Return a text's tokens and their order. A text of one sentence has none: -1."""
        if self.counts[row] < 2:
            return self.rows[row], -1
        earlier = self.first[row] + int(draws[0] * (self.counts[row] - 1))
        order = int(draws[1] * 3)
        other = int(draws[2] * (len(self.sentences) - self.counts[row]))
        other += self.counts[row] * (other >= self.first[row])
        first, second = [(earlier, earlier + 1), (earlier + 1, earlier), (earlier, other)][order]
        tokens = [*self.sentences[first], self.separator, *self.sentences[second], self.separator]
        return self.opening + tokens, order

    def forward(self, batch: np.ndarray) -> Tensor:
        pairs = list(map(self.pair, batch, torch.rand(len(batch), 3).tolist()))
        loss, pooled = self._restore(*tensors([tokens for tokens, _ in pairs]).values())
        orders = torch.tensor([order for _, order in pairs], device=pooled.device)
        ordering = cross_entropy(
            self.order(pooled).float(), orders, ignore_index=-1, reduction="sum"
        )
        return loss + ordering / len(batch)

    def corrupt(self, ids: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        inputs, chosen = super().corrupt(ids, words)
        # Trigrams lie on a grid, so that none overlap; the grid's start varies from batch to batch.
        start = int(torch.randint(3, ()))
        span = slice(start, start + max(0, ids.shape[1] - start) // 3 * 3)
        if not ids[:, span].numel():
            return inputs, chosen
        trigrams = inputs[:, span].unflatten(1, (-1, 3))
        untouched = (words & ~chosen)[:, span].view_as(trigrams).all(2, keepdim=True)
        shuffle = untouched & (torch.rand(untouched.shape) < 3 * SHUFFLED_SHARE)
        shuffled = trigrams.gather(2, torch.rand(trigrams.shape).argsort(2))
        inputs[:, span] = torch.where(shuffle, shuffled, trigrams).flatten(1)
        chosen[:, span] |= shuffle.expand_as(trigrams).flatten(1)
        return inputs, chosen


TASKS = {"masked": Masked, "structural": Structural, "causal": Causal}
