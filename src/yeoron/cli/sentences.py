from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.model_options import Lexicon, Model
from yeoron.cli.options import Device, Output, TextColumn


def command(
    file: Annotated[Path, typer.Argument(help="A table with a column of text.")],
    output: Output,
    unit: Annotated[
        str, typer.Option(metavar="sentence|clause|line", help="What the texts are split into.")
    ] = "sentence",
    model: Model = None,
    lexicon: Lexicon = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="PAGE.html",
            help="Also write a page: the strongest points, and the tones at each rating.",
        ),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="ko|en", help="The page's language. Default: the posts'.")
    ] = None,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Split texts into sentences or clauses, and give each its tone."""
    from yeoron.output import check_writable, write_table
    from yeoron.report import frame, segments
    from yeoron.report.wording import check_language
    from yeoron.sentiment import sentences

    inputs = [file, lexicon] if lexicon else [file]
    check_writable(output, inputs)
    check_language(lang)
    if report:
        frame.check_page(report, inputs)
    table = sentences(
        file, unit=unit, model=model, lexicon=lexicon, text_column=text_column, device=device
    )
    write_table(table, output)
    if report:
        frame.write_page(segments.page(table, file.name, lang), report)
    print(segments.rating_chart(table), end="")
