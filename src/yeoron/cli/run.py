from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli import options
from yeoron.cli.forecast import Forecaster
from yeoron.cli.model_options import Binary, Model
from yeoron.progress import log


def command(
    files: options.Files,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ],
    text_column: options.TextColumn = None,
    date_column: options.DateColumn = None,
    date_format: options.DateFormat = None,
    tz: options.Tz = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    exclude: options.Exclude = None,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="The bill or policy that posts are for or against. Repeatable."
        ),
    ] = None,
    labels: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A filled-in `yeoron label` sample, one for a target."),
    ] = None,
    topics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of topics to compare.")
    ] = None,
    events: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of dates and events to mark.")
    ] = None,
    model: Model = None,
    binary: Binary = False,
    forecaster: Forecaster = None,
    keep_authors: Annotated[
        bool, typer.Option("--keep-authors", help="Keep authors' names in posts.parquet.")
    ] = False,
    lang: Annotated[
        str | None,
        typer.Option(metavar="ko|en", help="The report's language. Default: the posts'."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's subject.")] = None,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A notice at the top of the report.")
    ] = None,
    ray: options.Ray = None,
    device: options.Device = None,
) -> None:
    """Read posts, score them, forecast two weeks, and write a report that explains it."""
    given = dict(locals())
    from yeoron.analysis import analyze

    log.info(f"\n{analyze(**given)}\n")
    print(output / "report.html")
