"""Writing tables, so that a failed write loses nothing and users' text stays text."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import polars.selectors as cs

from yeoron.errors import YeoronError

_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767
# A spreadsheet runs a CSV cell that starts like this, unless it is a plain number.
_FORMULA = r"^'*(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?$"


def check_writable(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before long work, a table that could not be written or would replace an input."""
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise YeoronError(f"{path}: end the output's name in one of {', '.join(_WRITERS)}.")
    if path.is_dir():
        raise YeoronError(f"{path} is a folder. Name a file, such as {path / 'posts.csv'}.")
    if path.exists() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise YeoronError(f"{path} is also an input, and would be lost. Choose another output.")
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise YeoronError(f"{path}: cannot write in {folder}. Choose another folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise YeoronError(f"{path} is read-only. Choose another output.")


def write_table(table: pl.DataFrame, path: str | Path) -> None:
    """Write CSV, TSV, Parquet or xlsx by the extension, replacing `path` only once it is whole."""
    path = Path(path)
    check_writable(path)
    if path.suffix.lower() == ".xlsx":
        _check_fits_excel(table, path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](table, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise YeoronError(
            f"{path} could not be written: {error.strerror or error}. "
            "Close it if it is open in another program, or choose another output."
        ) from error


def unguard(cells: pl.Expr) -> pl.Expr:
    """Take off the apostrophe that keeps a spreadsheet from running a CSV cell."""
    return cells.str.replace(r"^'('*\s*[=+\-@])", "$1")


def _guard(cells: pl.Expr) -> pl.Expr:
    runs = cells.str.contains(_FORMULA) & ~cells.str.contains(_NUMBER)
    return pl.when(runs).then("'" + cells).otherwise(cells).name.keep()


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """Turn what a sheet has no cell for into text."""
    nested = [name for name, dtype in table.schema.items() if dtype.is_nested()]
    return table.with_columns(
        *(
            pl.when(pl.nth(table.get_column_index(name)).is_not_null())
            .then(pl.struct(v=pl.nth(table.get_column_index(name))).struct.json_encode())
            .str.strip_prefix('{"v":')
            .str.strip_suffix("}")
            .alias(name)
            for name in nested
        ),
        (cs.categorical() | cs.enum()).cast(pl.String),
        cs.binary().bin.encode("hex"),
        cs.duration().dt.to_string(),
        cs.datetime(time_zone="*").dt.to_string("%Y-%m-%d %H:%M:%S%.f%:z"),
    )


def _write_csv(table: pl.DataFrame, path: Path, separator: str = ",") -> None:
    table = _flat(table).with_columns(_guard(cs.string()))
    names = pl.DataFrame({"name": table.columns}).select(_guard(pl.col("name")))
    table.columns = names["name"].to_list()
    with path.open("wb") as file:
        table.write_csv(
            file, include_bom=True, separator=separator, datetime_format="%Y-%m-%d %H:%M:%S%.f"
        )


def _write_parquet(table: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        table.write_parquet(file)


def _check_fits_excel(table: pl.DataFrame, path: Path) -> None:
    lengths = _flat(table).select(cs.string().str.len_chars().max())
    if table.height > _EXCEL_ROWS or any((column[0] or 0) > _EXCEL_CELL for column in lengths):
        raise YeoronError(
            f"{path}: a sheet holds {_EXCEL_ROWS:,} rows of {_EXCEL_CELL:,} characters a cell, "
            "and this table would be cut. Write .csv or .parquet instead."
        )


def _write_xlsx(table: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    table = _flat(table).with_columns(cs.float().fill_nan(None))
    # Excel keeps 15 digits of a number, so longer ones (ids) go in as text.
    long = [c.name for c in table.select(cs.integer()) if (c.cast(pl.Float64).abs() >= 1e15).any()]
    table = table.cast(dict.fromkeys(long, pl.String))
    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        styles = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
        for position, dtype in enumerate(table.dtypes):
            if style := styles.get(dtype.base_type()):
                sheet.set_column(position, position, 19, book.add_format({"num_format": style}))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        for number, row in enumerate(table.iter_rows(), 1):
            sheet.write_row(number, 0, row)


_WRITERS = {
    ".csv": _write_csv,
    ".tsv": lambda table, path: _write_csv(table, path, "\t"),
    ".parquet": _write_parquet,
    ".xlsx": _write_xlsx,
}
