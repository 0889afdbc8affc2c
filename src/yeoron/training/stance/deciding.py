"""The small network that decides a Korean stance from the cues and the post's state."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from yeoron.training.loop import Schedule, fit

HIDDEN = 32
STATE_WIDTH = 12
"""The state passes through so few numbers that no topic can be learned by heart."""
BATCH = 256
PASSES = 4
NETWORKS = 3


class Decision(nn.Module):
    def __init__(self, cues: int, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, STATE_WIDTH, bias=False)
        self.hidden = nn.Linear(cues + STATE_WIDTH, HIDDEN)
        self.decision = nn.Linear(cues + HIDDEN, 3)

    def forward(self, cues: Tensor, states: Tensor) -> Tensor:
        narrow = self.narrow(dropout(states, 0.3, self.training))
        hidden = dropout(self.hidden(torch.cat([cues, narrow], 1)).relu(), 0.3, self.training)
        return self.decision(torch.cat([cues, hidden], 1))


def with_bias(layer: nn.Linear) -> np.ndarray:
    """A matrix for `cues.linear`."""
    return torch.cat([layer.weight.T, layer.bias[None]]).detach().cpu().numpy()


def learn_decision(
    cues: np.ndarray, states: np.ndarray, answers: np.ndarray, importance: np.ndarray
) -> dict[str, np.ndarray]:
    """The weights of `korean.decide`: several networks side by side, their logits averaged."""
    hidden, decisions = zip(
        *(_learn_one(cues, states, answers, importance, seed) for seed in range(NETWORKS)),
        strict=True,
    )
    by_cue, by_hidden, bias = np.split(np.stack(decisions) / NETWORKS, [cues.shape[1], -1], axis=1)
    decision = np.vstack([by_cue.sum(axis=0), *by_hidden, bias.sum(axis=0)])
    return {"hidden": np.hstack(hidden), "decision": decision}


def _learn_one(
    cues: np.ndarray, states: np.ndarray, answers: np.ndarray, importance: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    torch.manual_seed(seed)
    network = Decision(cues.shape[1], states.shape[1])
    x, s, counts = (torch.tensor(a, dtype=torch.float32) for a in (cues, states, importance))

    def loss(rows: Tensor) -> Tensor:
        losses = cross_entropy(
            network(x[rows], s[rows]), torch.from_numpy(answers)[rows], reduction="none"
        )
        return (losses * counts[rows]).mean()

    steps = PASSES * len(x) // BATCH
    # One check, after the last step: no checkpoint is chosen.
    schedule = Schedule(steps, 5e-3, steps, weight_decay=0.3, seed=seed, mixed_precision=False)
    everything = torch.arange(len(x))
    fit(
        network,
        lambda _: loss(torch.randint(len(x), (BATCH,))),
        lambda: loss(everything).item(),
        schedule,
    )
    by_cue, by_state, bias = np.split(with_bias(network.hidden), [cues.shape[1], -1])
    hidden = np.vstack([by_cue, network.narrow.weight.detach().numpy().T @ by_state, bias])
    return hidden, with_bias(network.decision)
