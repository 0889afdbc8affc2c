"""Three transformer encoder layers over weeks, and a linear decoder."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

from yeoron.forecasting.features import WEEKS
from yeoron.forecasting.model import AVERAGE_LEVELS
from yeoron.forecasting.windows import FUTURE, LEVELS

AHEAD = FUTURE // 7


@dataclass(frozen=True)
class Shape:
    past: int
    future: int
    summary: int
    width: int = 96
    hidden: int = 256
    heads: int = 3

    @classmethod
    def of(cls, inputs: dict[str, Tensor]) -> Self:
        return cls(*(inputs[name].shape[-1] for name in ("past", "future", "summary")))


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.width = shape.heads, shape.width
        self.before_attention = nn.LayerNorm(shape.width)
        self.query = nn.Linear(shape.width, shape.width)
        self.key = nn.Linear(shape.width, shape.width, bias=False)
        self.value = nn.Linear(shape.width, shape.width, bias=False)
        self.mix = nn.Linear(shape.width, shape.width)
        self.feed = nn.Sequential(
            nn.LayerNorm(shape.width),
            nn.Linear(shape.width, shape.hidden),
            nn.ReLU(),
            nn.Linear(shape.hidden, shape.width),
        )

    def forward(self, weeks: Tensor, mask: Tensor, kept: int) -> tuple[Tensor, Tensor]:
        """The last `kept` weeks, updated, and their attention by head."""
        size = self.width // self.heads

        def by_head(values: Tensor, length: int) -> Tensor:
            return values.reshape(-1, length, self.heads, size).transpose(1, 2)

        seen = self.before_attention(weeks)
        query = by_head(self.query(seen[:, -kept:]), kept)
        key, value = (by_head(part(seen), WEEKS + AHEAD) for part in (self.key, self.value))
        attention = (query @ key.transpose(2, 3) * size**-0.5 + mask).softmax(-1)
        gathered = (attention @ value).transpose(1, 2).reshape(-1, kept, self.width)
        weeks = weeks[:, -kept:] + self.mix(gathered)
        return weeks + self.feed(weeks), attention


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.past = nn.Linear(shape.past, shape.width)
        self.future = nn.Linear(shape.future, shape.width)
        self.summary = nn.Sequential(
            nn.Linear(shape.summary, shape.hidden),
            nn.GELU(),
            nn.Linear(shape.hidden, shape.width),
        )
        self.position = nn.Parameter(0.2 * torch.randn(WEEKS + AHEAD, shape.width))
        self.layers = nn.ModuleList(Layer(shape) for _ in range(3))
        self.daily = nn.Linear(shape.width, 7 * len(LEVELS))
        # Straight from the summary's levels and weekday patterns to each median.
        self.shortcut = nn.Linear(shape.summary, FUTURE, bias=False)
        self.average = nn.Linear(2 * shape.width, len(AVERAGE_LEVELS))
        with torch.no_grad():
            for decoder in (self.daily, self.shortcut, self.average):
                decoder.weight.mul_(0.1)
            self.daily.bias.copy_(0.4 * torch.tensor(LEVELS).logit().repeat(7))
            self.average.bias.copy_(0.25 * torch.tensor(AVERAGE_LEVELS).logit())

    def widen(self, distance: float) -> None:
        """Move every q10 down and every q90 up."""
        with torch.no_grad():
            by_day = self.daily.bias.view(7, len(LEVELS))
            by_day[:, 0] -= distance
            by_day[:, -1] += distance

    def forward(
        self, past: Tensor, unseen: Tensor, future: Tensor, summary: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Daily quantiles, quantiles of the 14-day average, and attention on the past weeks."""
        weeks = torch.cat([self.past(past), self.future(future)], dim=1)
        weeks = weeks + self.summary(summary)[:, None] + self.position.to(weeks.dtype)
        mask = torch.cat([unseen * -1e4, unseen[:, :AHEAD] * 0], dim=1)[:, None, None]
        attended = []
        for layer, kept in zip(self.layers, (WEEKS + AHEAD, WEEKS + AHEAD, AHEAD), strict=True):
            weeks, attention = layer(weeks, mask.to(weeks.dtype), kept)
            attended.append(attention[:, :, -AHEAD : 2 - AHEAD, :WEEKS].detach().sum((1, 2)))
        on_past = attended[0] + attended[1] + attended[2] + 1e-12 * (1 - unseen)
        with torch.autocast(weeks.device.type, enabled=False):
            weeks = weeks.float()
            daily = self.daily(weeks).reshape(-1, FUTURE, len(LEVELS))
            centre = self.shortcut(summary)
            average = self.average(weeks[:, :2].flatten(1)) + centre[:, :14].mean(1, keepdim=True)
        return daily + centre[:, :, None], average, on_past / on_past.sum(1, keepdim=True)
