"""Options that the commands which read votes spell the same way."""

from pathlib import Path
from typing import Annotated

import typer

VoteFiles = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Votes, signatures, counts, or posts with a stance."),
]
Items = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The items' titles. Default: a Polis export's comments.csv."),
]
PersonColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of people.")]
ItemColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="In a long table, the column of items.")
]
ValueColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="In a long table, the column of votes or counts.")
]
Kind = Annotated[
    str | None, typer.Option(metavar="votes|ratings|counts", help="What the numbers are.")
]
