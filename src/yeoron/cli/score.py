from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.model_options import Binary, Lexicon, Model
from yeoron.cli.options import Device, Output, Ray, TextColumn
from yeoron.cli.stance_options import Labels, Target


def command(
    file: Annotated[Path, typer.Argument(help="A table with a column of text.")],
    output: Output,
    target: Target = None,
    labels: Labels = None,
    model: Model = None,
    lexicon: Lexicon = None,
    binary: Binary = False,
    text_column: TextColumn = None,
    ray: Ray = None,
    device: Device = None,
) -> None:
    """Add each row's tone, and with --target its stance, to a table."""
    given = dict(locals())
    from yeoron.sentiment.saving import save_scores

    save_scores(**given)
