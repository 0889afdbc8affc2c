"""Muon for a network's inner matrices and AdamW for the rest, as one optimizer."""

from typing import Any

from torch import nn
from torch.optim import AdamW, Muon, Optimizer


class MuonAndAdamW(Optimizer):
    def __init__(
        self,
        network: nn.Module,
        inner: tuple[str, ...],
        inner_rate: float,
        other_rate: float,
        weight_decay: float,
    ) -> None:
        """`inner` holds the starts of the names of Muon's matrices."""
        matrices: list[nn.Parameter] = []
        others: list[nn.Parameter] = []
        for name, parameter in network.named_parameters():
            is_inner = parameter.ndim == 2 and name.startswith(inner)
            (matrices if is_inner else others).append(parameter)
        self.parts = [
            Muon(
                [{"params": matrices, "peak": inner_rate}],
                weight_decay=weight_decay,
                adjust_lr_fn="match_rms_adamw",
            ),
            AdamW([{"params": others, "peak": other_rate}], betas=(0.9, 0.98), fused=True),
        ]
        super().__init__([part.param_groups[0] for part in self.parts], {})

    def step(self, closure: Any = None) -> Any:
        for part, group in zip(self.parts, self.param_groups, strict=True):
            # Handed over at each step, because resuming replaces both.
            part.param_groups, part.state = [group], self.state
            part.step()
