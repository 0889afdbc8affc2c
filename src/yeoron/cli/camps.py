from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.vote_options import ItemColumn, Items, Kind, PersonColumn, ValueColumn, VoteFiles


def command(
    files: VoteFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the page and its tables.")
    ],
    items: Items = None,
    camps: Annotated[
        int | None, typer.Option(metavar="N", help="How many camps. Default: what fits best.")
    ] = None,
    min_votes: Annotated[
        int | None, typer.Option(metavar="N", help="Count only people with this many items.")
    ] = None,
    members: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write each person's camp, which is sensitive."),
    ] = None,
    person_column: PersonColumn = None,
    item_column: ItemColumn = None,
    value_column: ValueColumn = None,
    kind: Kind = None,
    lang: Annotated[
        str | None, typer.Option(metavar="ko|en", help="The page's language. Default: the items'.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Heads the page.")] = None,
) -> None:
    """Group people by their votes, signatures or stances, and show what divides them."""
    from yeoron.discourse.camps import find_camps

    found = find_camps(
        files,
        output,
        camps=camps,
        min_votes=min_votes,
        members=members,
        lang=lang,
        title=title,
        items=items,
        person_column=person_column,
        item_column=item_column,
        value_column=value_column,
        kind=kind,
    )
    print(found, output / "camps.html", sep="\n")
