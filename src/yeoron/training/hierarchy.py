"""MILNET and HierNet (Angelidis and Lapata, 2018): one network, and two ways to its answer."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from yeoron.training.networks import Classifier, Pooling, Transformer, WordVectors, pool

SEGMENT_WIDTH = 256
GRU_WIDTH = 50
DROPOUT = 0.2


class SegmentClassifier(Classifier):
    """Gives each segment a vector, and its own logits from that vector."""

    centre: Tensor
    spread: Tensor

    def __init__(self, body: Transformer | WordVectors, pooling: Pooling, classes: int) -> None:
        super().__init__(body, pooling, classes)
        self.register_buffer("centre", torch.zeros(body.width))
        self.register_buffer("spread", torch.ones(()))
        self.neck = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(body.width, SEGMENT_WIDTH), nn.ReLU()
        )
        self.head = nn.Linear(SEGMENT_WIDTH, classes)

    def centre_on(self, states: Tensor) -> None:
        """A frozen encoder's states may differ little beside what they all share."""
        self.centre.copy_(states.mean(0))
        self.spread.copy_((states - self.centre).std().clamp(min=1e-6))

    def encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        return pool(self.body(ids, mask), mask, self.pooling)

    def vectors(self, states: Tensor) -> Tensor:
        return self.neck((states - self.centre) / self.spread)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.encode(ids, mask)
        vectors = self.vectors(states)
        return self.head(vectors), vectors, states


class Attention(nn.Module):
    """A bidirectional GRU over a text's segments, whose states a learned query weighs.

    The paper's softmax gives all its attention even to a text without opinion. A sigmoid, which is
    normalised afterwards, also tells how much a segment says in itself.
    """

    def __init__(self) -> None:
        super().__init__()
        self.gru = nn.GRU(SEGMENT_WIDTH, GRU_WIDTH, batch_first=True, bidirectional=True)
        self.key = nn.Linear(2 * GRU_WIDTH, 2 * GRU_WIDTH)
        self.query = nn.Linear(2 * GRU_WIDTH, 1, bias=False)

    def forward(self, segments: Tensor, counts: Tensor | None = None) -> Tensor:
        """Return gates from 0 to 1, in proportion to which the segments are attended.

        `segments` is (texts, segments, width), and padded if `counts` is given.
        """
        if counts is None:
            return self._scores(self.gru(segments)[0])
        packed = pack_padded_sequence(segments, counts, batch_first=True, enforce_sorted=False)
        scores = self._scores(pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0])
        is_padding = torch.arange(scores.shape[1]) >= counts[:, None]
        return scores.masked_fill(is_padding.to(scores.device), 0)

    def _scores(self, states: Tensor) -> Tensor:
        return self.query(self.key(states).tanh()).squeeze(-1).sigmoid() + 1e-6


class DocumentNetwork(nn.Module):
    """MILNET weighs the segments' distributions. HierNet weighs their vectors, then classifies."""

    def __init__(self, segments: SegmentClassifier, architecture: str) -> None:
        super().__init__()
        self.segments, self.attention = segments, Attention()
        self.architecture = architecture

    def forward(self, states: Tensor, counts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From the states of segments to each text's logits, each segment's, and their gates."""
        # These layers are small, and a recurrent one is slow and coarse in bfloat16.
        with torch.autocast(states.device.type, enabled=False):
            vectors = self.segments.vectors(states.float())
            by_text = pad_sequence(list(vectors.split(counts.tolist())), batch_first=True)
            gates, head = self.attention(by_text, counts), self.segments.head
            weights = (gates / gates.sum(1, keepdim=True))[:, :, None]
            if self.architecture == "milnet":
                whole = ((head(by_text).softmax(2) * weights).sum(1) + 1e-9).log()
            else:
                whole = head((by_text * weights).sum(1))
            return whole, head(vectors), gates
