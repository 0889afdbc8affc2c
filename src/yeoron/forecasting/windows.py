"""Series laid out day by day, and the windows cut from them. A window ends at its origin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

PAST = 371
"""Days that a forecast can look back: 53 weeks, to reach the same dates of last year."""
FUTURE = 28
FORTNIGHT = 14
LEVELS = np.arange(1, 10) / 10
QUANTILES = [f"q{percent}" for percent in range(10, 100, 10)]
LOW, MEDIAN, HIGH = 0, 4, 8
FULL_WEIGHT_POSTS = 100


def day_weights(y: Floats, n: Floats) -> Floats:
    """0 for an unknown day; a share of few posts counts in proportion to them."""
    return np.fmin(n / FULL_WEIGHT_POSTS, 1) * ~np.isnan(y)


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Along the last axis; NaN where nothing has weight."""
    with np.errstate(invalid="ignore"):
        return np.where(weights > 0, values * weights, 0).sum(-1) / weights.sum(-1)


@dataclass(frozen=True)
class Windows:
    """The `PAST` days up to each origin, one row each. NaN is unknown."""

    y: Floats
    n: Floats
    origin: Integers
    """Days since 1970."""
    is_share: Flags

    def __len__(self) -> int:
        return len(self.origin)

    def __getitem__(self, rows: slice | Flags | Integers) -> Self:
        return type(self)(self.y[rows], self.n[rows], self.origin[rows], self.is_share[rows])

    def chunks(self, size: int) -> Iterator[Self]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def recent_average(self) -> Floats:
        y, n = self.y[:, -FORTNIGHT:], self.n[:, -FORTNIGHT:]
        return weighted_mean(y, day_weights(y, n))


@dataclass(frozen=True)
class Panel:
    """Many series in one flat array, with enough unknown days between them for any window."""

    names: pl.Series
    first: Integers
    last: Integers
    is_share: Flags
    offset: Integers
    y: Floats
    n: Floats

    @classmethod
    def from_table(cls, table: pl.DataFrame, keep: int | None = None) -> Self:
        """From checked `unique_id`, `ds`, `y`, `n`, `is_share`; `keep` is days before each end."""
        table = table.with_columns(pl.col("ds").cast(pl.Int32).cast(pl.Int64))
        spans = table.group_by("unique_id", maintain_order=True).agg(
            pl.col("is_share").first(), first=pl.col("ds").min(), last=pl.col("ds").max()
        )
        first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
        if keep is not None:
            first = np.maximum(first, last - keep + 1)
        ends = np.cumsum(PAST + last - first + 1)
        offset = ends - (last - first + 1)
        series = table["unique_id"].cast(pl.Enum(spans["unique_id"])).to_physical().to_numpy()
        position = table["ds"].to_numpy() - first[series]
        kept = position >= 0
        places = (offset[series] + position)[kept]
        y, n = np.full((2, ends.max(initial=PAST) + FUTURE), np.nan)
        y[places], n[places] = table["y"].to_numpy()[kept], table["n"].to_numpy()[kept]
        return cls(spans["unique_id"], first, last, spans["is_share"].to_numpy(), offset, y, n)

    def __len__(self) -> int:
        return len(self.names)

    def _cut(self, series: Integers, start: Integers, days: int) -> Sequence[Floats]:
        places = self.offset[series] + start - self.first[series]
        return [sliding_window_view(values, days)[places] for values in (self.y, self.n)]

    def windows(self, series: Integers, origin: Integers) -> Windows:
        y, n = self._cut(series, origin - PAST + 1, PAST)
        return Windows(y, n, origin, self.is_share[series])

    def after(self, series: Integers, origin: Integers) -> Sequence[Floats]:
        """`y` and `n` of the `FUTURE` days after each origin: the truth, never given to a model."""
        return self._cut(series, origin + 1, FUTURE)

    def single_precision(self) -> Self:
        return replace(self, y=self.y.astype(np.float32), n=self.n.astype(np.float32))
