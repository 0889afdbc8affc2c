from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.options import DateColumn, DateFormat, Output, Tz


def command(
    scored: Annotated[Path, typer.Argument(help="A table that `yeoron score` wrote, with dates.")],
    output: Output,
    date_column: DateColumn = None,
    date_format: DateFormat = None,
    tz: Tz = None,
) -> None:
    """Count scored posts by day, with each tone's share and its interval."""
    from yeoron.output import check_writable, write_table
    from yeoron.series import aggregate

    check_writable(output, [scored])
    write_table(aggregate(scored, date_column=date_column, date_format=date_format, tz=tz), output)
