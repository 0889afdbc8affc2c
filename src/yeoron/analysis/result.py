"""What `analyze` returns."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.analysis.findings import Findings
from yeoron.analysis.posts import ScoredPosts
from yeoron.output import write_table, write_workbook
from yeoron.report import Report
from yeoron.run_folder import FILES, RECORD, check_folder, staged
from yeoron.series.turning_points import turning_point_table


@dataclass(frozen=True, repr=False)
class Analysis:
    """The tables of a run. In a notebook it shows its summary and main chart."""

    _posts: ScoredPosts
    skipped: pl.DataFrame
    run: dict[str, Any]
    """What `run.json` holds."""
    findings: Findings
    _inputs: list[str]

    @cached_property
    def posts(self) -> pl.DataFrame:
        return pl.concat(self._posts)

    @property
    def daily(self) -> pl.DataFrame:
        return self.findings.daily

    @property
    def forecast(self) -> pl.DataFrame:
        return self.findings.forecasts.quantiles

    @property
    def turning_points(self) -> pl.DataFrame:
        return turning_point_table([shift.point for shift in self.findings.shifts])

    @property
    def report(self) -> Report:
        return Report(self.findings, self.run)

    def save(self, folder: str | Path) -> None:
        """Write the run folder. A failure leaves an earlier run there as it was."""
        folder = Path(folder)
        check_folder(folder, self._inputs)
        tables = {name: getattr(self, name) for name in ("daily", "forecast", "turning_points")}
        report = self.report
        with staged(folder) as draft:
            for name, table in (tables | {"skipped": self.skipped}).items():
                write_table(table, draft / f"{name}.csv")
            write_table(self._posts, draft / "posts.parquet")
            write_workbook(tables | self.findings.tables(), draft / "tables.xlsx")
            (draft / "report.html").write_text(report.page(), encoding="utf-8")
            report.write_document(draft / "summary.docx")
            record = json.dumps(
                self.run | {"files": FILES}, indent=2, ensure_ascii=False, default=str
            )
            (draft / RECORD).write_text(record + "\n", encoding="utf-8", errors="replace")

    def __repr__(self) -> str:
        return "\n".join(f"{heading}: {text}" for heading, text in self.report.summary)

    def _repr_html_(self) -> str:
        return self.report.first_screen()
