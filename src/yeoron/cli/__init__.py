"""The command line. Each command is one small file that imports its work only when it runs."""

import io
import re
import sys
from typing import Annotated

import typer

import yeoron
from yeoron.cli import (
    adapt,
    backtest,
    bias,
    camps,
    evaluate,
    forecast,
    label,
    petitions,
    read,
    recommend,
    run,
    score,
    sentences,
    series,
    train,
)
from yeoron.errors import YeoronError
from yeoron.progress import show_notes

_ADDRESS = r"auto|local|.+:\d+|\w+://.+|[\d.]+"

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (
    run,
    read,
    score,
    sentences,
    label,
    series,
    forecast,
    backtest,
    camps,
    recommend,
    train,
    adapt,
    evaluate,
):
    app.command(module.__name__.rpartition(".")[2])(module.command)
app.add_typer(petitions.app, name="petitions")
app.add_typer(bias.app, name="bias")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"yeoron {yeoron.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Tone, daily series, a forecast and a report from Korean and English posts, offline."""


def _with_ray_address(arguments: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, so a bare --ray gets one here."""
    return [
        "--ray=local" if word == "--ray" and not re.fullmatch(_ADDRESS, following) else word
        for word, following in zip(arguments, [*arguments[1:], ""], strict=False)
    ]


def main(arguments: list[str] | None = None) -> None:
    show_notes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has bars and Hangul.
    try:
        app(_with_ray_address(sys.argv[1:] if arguments is None else arguments), prog_name="yeoron")
    except YeoronError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
