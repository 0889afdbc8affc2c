"""Writing tables, so that a failed write loses nothing and users' text stays text."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl
import polars.selectors as cs
from polars.io.plugins import register_io_source

from yeoron.errors import YeoronError
from yeoron.spool import Spool

Prepare = Callable[[Any, Any], None]
"""Takes an XlsxWriter workbook and one of its sheets."""

_SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx")
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767
_EXCEL_STYLES = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
# A spreadsheet runs a CSV cell that starts like this, unless it is a plain number.
_FORMULA = r"^'*(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?$"


def check_writable(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before long work, a table that could not be written or would replace an input."""
    path = Path(path)
    if path.suffix.lower() not in _SUFFIXES:
        raise YeoronError(f"{path}: end the output's name in one of {', '.join(_SUFFIXES)}.")
    check_place(path, inputs)


def check_place(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """The same for a file of any kind."""
    path = Path(path)
    if path.is_dir():
        raise YeoronError(f"{path} is a folder. Name a file.")
    if path.exists() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise YeoronError(f"{path} is also an input, and would be lost. Choose another output.")
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise YeoronError(f"{path}: cannot write in {folder}. Choose another folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise YeoronError(f"{path} is read-only. Choose another output.")


def write_table(table: pl.DataFrame | Iterable[pl.DataFrame], path: str | Path) -> None:
    """Write CSV, TSV, Parquet or xlsx by the extension, replacing `path` only once it is whole.

    A table may come in parts with the same columns, which are not all held at once.
    """
    path = Path(path)
    check_writable(path)
    suffix = path.suffix.lower()
    parts = iter([table] if isinstance(table, pl.DataFrame) else table)
    if suffix == ".xlsx":
        write_workbook({"Sheet1": _up_to_a_sheet(parts)}, path)
        return
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".parquet":
            _write_parquet(parts, file)
        else:
            for number, part in enumerate(parts):
                _write_csv(part, file, "\t" if suffix == ".tsv" else ",", is_first=number == 0)


def _write_parquet(parts: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    spool = Spool(parts)  # Polars asks for parts on its own threads, where none can be scored.
    try:
        if spool.is_in_memory:
            pl.concat(spool).write_parquet(file)
        else:
            scan = register_io_source(lambda *_: spool.parts(), schema=spool.empty.schema)
            scan.sink_parquet(file)
    except pl.exceptions.ComputeError as error:  # How the Parquet writer reports a full disk.
        raise OSError(str(error)) from error


def _up_to_a_sheet(parts: Iterator[pl.DataFrame]) -> pl.DataFrame:
    table = next(parts)
    while table.height <= _EXCEL_ROWS and (part := next(parts, None)) is not None:
        table = pl.concat([table, part])
    return table


def write_workbook(
    sheets: Mapping[str, pl.DataFrame], path: str | Path, prepare: Prepare | None = None
) -> None:
    """Write an xlsx file with one table on each named sheet. `prepare` may style each first."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    path = Path(path)
    tables = {name: _for_excel(table, path) for name, table in sheets.items()}
    options = {"constant_memory": True, "nan_inf_to_errors": True}
    packed = io.BytesIO()  # A zip that fails half-way complains again when it is collected.
    with replacing(path) as draft:
        try:
            with Workbook(packed, options) as book:
                for name, table in tables.items():
                    _write_sheet(book, name, table, prepare)
        except FileCreateError as error:
            raise OSError(error) from error
        draft.write_bytes(packed.getbuffer())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f".{os.urandom(6).hex()}.draft")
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
            "Check that the disk has room and that the file is not open in another program, "
            "or choose another output."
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


def _write_csv(table: pl.DataFrame, file: BinaryIO, separator: str, is_first: bool) -> None:
    table = _flat(table).lazy().with_columns(_guard(cs.string())).collect()
    names = pl.DataFrame({"name": table.columns}, {"name": pl.String}).select(
        _guard(pl.col("name"))
    )
    table.columns = names["name"].to_list()
    table.write_csv(
        file,
        include_bom=is_first,
        include_header=is_first,
        separator=separator,
        datetime_format="%Y-%m-%d %H:%M:%S%.f",
    )


def _for_excel(table: pl.DataFrame, path: Path) -> pl.DataFrame:
    table = _flat(table).with_columns(cs.float().fill_nan(None))
    lengths = table.select(cs.string().str.len_chars().max())
    if table.height > _EXCEL_ROWS or any((column[0] or 0) > _EXCEL_CELL for column in lengths):
        raise YeoronError(
            f"{path}: a sheet holds {_EXCEL_ROWS:,} rows of {_EXCEL_CELL:,} characters a cell, "
            "and this table would be cut. Write .csv or .parquet instead."
        )
    # Excel keeps 15 digits of a number, so longer ones (ids) go in as text.
    long = [c.name for c in table.select(cs.integer()) if (c.cast(pl.Float64).abs() >= 1e15).any()]
    return table.cast(dict.fromkeys(long, pl.String))


def _write_sheet(book: Any, name: str, table: pl.DataFrame, prepare: Prepare | None) -> None:
    sheet = book.add_worksheet(name)
    if prepare:
        prepare(book, sheet)

    def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
        if text.startswith("<r>"):  # The writer would take it for rich text, and not escape it.
            return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        return sheet.write_string(row, column, text, *style)

    sheet.add_write_handler(str, write_text)
    for position, dtype in enumerate(table.dtypes):
        if style := _EXCEL_STYLES.get(dtype.base_type()):
            sheet.set_column(position, position, 19, book.add_format({"num_format": style}))
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
    for number, row in enumerate(table.iter_rows(), 1):
        sheet.write_row(number, 0, row)
