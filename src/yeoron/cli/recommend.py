from typing import Annotated, Any

import typer

from yeoron.cli.options import Output
from yeoron.cli.vote_options import ItemColumn, Items, Kind, PersonColumn, ValueColumn, VoteFiles


def command(
    files: VoteFiles,
    output: Output,
    by: Annotated[
        str,
        typer.Option(
            metavar="items|people", help="Items like those they backed, or backed by their like."
        ),
    ] = "items",
    n: Annotated[int, typer.Option("-n", metavar="N", help="Items in each list.")] = 10,
    people: Annotated[
        list[str] | None, typer.Option("--for", metavar="PERSON", help="Default: everyone.")
    ] = None,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="List the items most like this one, naming no person."),
    ] = None,
    items: Items = None,
    person_column: PersonColumn = None,
    item_column: ItemColumn = None,
    value_column: ValueColumn = None,
    kind: Kind = None,
) -> None:
    """Suggest items to each person, or like an item, from who backed what."""
    from yeoron.discourse.recommending import recommend, similar_items
    from yeoron.discourse.votes import read_votes
    from yeoron.output import check_writable, write_table

    if like and people:
        raise typer.BadParameter("give --like or --for, not both.")
    check_writable(output, files)
    reading: dict[str, Any] = {
        "person_column": person_column,
        "item_column": item_column,
        "value_column": value_column,
        "kind": kind,
    }
    votes = read_votes(files, items=items, **reading)
    check_writable(output, votes.files)
    found = similar_items(votes, like, n=n) if like else recommend(votes, by=by, n=n, people=people)
    write_table(found, output)
