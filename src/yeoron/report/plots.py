"""Charts that are not over days, laid out for `templates/plots.html`. They run no script."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from yeoron.report.charts import round_ticks

PALETTE = ("#01665e", "#b0691a", "#5e3c99", "#3b8fd0", "#cc79a7", "#33383d", "#8a9a1b", "#c0392b")
"""For series, in order. The first five stay apart for the colour-blind."""
GREY = "#8f959c"


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]
    unit: str

    @classmethod
    def over(cls, values: Sequence[float], unit: str) -> "Axis":
        low, high = min(values, default=1), max(values, default=1)
        if unit in ("times", "magnitude"):
            return cls(_log_ticks(low, high), unit)
        least = 1 if unit == "count" else 0
        return cls(round_ticks(low, high if high > low else low + (least or 0.01), 5, least), unit)

    def at(self, value: float) -> float:
        """In percent of the axis' length."""
        places = self.ticks[0], self.ticks[-1], min(max(value, self.ticks[0]), self.ticks[-1])
        first, last, here = map(math.log, places) if self.unit in ("times", "magnitude") else places
        return round(100 * (here - first) / (last - first), 2)

    def tick(self, value: float) -> str:
        if self.unit in ("share", "points"):
            return _minus(f"{value * 100:g}{'%' * (self.unit == 'share')}")
        return _minus(f"{'×' * (self.unit == 'times')}{value:,.10g}")

    def figure(self, value: float) -> str:
        written = {
            "share": f"{value:z.1%}",
            "points": f"{value * 100:+z.1f}",
            "times": f"×{value:.2f}",
            "number": f"{value:z.{2 if self.ticks[-1] - self.ticks[0] > 0.2 else 3}f}",
        }
        return _minus(written.get(self.unit, f"{value:,.0f}"))


@dataclass(frozen=True)
class Estimate:
    label: str
    """Estimates with one label share a row, a line for each."""
    value: float
    low: float | None = None
    high: float | None = None
    series: str = ""
    """Its words in the legend, which also choose its colour."""
    note: str = ""
    """Small print under the row's label."""
    faded: bool = False


@dataclass(frozen=True)
class Dots:
    """A row for each label, with a dot and its interval."""

    title: str
    estimates: Sequence[Estimate]
    unit: str = "number"
    """`number`, `share`, `points` or `count`; on a log scale, `times` or `magnitude`."""
    caption: str = ""
    reference: float | None = None
    """A value to rule a line at, such as no effect."""
    band: tuple[float, float] | None = None
    """A range to tint, such as what is tolerated."""
    span: tuple[float, float] | None = None
    """Values that the axis must reach."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """By series, where `PALETTE` in order will not do."""
    kind = "dots"

    @cached_property
    def rows(self) -> dict[str, list[Estimate]]:
        rows: dict[str, list[Estimate]] = {}
        for estimate in self.estimates:
            if _known(estimate.value):
                rows.setdefault(estimate.label, []).append(estimate)
        return rows

    @cached_property
    def axis(self) -> Axis:
        values = [value for e in self.estimates for value in (e.value, e.low, e.high)]
        values += [self.reference, self.base, *(self.band or ()), *(self.span or ())]
        return Axis.over(
            [value for value in values if value is not None and _known(value)], self.unit
        )

    @property
    def base(self) -> float | None:
        return None

    @cached_property
    def legend(self) -> dict[str, str]:
        return _legend(self.estimates, self.colours)


class Bars(Dots):
    """A row for each label, with a bar from zero (from one, for `times`) and any interval."""

    kind = "bars"

    @property
    def base(self) -> float:
        return 1 if self.unit in ("times", "magnitude") else 0


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    series: str = ""
    radius: float = 3
    """In pixels. Zero draws only the label."""
    label: str = ""
    """Written at the point."""
    tip: str = ""
    """Shown on hovering."""


@dataclass(frozen=True)
class Scatter:
    """Points on two axes or, without axis names, a map that has one scale both ways."""

    title: str
    points: Sequence[Point]
    caption: str = ""
    names: tuple[str, str] | None = None
    """Of the horizontal and the vertical axis."""
    units: tuple[str, str] = ("number", "number")
    diagonal: bool = False
    """Give both axes one range, and rule the line on which they are equal."""
    colours: Mapping[str, str] = field(default_factory=dict)
    kind = "scatter"
    aspect = 1.6

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        xs, ys = [p.x for p in self.points] or [1], [p.y for p in self.points] or [1]
        if self.names:
            both = (xs + ys, xs + ys) if self.diagonal else (xs, ys)
            return Axis.over(both[0], self.units[0]), Axis.over(both[1], self.units[1])
        reach = 0.6 * max((max(xs) - min(xs)) / self.aspect, max(ys) - min(ys)) or 1
        x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
        return (
            Axis((x - reach * self.aspect, x + reach * self.aspect), "number"),
            Axis((y - reach, y + reach), "number"),
        )

    @cached_property
    def legend(self) -> dict[str, str]:
        return _legend(self.points, self.colours)


def _legend(marks: Sequence[Estimate | Point], colours: Mapping[str, str]) -> dict[str, str]:
    present = dict.fromkeys(mark.series for mark in marks)
    names = [name for name in {**colours, **present} if name in present]
    return {name: colours.get(name, PALETTE[n % len(PALETTE)]) for n, name in enumerate(names)}


def _log_ticks(low: float, high: float) -> list[float]:
    low, high = max(low, 1e-6), max(high, 1e-6)
    if high / low < 2.5:
        ticks = round_ticks(low, max(high, low * 1.1), 4)
        if ticks[0] > 0:
            return ticks
    factors = (1, 2, 5) if high / low <= 50 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [factor * 10.0**power for power in powers for factor in factors]
    first, last = max(t for t in ticks if t <= low), min(t for t in ticks if t >= high)
    return [tick for tick in ticks if first <= tick <= last]


def _known(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def _minus(text: str) -> str:
    return text.replace("-", "−")
