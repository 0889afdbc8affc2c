"""Data frames handed in from Python."""

from typing import Any

import polars as pl

from yeoron.corpus.formats.sheet import Sheet
from yeoron.corpus.sources import recognise

Frame = Any
"""A Polars or pandas data frame."""


def is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or hasattr(value, "columns")


def sheet_of_frame(frame: Frame) -> Sheet:
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        frame = _from_pandas(frame)
    sheet = Sheet.of(frame.collect() if isinstance(frame, pl.LazyFrame) else frame)
    sheet.file, sheet.source = "the table", recognise(sheet.table.columns)
    return sheet


def _from_pandas(frame: Frame) -> pl.DataFrame:
    """Column by column, because Polars' own conversion needs pyarrow."""
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))
    columns = {}
    for name, column in frame.items():
        if zone := getattr(column.dtype, "tz", None):
            utc = pl.Series(column.dt.tz_convert(None).dt.as_unit("us").to_numpy())
            named = getattr(zone, "key", None) or ("UTC" if str(zone) == "UTC" else None)
            if named:
                columns[str(name)] = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(named)
                continue
            column = column.astype(str).where(column.notna())
        if column.dtype.kind == "M":
            columns[str(name)] = pl.Series(column.dt.as_unit("us").to_numpy())
        elif column.to_numpy().dtype.kind in "iufb":
            columns[str(name)] = pl.Series(column.to_numpy(), nan_to_null=True)
        else:
            columns[str(name)] = _from_objects(
                column.astype(object).where(column.notna(), None).tolist()
            )
    return pl.DataFrame(columns)


def _from_objects(values: list[Any]) -> pl.Series:
    try:
        series = pl.Series(values)
        if series.dtype != pl.Object:
            return series
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        pass  # Mixed types, or half an emoji.
    return pl.Series(
        [None if v is None else str(v).encode(errors="ignore").decode() for v in values]
    )
