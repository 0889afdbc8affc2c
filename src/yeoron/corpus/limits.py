"""Sizes past which a file is refused. Each is far above a real export."""

from yeoron.errors import YeoronError

MB = 2**20

CELL_BYTES = 5 * MB
COLUMNS = 2_000
ROWS = 50_000_000
EMPTY_CELLS = 50_000_000
NESTING = 200  # Fixed by the JSON parser.
ARCHIVE_NESTING = 3
UNPACKED_BYTES = 4096 * MB
UNPACK_RATIO = 200  # Real exports shrink 3 to 30 times.
UNPACK_RATIO_FROM = 64 * MB  # Anything smaller is harmless, however well it packs.


def too_large(
    excess: str, fix: str = "Split the file, or check that it is an export."
) -> YeoronError:
    return YeoronError(f"it is over the limit of {excess}. {fix}")


def check_shape(rows: int, columns: int, size: int | None = None) -> None:
    """`size` is the bytes that hold the cells: an empty cell costs memory, but few bytes."""
    if columns > COLUMNS:
        raise too_large(f"{COLUMNS:,} columns")
    if rows > ROWS:
        raise too_large(f"{ROWS:,} rows")
    if size is not None and rows * max(columns, 4) > max(EMPTY_CELLS, 2 * size):
        raise too_large(f"{EMPTY_CELLS:,} empty cells", "Delete the empty rows and columns.")


def check_cell(size: int) -> None:
    if size > CELL_BYTES:
        raise too_large(f"{CELL_BYTES // MB} MB in one cell", "Shorten or remove that cell.")


def check_stretches(data: bytes, boundary: bytes) -> None:
    """Refuse a huge cell before it is parsed, by a long stretch without a cell boundary."""
    stretch = 2 * CELL_BYTES
    for start in range(0, len(data) - stretch, stretch):
        if data.find(boundary, start, start + stretch) < 0:
            check_cell(stretch)
