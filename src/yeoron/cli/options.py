"""Options that every command which reads posts spells the same way."""

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Files, folders or patterns of posts.")
]
Output = Annotated[
    Path, typer.Option("--output", "-o", help="The table to write: .csv, .parquet or .xlsx.")
]
TextColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that holds the posts' text.")
]
DateColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that holds the posts' dates.")
]
DateFormat = Annotated[
    str | None, typer.Option(metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
]
Tz = Annotated[
    str | None,
    typer.Option(
        "--tz",
        metavar="ZONE",
        help="Where days are cut, such as Asia/Seoul or +09:00. Default: the files' own offset.",
    ),
]
Since = Annotated[str | None, typer.Option(metavar="DAY", help="The first day to keep.")]
Until = Annotated[str | None, typer.Option(metavar="DAY", help="The last day to keep.")]
Match = Annotated[
    list[str] | None,
    typer.Option(metavar="WORD", help="Keep posts whose text or title has one of these words."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="WORD", help="Drop posts whose text or title has one of these words."),
]
Device = Annotated[
    str | None,
    typer.Option(
        metavar="auto|cpu|cuda", help="Where the networks run. Default: a GPU that works."
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="[ADDRESS]", help="Read and score on this Ray cluster, or on one started here."
    ),
]
