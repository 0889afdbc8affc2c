"""Options that every command which uses or trains a tone model spells the same way."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="A model that `yeoron train` wrote. Default: the shipped one."
    ),
]
Lexicon = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Score by this list of words and their polarity instead."),
]
Binary = Annotated[
    bool, typer.Option("--binary", help="Choose between negative and positive, with no neutral.")
]
ModelOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")
]
LabelColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that holds the labels or stars.")
]
LabelMap = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="VALUE=TONE", help="What a label means, such as 2=positive."),
]
Epochs = Annotated[
    float | None, typer.Option(min=0.001, metavar="N", help="The most passes over the texts.")
]
LearningRate = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="RATE", help="The peak learning rate.")
]
MaxTokens = Annotated[
    int, typer.Option(min=8, max=8192, metavar="N", help="How many tokens are read at a time.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="The random seed.")]


def pairs(entries: list[str] | None) -> dict[str, str]:
    return {value: tone for entry in entries or [] for value, _, tone in [entry.rpartition("=")]}
