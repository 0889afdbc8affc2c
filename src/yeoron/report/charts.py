"""Charts over calendar days, laid out for `templates/chart.html`.

They are plain SVG that stretches to any width, so the one drawing serves the page, a phone's
preview that runs no script, print, the .docx and a notebook.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count, groupby

import polars as pl

from yeoron.report.wording import Wording

_WIDTH = 700
"""Of the marks' own coordinates."""
_FLAG_WIDTH = 3.5
"""In percent of the chart's width."""


@dataclass(frozen=True)
class Mark:
    shape: str
    """`line`, `dashes`, `dots`, `bars`, or `band`, which takes two columns of values."""
    colour: str
    table: pl.DataFrame
    """Days, then values. A null breaks a line."""
    opacity: float = 1.0
    name: str = ""
    """Its words in the legend."""


@dataclass(frozen=True)
class Panel:
    height: int
    marks: list[Mark]
    unit: str
    """`share`, `points`, `count`, or `none` for no axis."""
    label: str = ""
    from_zero: bool = True

    def ticks(self) -> list[float]:
        """Round values that span the marks."""
        values = [
            value
            for mark in self.marks
            for column in mark.table.get_columns()[1:]
            for value in column.drop_nulls()
        ]
        low = min([0, *values] if self.from_zero else values)
        high = max([low + (1 if self.unit == "count" else 0.01), 0, *values])
        return round_ticks(low, high, max(2, self.height // 36), int(self.unit == "count"))

    def tick_label(self, value: float) -> str:
        labels = {
            "share": f"{value * 100:g}%",
            "points": f"{value * 100:g}",
            "count": f"{value:,.0f}",
        }
        return labels.get(self.unit, "").replace("-", "−")


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    start: date
    end: date
    panels: list[Panel]
    flags: list[tuple[date, str]] = field(default_factory=list)
    """Days to mark, each with a number or a letter."""
    ahead: date | None = None
    """The first day of the forecast, from which the ground is tinted."""
    shows_posts: bool = False
    width = _WIDTH

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def legend(self) -> list[Mark]:
        return [mark for panel in self.panels for mark in panel.marks if mark.name]

    def x(self, day: date, within: float = 0.5) -> float:
        """In percent of the width."""
        return round(((day - self.start).days + within) / self.days * 100, 3)

    def placed_flags(self) -> Iterator[tuple[float, int, str]]:
        """Each flag's x, level and label. One that would hide another hangs a level lower."""
        taken: dict[int, float] = {}
        for day, label in sorted(self.flags):
            x = self.x(day)
            level = next(n for n in count() if x - taken.get(n, -100) > _FLAG_WIDTH)
            taken[level] = x
            yield x, level, label

    def path(self, mark: Mark, height: int, ticks: list[float]) -> str:
        def x(day: date, within: float = 0.5) -> float:
            return round(self.x(day, within) / 100 * _WIDTH, 2)

        def y(value: float) -> float:
            return round(height * (ticks[-1] - value) / (ticks[-1] - ticks[0]), 1)

        rows = mark.table.filter(pl.first().is_between(self.start, self.end)).rows()
        gap = 0.1 if self.days <= 200 else 0
        pieces: list[str] = []
        for run in _unbroken(rows):
            points = [f"{x(row[0])},{y(row[1])}" for row in run]
            if mark.shape == "bars":
                pieces += (
                    f"M{x(day, gap)},{y(0)}V{y(value)}H{x(day, 1 - gap)}V{y(0)}z"
                    for day, value in run
                )
            elif mark.shape == "band":
                back = [f"{x(row[0])},{y(row[2])}" for row in reversed(run)]
                pieces.append(f"M{' '.join(points + back)}z")
            elif mark.shape == "dots" or len(run) == 1:
                pieces += (f"M{point}h.01" for point in points)
            else:
                pieces.append(f"M{' '.join(points)}")
        return "".join(pieces)

    def date_ticks(self, say: Wording) -> list[tuple[date, str]]:
        """At most seven round dates, few enough for a phone."""
        days = [self.start + timedelta(n) for n in range(self.days)]
        if self.days <= 84:
            step = next(step for step in (1, 2, 3, 7, 14) if self.days / step <= 6)
            return [
                (day, say("unit.tick", month=day.month, day=day.day, date=day))
                for day in days[step // 2 :: step]
            ]
        months = next((n for n in (1, 2, 3, 6, 12, 24, 60) if self.days / 30.4 / n <= 7), 240)
        firsts = [
            day for day in days if day.day == 1 and (day.year * 12 + day.month - 1) % months == 0
        ]
        return [
            (day, str(day.year) if day.month == 1 else say.format_field(day, "month"))
            for day in firsts
        ]


def round_ticks(low: float, high: float, steps: int, least_step: float = 0) -> list[float]:
    """Round values that reach from `low` to `high` in about so many steps, or fewer."""
    rough = (high - low) / steps
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    step = max(step, least_step)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


def _unbroken(rows: list[tuple]) -> Iterator[list[tuple]]:
    """Runs of known values on consecutive days."""
    known = [row for row in rows if None not in row]
    for _, run in groupby(enumerate(known), lambda item: item[1][0].toordinal() - item[0]):
        yield [row for _, row in run]
