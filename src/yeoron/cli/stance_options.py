"""Options that every command which reads stance spells the same way."""

from pathlib import Path
from typing import Annotated

import typer

Target = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="The bill, policy or person that posts are for or against."),
]
Labels = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Labels to learn from, such as a filled-in `yeoron label`."),
]
