from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from yeoron.cli.options import DateFormat, Output


class SeriesKind(StrEnum):
    count = "count"  # type: ignore[assignment]
    share = "share"


Series = Annotated[
    Path, typer.Argument(help="A table of unique_id, ds, y (and n), or what `series` wrote.")
]
Kind = Annotated[
    SeriesKind, typer.Option(case_sensitive=False, help="Counts, or shares from 0 to 1.")
]
Horizon = Annotated[int, typer.Option(metavar="DAYS", help="Days ahead, from 1 to 28.")]
Forecaster = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A model from `yeoron train forecaster`.")
]
Holidays = Annotated[
    str | None, typer.Option(metavar="COUNTRY", help="Whose public holidays count, such as KR.")
]


def command(
    series: Series,
    kind: Kind,
    output: Output,
    horizon: Horizon = 14,
    forecaster: Forecaster = None,
    holidays: Holidays = None,
    date_format: DateFormat = None,
) -> None:
    """Forecast the days after each series' last row, as nine quantiles."""
    from yeoron.forecasting import forecast
    from yeoron.output import check_writable, write_table

    check_writable(output, [series])
    quantiles = forecast(
        series,
        kind=kind.value,
        horizon=horizon,
        forecaster=forecaster,
        holidays=holidays,
        date_format=date_format,
    )
    write_table(quantiles, output)
