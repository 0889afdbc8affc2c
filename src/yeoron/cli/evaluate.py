from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.model_options import LabelColumn, LabelMap, Lexicon, Model, pairs
from yeoron.cli.options import TextColumn


def command(
    file: Annotated[Path, typer.Argument(help="A table of texts and their labels.")],
    model: Model = None,
    lexicon: Lexicon = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Also write the figures as .csv, .parquet or .xlsx."),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMap = None,
) -> None:
    """Measure a tone model: accuracy, macro-F1, calibration and a confusion chart."""
    from yeoron.output import check_writable, write_table
    from yeoron.sentiment import evaluate

    if output:
        check_writable(output, [file, lexicon] if lexicon else [file])
    result = evaluate(
        file,
        model=model,
        lexicon=lexicon,
        text_column=text_column,
        label_column=label_column,
        label_map=pairs(label_map),
    )
    print(result)
    if output:
        write_table(result.metrics, output)
