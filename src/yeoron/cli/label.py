from typing import Annotated

import typer

from yeoron.cli import options
from yeoron.cli.model_options import Seed
from yeoron.cli.stance_options import Target
from yeoron.progress import log


def command(
    files: options.Files,
    output: options.Output,
    target: Target = None,
    n: Annotated[int, typer.Option("-n", metavar="N", help="How many posts to draw.")] = 200,
    seed: Seed = 0,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An OpenAI-compatible server to send the sample to."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The language model on that server.")
    ] = None,
    parallel: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="Requests to the server at a time.")
    ] = 4,
    text_column: options.TextColumn = None,
    date_column: options.DateColumn = None,
    date_format: options.DateFormat = None,
    tz: options.Tz = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    exclude: options.Exclude = None,
) -> None:
    """Draw a random sample to label with stances on --target, or else with tones."""
    given = dict(locals())
    from yeoron.stance import label

    label(**given)
    step = "Check" if endpoint else "From the top down, fill in"
    log.info(f"{step} the third column. Then add --labels {output} to `yeoron run`.")
