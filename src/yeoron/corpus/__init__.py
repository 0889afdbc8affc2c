"""Files to posts: formats, columns, dates and cleaning."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.errors import YeoronError


@dataclass(frozen=True)
class Corpus:
    posts: pl.DataFrame
    skipped: pl.DataFrame
    rows_read: int
    rows_skipped: dict[str, int]
    time_zone: str
    choices: list[dict[str, Any]] = field(default_factory=list)


def read_table(source: Any) -> pl.DataFrame:
    if not isinstance(source, str | Path):
        return pl.DataFrame(source)
    path = Path(source)
    if not path.is_file():
        raise YeoronError(f"{path} does not exist. Check the name.")
    if path.suffix == ".parquet":
        return pl.read_parquet(path)
    return pl.read_csv(path, infer_schema=False)


def find_column(table: pl.DataFrame, *names: str) -> str | None:
    return next((name for name in names if name in table.columns), None)


def texts_of(table: pl.DataFrame, text_column: str | None = None) -> pl.Series:
    return table[text_column or "text"].str.strip_chars().replace("", None).alias("text")


def parse_days(column: pl.Series, date_format: str | None = None) -> pl.Series:
    if column.dtype == pl.String:
        column = column.str.to_datetime(date_format, strict=False)
    return column.cast(pl.Date)


def parse_numbers(column: pl.Series) -> pl.Series:
    return column.cast(pl.Float64, strict=False)


def read_corpus(files: Any, **options: Any) -> Corpus:
    files = [files] if isinstance(files, str | Path) else files
    rows = pl.concat(
        read_table(file).with_row_index("row", 2).with_columns(file=pl.lit(str(file)))
        for file in files
    )
    rows = rows.with_columns(
        texts_of(rows, options.get("text_column")), parse_days(rows["date"]), kind=pl.lit("post")
    )
    skipped = rows.filter(pl.col("text").is_null()).select("file", "row", reason=pl.lit("blank"))
    return Corpus(rows.drop_nulls("text"), skipped, rows.height, {"blank": skipped.height}, "UTC")


def read(files: Any, **options: Any) -> pl.DataFrame:
    return read_corpus(files, **options).posts
