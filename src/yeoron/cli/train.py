from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from yeoron.cli.model_options import (
    Epochs,
    LabelColumn,
    LabelMap,
    LearningRate,
    ModelOutput,
    Seed,
    pairs,
)
from yeoron.cli.options import Device, TextColumn
from yeoron.errors import YeoronError


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Labelled tables; or `forecaster`, then series."),
    ],
    output: ModelOutput,
    classes: Annotated[
        int | None, typer.Option(metavar="2|3|5", help="Default: 3 if any text is neutral, else 2.")
    ] = None,
    architecture: Annotated[
        Literal["transformer", "mean", "rnn", "milnet", "hiernet"] | None,
        typer.Option(
            help="A transformer (the default), averaged word vectors, an LSTM, MILNET (which "
            "learns each sentence's tone from labels of whole texts), or HierNet."
        ),
    ] = None,
    encoder: Annotated[
        Literal["frozen", "tuned", "cnn"] | None,
        typer.Option(
            help="What reads MILNET's and HierNet's segments: the base as it is (the default), "
            "the base trained further, or a CNN over its token vectors."
        ),
    ] = None,
    unit: Annotated[
        Literal["sentence", "clause", "line"] | None,
        typer.Option(help="MILNET's and HierNet's segments. Default: sentence."),
    ] = None,
    attention: Annotated[
        Literal["full", "sliding"] | None,
        typer.Option(help="sliding takes 4,096 tokens at a time, at a cost linear in length."),
    ] = None,
    window: Annotated[
        int | None,
        typer.Option(
            min=1, max=4096, metavar="N", help="Sliding attention's reach each way. Default: 64."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A folder, a Hugging Face hub name, or scratch. Default: the shipped model.",
        ),
    ] = None,
    pooling: Annotated[
        Literal["cls", "mean", "max", "last"] | None,
        typer.Option(help="How token states become one. Default: mean, and last for GPT."),
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Word vectors for mean, rnn and cnn.")
    ] = None,
    epochs: Epochs = None,
    learning_rate: LearningRate = None,
    max_tokens: Annotated[
        int | None,
        typer.Option(
            min=8,
            max=8192,
            metavar="N",
            help="How many tokens are read at a time. Default: 128, or 4,096 when sliding.",
        ),
    ] = None,
    seed: Seed = 0,
    device: Device = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMap = None,
    kind: Annotated[
        Literal["count", "share"] | None, typer.Option(help="Forecaster: what the series hold.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Forecaster: training steps.")
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Forecaster: start anew, as the shipped one did.")
    ] = False,
) -> None:
    """Train a tone model on labelled files, or `train forecaster SERIES...` on your series."""
    for_tone = _given(
        classes=classes,
        architecture=architecture,
        encoder=encoder,
        unit=unit,
        attention=attention,
        window=window,
        base=base,
        pooling=pooling,
        vectors=vectors,
        epochs=epochs,
        learning_rate=learning_rate,
        max_tokens=max_tokens,
        text_column=text_column,
        label_column=label_column,
        label_map=pairs(label_map) or None,
    )
    for_forecaster = _given(kind=kind, steps=steps, from_scratch=from_scratch or None)
    is_forecaster = files[0] == Path("forecaster")
    for name in for_tone if is_forecaster else for_forecaster:
        option = name.replace("label_map", "map").replace("_", "-")
        model = "the forecaster" if is_forecaster else "a tone model"
        raise YeoronError(f"--{option} does not apply to {model}. Leave it out.")

    if is_forecaster:
        from yeoron.training.forecaster import train_forecaster

        train_forecaster(files[1:], output, seed=seed, **for_forecaster, **_given(device=device))
    else:
        from yeoron.training.custom import train

        result = train(files, output, seed=seed, device=device, **for_tone)
        print(result, f"Saved {output}.", sep="\n\n")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
