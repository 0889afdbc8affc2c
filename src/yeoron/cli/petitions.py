from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.options import DateFormat, Output

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Estimate petitions' signatures, and find petitions that are alike.",
)

File = Annotated[Path, typer.Argument(help="A table of petitions.")]
Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
TitleColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of titles.")]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of texts.")]
DateColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of opening days.")]
Lang = Annotated[
    str | None, typer.Option(metavar="ko|en", help="The page's language. Default: the petitions'.")
]


@app.command()
def fit(
    file: Annotated[Path, typer.Argument(help="A table of title, text, date and signatures.")],
    output: Folder,
    platform: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where they come from, for the page.")
    ] = None,
    open_days: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS", help="How long one is open, where no column says. Default: 30."
        ),
    ] = None,
    page: Annotated[
        bool, typer.Option(help="Study the factors and write report.html; it takes most time.")
    ] = True,
    lang: Lang = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    date_column: DateColumn = None,
    signatures_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of signatures.")
    ] = None,
    date_format: DateFormat = None,
) -> None:
    """Learn from closed petitions what draws signatures."""
    from yeoron import petitions
    from yeoron.model_folder import PAGE

    model = petitions.fit(
        file,
        output,
        platform=platform,
        open_days=open_days,
        page=page,
        lang=lang,
        title_column=title_column,
        text_column=text_column,
        date_column=date_column,
        signatures_column=signatures_column,
        date_format=date_format,
    )
    print(model, output / PAGE if page else output, sep="\n")


@app.command()
def predict(
    file: File,
    model: Annotated[Path, typer.Option(metavar="DIR", help="What `petitions fit` wrote.")],
    output: Output,
    threshold: Annotated[
        int | None,
        typer.Option(metavar="N", help="Add p_threshold, the chance of N signatures or more."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the multiples whose product is q50.")
    ] = False,
    page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also rank them on an HTML page, with why.")
    ] = None,
    lang: Lang = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    date_column: DateColumn = None,
    date_format: DateFormat = None,
) -> None:
    """Add q10, q50 and q90 of each petition's signatures to a table."""
    from yeoron import petitions
    from yeoron.output import check_writable, write_table

    check_writable(output, [file])
    estimates = petitions.predict(
        file,
        model,
        threshold=threshold,
        explain=explain,
        page=page,
        lang=lang,
        title_column=title_column,
        text_column=text_column,
        date_column=date_column,
        date_format=date_format,
    )
    write_table(estimates, output)


@app.command()
def factors(
    file: File,
    output: Output,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
    date_column: DateColumn = None,
    date_format: DateFormat = None,
) -> None:
    """Add each petition's linguistic and semantic factors to a table."""
    from yeoron import petitions
    from yeoron.output import check_writable, write_table

    check_writable(output, [file])
    found = petitions.factors(
        file,
        title_column=title_column,
        text_column=text_column,
        date_column=date_column,
        date_format=date_format,
    )
    write_table(found, output)


@app.command()
def index(
    file: File, output: Folder, title_column: TitleColumn = None, text_column: TextColumn = None
) -> None:
    """Index petitions once, so that `similar` answers at once."""
    from yeoron import petitions

    print(petitions.index(file, output, title_column=title_column, text_column=text_column))


@app.command()
def similar(
    file: Annotated[Path, typer.Argument(help="A table of petitions, or their index's folder.")],
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="A draft, or a few words.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The draft's title.")] = None,
    petition: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="A petition of the table, by its id.")
    ] = None,
    row: Annotated[
        int | None, typer.Option(metavar="N", help="A petition of the table, by its row from 1.")
    ] = None,
    drafts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of petitions to look for.")
    ] = None,
    top: Annotated[int, typer.Option("--top", "-n", metavar="N", help="How many for each.")] = 10,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a table in place of a list.")
    ] = None,
    title_column: TitleColumn = None,
    text_column: TextColumn = None,
) -> None:
    """Find the petitions most like a given one, or a draft."""
    from yeoron.output import check_writable, write_table
    from yeoron.petitions import search

    if output:
        check_writable(output, [file, drafts] if drafts else [file])
    known = search.as_index(file, title_column=title_column, text_column=text_column)
    found = search.similar(known, text, title=title, id=petition, row=row, drafts=drafts, top=top)
    if output:
        write_table(found, output)
    else:
        print(search.listing(known, found))
