from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli import debias
from yeoron.cli.model_options import Model
from yeoron.cli.options import TextColumn

app = typer.Typer(no_args_is_help=True, help="Measure and remove bias.", rich_markup_mode=None)


@app.command()
def audit(
    file: Annotated[
        Path | None, typer.Argument(help="Your posts. Without them, only templates are used.")
    ] = None,
    model: Model = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="Also write a page (.html), or the figures as a table."
        ),
    ] = None,
    terms: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="More terms to swap: a table of axis, group and term."),
    ] = None,
    axis: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Audit only these axes.")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most posts to draw for each axis.")
    ] = 1_000,
    lang: Annotated[
        str | None, typer.Option(metavar="ko|en", help="The page's language. Default: the posts'.")
    ] = None,
    text_column: TextColumn = None,
) -> None:
    """Swap words for gender, region, party and more, and see whether the tone changes."""
    from yeoron.bias import auditing, page
    from yeoron.report.wording import check_language

    check_language(lang)
    if output:
        page.check_output(output, [path for path in (file, terms) if path])
    result = auditing.audit(
        file, model=model, terms=terms, axes=axis, sample=sample, text_column=text_column
    )
    print(result)
    if output:
        result.save(output, lang)


app.command("debias")(debias.command)
