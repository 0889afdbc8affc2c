"""What `debias` returns, and how it reads in a terminal and on a page."""

from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

import numpy as np
import polars as pl
from rich.console import Console
from rich.table import Table
from rich.text import Text

from yeoron.bias.vectors.comparing import STAGES, Comparison
from yeoron.bias.vectors.files import Vectors
from yeoron.bias.vectors.plan import ROLES
from yeoron.report import frame
from yeoron.report.plots import GREY, PALETTE, Bars, Dots, Estimate
from yeoron.report.wording import Wording

_HERE = Path(__file__).parent
_RECOVERY = ("linear_probe", "kernel_probe", "clustering")
_KEPT_SHOWN = 150


@dataclass(frozen=True)
class Debiased(Comparison):
    vectors: Vectors = field(repr=False)
    words: pl.DataFrame = field(repr=False)
    """Each `word` and its `role`: neutralized, equalized, listed, or found definitional."""
    subspace: np.ndarray = field(repr=False)
    method: str
    sides: tuple[str, str]
    """The first pair. The first direction points to its first word."""
    explained: float
    f1: float | None
    """The definitional classifier's, cross-validated on the listed words."""
    language: str
    name: str

    def __str__(self) -> str:
        say = self._wording()
        console = Console(file=(text := StringIO()), width=100, color_system=None)
        console.print(Text(self._headline(say)))
        for heading, line in self._summary(say):
            console.print(Text(f"{heading}: {line}"), soft_wrap=True)
        for rows in (self._figures(say), self._analogies(say)):
            table = Table(
                "", *(say(f"stage.{stage}") for stage in STAGES), box=None, pad_edge=False
            )
            for row in rows:
                table.add_row(*map(Text, row))
            console.print("", table)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def page(self) -> str:
        say, leanings = self._wording(), self.leanings
        colours = dict(zip(map(say.name, ["stage"] * 3, STAGES), (GREY, *PALETTE), strict=False))
        recovery = [
            Estimate(say(f"measure.{row['measure']}"), row[stage], series=say(f"stage.{stage}"))
            for row in self.measures.filter(pl.col("measure").is_in(_RECOVERY)).to_dicts()
            for stage in STAGES
        ]
        ends = pl.concat([leanings.head(8), leanings.slice(8).tail(8)])
        leans = [
            Estimate(row["word"], row[stage], series=say(f"stage.{stage}"))
            for row in ends.to_dicts()
            for stage in ("before", self.method)
        ]
        found = self.words.filter(role="definitional")["word"]
        return frame.render(
            _HERE / "templates" / "vectors.html",
            say,
            subject=say("vectors.subject"),
            headline=self._headline(say),
            byline=say("vectors.byline", name=self.name, words=self.words.height),
            summary=self._summary(say),
            stages=STAGES,
            tables={"figures": self._figures(say), "analogies": self._analogies(say)},
            recovery=Bars(
                say("vectors.recovery"), recovery, "share", "", 0.5, None, (0, 1), colours
            ),
            leans=Dots(say("vectors.leans", sides=self.sides), leans, reference=0, colours=colours),
            found=found.head(_KEPT_SHOWN).to_list(),
            found_count=len(found),
        )

    def _wording(self) -> Wording:
        return Wording(self.language, _HERE / "languages")

    def _figure(self, measure: str, stage: str) -> float | None:
        return self.measures.filter(measure=measure)[stage].first()  # type: ignore[return-value]

    def _headline(self, say: Wording) -> str:
        before, after = (self._figure("direct_bias", stage) for stage in ("before", self.method))
        return say("vectors.headline", before=before, after=after)

    def _summary(self, say: Wording) -> list[tuple[str, str]]:
        counts = dict.fromkeys(ROLES, 0) | dict(self.words["role"].value_counts().rows())
        lines = {
            "changed": say("summary.changed", method=say(f"stage.{self.method}"), **counts),
            "direction": say("summary.direction", sides=self.sides, explained=self.explained),
            "classifier": say("summary.no_f1" if self.f1 is None else "summary.f1", f1=self.f1),
        }
        told = {name: self._figure(name, self.method) for name in _RECOVERY}
        if told["clustering"] is not None:
            lines["left"] = say("summary.left", **told)
        return [(say(f"heading.{name}"), text) for name, text in lines.items()]

    def _figures(self, say: Wording) -> list[list[str]]:
        rows = []
        for measure, test, *values in self.measures.rows():
            form = ".1%" if measure in (*_RECOVERY, "neighbours_kept") else "z.3f"
            rows.append([say(f"measure.{measure}", test=test), *(f"{v:{form}}" for v in values)])
        return rows

    def _analogies(self, say: Wording) -> list[list[str]]:
        return [
            [f"{start} : {end} = {word} : ?", *(answer or "-" for answer in answers)]
            for start, end, word, *answers in self.analogies.rows()
        ]
