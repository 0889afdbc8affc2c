from pathlib import Path
from typing import Annotated, Literal

import typer

from yeoron.cli.model_options import Epochs, LearningRate, MaxTokens, ModelOutput, Seed
from yeoron.cli.options import Device, TextColumn


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Tables of posts.")],
    output: ModelOutput,
    objective: Annotated[
        Literal["masked", "structural", "causal"],
        typer.Option(help="BERT's task, StructBERT's, or GPT's."),
    ] = "masked",
    base: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A folder, a name on the Hugging Face hub, or scratch. "
            "Default: the shipped encoder, and scratch for causal.",
        ),
    ] = None,
    epochs: Epochs = None,
    learning_rate: LearningRate = None,
    max_tokens: MaxTokens = 128,
    seed: Seed = 0,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Pre-train a network on unlabelled posts, for `yeoron train --base`."""
    from yeoron.training.adapting import adapt

    before, after = adapt(
        files,
        output,
        objective=objective,
        base=base,
        epochs=epochs,
        learning_rate=learning_rate,
        max_tokens=max_tokens,
        seed=seed,
        text_column=text_column,
        device=device,
    )
    print(f"Held-out loss went from {before:.3f} to {after:.3f}. Saved {output}.")
