from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.model_options import Binary, Model
from yeoron.cli.options import Output, TextColumn


def command(
    file: Annotated[Path, typer.Argument(help="A table with a column of text.")],
    output: Output,
    model: Model = None,
    binary: Binary = False,
    text_column: TextColumn = None,
) -> None:
    """Add each row's tone and its probabilities to a table."""
    from yeoron.output import check_writable, write_table
    from yeoron.sentiment import score

    check_writable(output, [file])
    write_table(score(file, model=model, binary=binary, text_column=text_column), output)
