"""Findings to one offline HTML page, and to a one-page document."""

from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

import polars as pl

from yeoron.report import days, figures, frame, summary
from yeoron.report.wording import Wording
from yeoron.series.coverage import looks_capped

if TYPE_CHECKING:
    from yeoron.analysis.findings import Findings


class Report:
    def __init__(self, found: "Findings", run: dict[str, Any]) -> None:
        self.found, self.run = found, run
        self.say = say = Wording(run["options"]["lang"])
        self.files = _short_names(found.files)
        names = [found.target] if found.target else [topic["name"] for topic in run["topics"]]
        subject = f"scale.{found.scale.name}.{'subject_of' if names else 'subject'}"
        self.subject = run["options"]["title"] or say(subject, names=names)
        self.note = run["options"]["note"]
        self.headline = summary.headline(found, say)
        self.summary = summary.summary(found, run, say)
        self.main_chart = figures.main_chart(found, say)
        self.zone = run["time_zone"].replace("as written", say("page.as_written"))
        self.byline = say(
            "page.byline",
            span=say.span(found.daily["date"][0], found.daily["date"][-1]),
            posts=run["rows_used"],
            zone=self.zone,
            files=say(
                "page.one_file" if len(self.files) == 1 else "page.files",
                name=next(iter(self.files.values())),
                more=len(self.files) - 1,
            ),
        )

    def page(self) -> str:
        return self._render(
            "page.html",
            script=(frame.TEMPLATES / "page.js").read_text(encoding="utf-8"),
            subject=self.subject,
            headline=self.headline,
            byline=self.byline,
            note=self.note,
            summary=self.summary,
            day_data=days.day_data(self.found, self.files, self.say),
            capped=looks_capped(self.found.daily),
        )

    def write_document(self, path: Path) -> None:
        from yeoron.report.document import write_document  # Other pages need none of its imports.

        write_document(self, path)

    def first_screen(self) -> str:
        """A piece of HTML for a notebook."""
        return self._render("notebook.html")

    def picture(self) -> str:
        """The main chart as an SVG file."""
        return self._render("picture.svg")

    def _render(self, template: str, **values: Any) -> str:
        frame.environment(frame.TEMPLATES).filters["posts"] = _posts
        frame.environment(frame.TEMPLATES).globals.update(figures=figures, sentences=summary)
        return frame.render(
            frame.TEMPLATES / template,
            self.say,
            report=self,
            found=self.found,
            run=self.run,
            colours=figures.COLOURS,
            **values,
        )


def _short_names(files: pl.Series) -> dict[str, str]:
    """Files without their paths, which often hold their owner's name."""
    names = files.cast(pl.String).to_list()
    short = [PurePath(name).name for name in names]
    if len(set(short)) < len(short):
        short = [f"{PurePath(name).parent.name}/{PurePath(name).name}" for name in names]
    return dict(zip(names, short, strict=True))


def _posts(table: pl.DataFrame, longest: int = days.LONGEST) -> list[dict[str, Any]]:
    """Rows for a template, with what their writers wrote masked."""
    written = [name for name in ("text", "title") if name in table.columns]
    return table.with_columns(
        days.shown(pl.col(name), longest).alias(name) for name in written
    ).to_dicts()
