"""The classifiers. A body turns token ids into one state a token; a pooling makes them one."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

Pooling = Literal["cls", "mean", "max", "last"]


def pool(states: Tensor, mask: Tensor, pooling: Pooling) -> Tensor:
    """Padding, which is on the right, affects none of these."""
    real = mask.unsqueeze(-1).to(states.dtype)
    if pooling == "cls":
        return states[:, 0]
    if pooling == "mean":
        return (states * real).sum(1) / real.sum(1)
    if pooling == "max":
        return states.masked_fill(real == 0, -1e4).amax(1)
    is_last = mask.cumsum(1) * mask == mask.sum(1, keepdim=True)
    return (states * is_last.unsqueeze(-1)).sum(1)


class Transformer(nn.Module):
    """The layers of a `transformers` model, below any head that it has."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.width = model, model.config.hidden_size
        model.config.use_cache = False

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.model.base_model(input_ids=ids, attention_mask=mask)[0]


class WordVectors(nn.Module):
    """Each word's vector, blind to its neighbours."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.width = vectors.shape[1]

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.words(ids)


class Recurrent(WordVectors):
    """An LSTM that reads the words in order."""

    def __init__(self, vectors: Tensor, width: int = 128) -> None:
        super().__init__(vectors)
        self.lstm = nn.LSTM(self.width, width, batch_first=True)
        self.width = width
        with torch.no_grad():  # Start by remembering, or a long text's opening never gets through.
            self.lstm.get_parameter("bias_hh_l0")[width : 2 * width] = torch.linspace(0, 5, width)
            self.lstm.get_parameter("bias_hh_l0")[:width] = -torch.linspace(0, 3, width)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.lstm(self.words(ids))[0]


class Convolution(WordVectors):
    """Kim's CNN: filters over three, four and five words, of which max pooling keeps the best."""

    def __init__(self, vectors: Tensor, filters: int = 100) -> None:
        super().__init__(vectors)
        self.filters = nn.ModuleList(
            nn.Conv1d(self.width, filters, size, padding=size // 2) for size in (3, 4, 5)
        )
        self.width = filters * len(self.filters)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        words = (self.words(ids) * mask.unsqueeze(-1)).transpose(1, 2)
        found = [each(words)[:, :, : ids.shape[1]] for each in self.filters]
        return torch.cat(found, dim=1).relu().transpose(1, 2)


class Classifier(nn.Module):
    def __init__(self, body: Transformer | WordVectors, pooling: Pooling, classes: int) -> None:
        super().__init__()
        self.body, self.pooling = body, pooling
        self.head = nn.Linear(body.width, classes)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits, the pooled state and every token's state."""
        states = self.body(ids, mask)
        pooled = pool(states, mask, self.pooling)
        return self.head(pooled), pooled, states
