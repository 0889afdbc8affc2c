"""The command line. Each command is one small file that imports its work only when it runs."""

import io
import sys
from typing import Annotated

import typer

import yeoron
from yeoron.cli import adapt, backtest, evaluate, forecast, label, read, run, score, series, train
from yeoron.errors import YeoronError
from yeoron.progress import show_notes

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (run, read, score, label, series, forecast, backtest, train, adapt, evaluate):
    app.command(module.__name__.rpartition(".")[2])(module.command)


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


def main(arguments: list[str] | None = None) -> None:
    show_notes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has bars and Hangul.
    try:
        app(arguments, prog_name="yeoron")
    except YeoronError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
