"""What `find_camps` returns, and the folder that it writes."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

import yeoron
from yeoron.corpus.language import mostly_korean
from yeoron.discourse.camps import page
from yeoron.discourse.votes import Votes
from yeoron.errors import YeoronError
from yeoron.output import check_writable, write_table
from yeoron.report.wording import Wording
from yeoron.run_folder import check_folder, staged

FORMAT_VERSION = 1
FILES = ("camps.json", "camps.html", "camps.csv", "items.csv")


@dataclass(frozen=True)
class Camps:
    groups: pl.DataFrame
    """`camp`, `people` and `share`. It has no rows where there are no camps."""
    items: pl.DataFrame = field(repr=False)
    dots: pl.DataFrame = field(repr=False)
    members: pl.DataFrame = field(repr=False)
    """Each person's `camp`, which is only a guess for one who voted too little to be `counted`."""
    record: dict[str, Any] = field(repr=False)
    say: Wording = field(repr=False)

    def __str__(self) -> str:
        return "\n".join([page.headline(self), *(f"{h}: {t}" for h, t in page.summary(self))])

    def page(self) -> str:
        return page.render(self)

    def save(self, folder: str | Path | None, members: str | Path | None = None) -> None:
        check_outputs(folder, members, ())
        if folder is not None:
            record = {"format_version": FORMAT_VERSION, "yeoron": yeoron.__version__}
            record = {**record, **self.record, "files": FILES}
            with staged(Path(folder), FILES) as draft:
                (draft / "camps.json").write_text(json.dumps(record, indent=2))
                (draft / "camps.html").write_text(self.page(), "utf-8", errors="replace")
                for name, table in (("camps.csv", self.groups), ("items.csv", self.items)):
                    write_table(table.with_columns(pl.col(pl.Float64).round(6)), draft / name)
        if members is not None:
            write_table(self.members, members)


def check_outputs(
    folder: str | Path | None, members: str | Path | None, inputs: tuple[Path, ...]
) -> None:
    if folder is not None:
        check_folder(Path(folder), map(str, inputs), FILES)
    if members is not None:
        check_writable(members, inputs)
        if folder is not None and Path(members).resolve() in [
            Path(folder, name).resolve() for name in FILES
        ]:
            raise YeoronError(f"{members} is one of the camps' own files. Give --members another.")


def wording(votes: Votes, language: str | None) -> Wording:
    """By default in the language of the items, or else of the people's names."""
    names = votes.labels
    names = names if names.str.contains(r"\p{L}").any() else votes.people
    language = language or ("ko" if mostly_korean(names) else "en")
    return Wording(language, Path(__file__).parent / "languages")
