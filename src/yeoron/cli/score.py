from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.model_options import Binary, Model
from yeoron.cli.options import Output, TextColumn
from yeoron.cli.stance_options import Labels, Target


def command(
    file: Annotated[Path, typer.Argument(help="A table with a column of text.")],
    output: Output,
    target: Target = None,
    labels: Labels = None,
    model: Model = None,
    binary: Binary = False,
    text_column: TextColumn = None,
) -> None:
    """Add each row's tone, and with --target its stance, to a table."""
    from yeoron.output import check_writable, write_table
    from yeoron.sentiment import score

    check_writable(output, [file, labels] if labels else [file])
    scored = score(
        file, target=target, labels=labels, model=model, binary=binary, text_column=text_column
    )
    write_table(scored, output)
