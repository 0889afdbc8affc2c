from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.forecast import Forecaster, Holidays, Horizon, Series, SeriesKind
from yeoron.cli.options import DateFormat
from yeoron.errors import YeoronError


def command(
    series: Series,
    kind: Annotated[
        SeriesKind | None,
        typer.Option(case_sensitive=False, help="Default: shares if all lie from 0 to 1."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write each method's scores here.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every forecast made here.")
    ] = None,
    origins: Annotated[
        int | None, typer.Option(metavar="DAYS", help="How many last days to forecast from.")
    ] = None,
    horizon: Horizon = 14,
    forecaster: Forecaster = None,
    holidays: Holidays = None,
    date_format: DateFormat = None,
) -> None:
    """Show how forecasts of these series would have done, beside three baselines."""
    from yeoron.forecasting import backtest
    from yeoron.output import check_writable, write_table

    if output and predictions and output.resolve() == predictions.resolve():
        raise YeoronError(f"{output} is named for both tables. Give each its own file.")
    for path in (output, predictions):
        if path:
            check_writable(path, [series])
    result = backtest(
        series,
        kind=kind and kind.value,
        horizon=horizon,
        origins=origins,
        forecaster=forecaster,
        holidays=holidays,
        date_format=date_format,
    )
    for table, path in ((result.scores, output), (result.predictions, predictions)):
        if path:
            write_table(table, path)
    print(result)
