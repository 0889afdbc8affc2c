"""Word vectors on disk: word2vec text and binary, fastText .vec, GloVe, and Parquet."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from yeoron.corpus.formats.panics import failing_with
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.names import find_column
from yeoron.errors import YeoronError
from yeoron.output import replacing

MOST_DIMENSIONS = 4_096
MOST_NUMBERS = 2**31
_PACKED: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_SUFFIXES = (".parquet", ".bin", ".vec", ".txt")
_BATCH = 10_000
_LONGEST_LINE = 32 * MOST_DIMENSIONS
_FORMATS = "Give a word2vec, fastText .vec or GloVe file, or Parquet with `word` and `vector`."

Batches = Iterator[tuple[list[bytes], np.ndarray]]


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    matrix: np.ndarray
    """A row of float32 for each word."""
    has_header: bool = True
    """GloVe files have none."""


def read_vectors(path: str | Path, limit: int | None = None) -> Vectors:
    """The first `limit` words of a file, which may be packed as .gz, .bz2 or .xz."""
    path = Path(path)
    with about(str(path)):
        try:
            with _PACKED.get(path.suffix.lower(), _Plain).open(path, "rb") as file:
                is_parquet = file.peek(4)[:4] == b"PAR1"
                return checked(_read_parquet(path, limit) if is_parquet else _read(file, limit))
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise YeoronError(f"it cannot be read as word vectors ({cause}). {_FORMATS}") from error
        except MemoryError:
            raise YeoronError("it does not fit in memory. Keep fewer of its words.") from None


def vectors_in(table: pl.DataFrame) -> Vectors:
    word, vector = find_column(table, "word"), find_column(table, "vector")
    if not (word and vector and table.height and table[vector].dtype.is_nested()):
        raise YeoronError(f"it cannot be read as word vectors. {_FORMATS}")
    try:
        cells = table[vector].cast(pl.Array(pl.Float32, len(table[vector][0])))
    except (pl.exceptions.PolarsError, TypeError):
        raise YeoronError("its vectors are not all numbers of one length. Correct them.") from None
    return Vectors(
        table[word].cast(pl.String).fill_null("").to_list(), cells.to_numpy(writable=True)
    )


def checked(vectors: Vectors) -> Vectors:
    if not vectors.words:
        raise YeoronError(f"it holds no word vectors. {_FORMATS}")
    if len(bad := np.flatnonzero(~np.isfinite(vectors.matrix.sum(axis=1)))):
        word = vectors.words[bad[0]]
        raise YeoronError(f"the vector of {word!r} has a missing or infinite number. Correct it.")
    return vectors


def check_output(path: str | Path) -> None:
    if _format_of(Path(path)) not in _SUFFIXES or Path(path).stem.lower().endswith(".parquet"):
        raise YeoronError(f"{path}: end the output's name in one of {', '.join(_SUFFIXES)}.")


def write_vectors(vectors: Vectors, path: str | Path) -> None:
    """Write by the extension: .parquet, .bin, .vec, or .txt, which keeps GloVe's lack of header."""
    check_output(path)
    path, (count, width) = Path(path), vectors.matrix.shape
    form = _format_of(path)
    if form == ".parquet":
        with replacing(path) as draft:
            table = pl.DataFrame({"word": vectors.words, "vector": vectors.matrix})
            table.write_parquet(draft, compression="uncompressed")  # Floats do not pack.
        return
    # White space would end a word early. The word2vec tool joins phrases the same way.
    words = pl.Series(vectors.words).str.replace_all(r"[ \t\r\n]|^$", "_")
    packer = _PACKED.get(path.suffix.lower(), _Plain)
    with replacing(path) as draft, packer.open(draft, "wb") as file:
        if form != ".txt" or vectors.has_header:
            file.write(f"{count} {width}\n".encode())
        for at in range(0, count, _BATCH):
            names, rows = words[at : at + _BATCH], vectors.matrix[at : at + _BATCH]
            if form == ".bin":
                pairs = zip(names, rows.astype("<f4"), strict=True)
                file.write(b"".join(b"%s %s\n" % (w.encode(), v.tobytes()) for w, v in pairs))
            else:
                lines = pl.DataFrame(rows, orient="row").insert_column(0, names)
                options: dict[str, Any] = {"include_header": False, "quote_style": "never"}
                file.write(lines.write_csv(separator=" ", **options).encode())


class _Plain:
    open = staticmethod(open)


def _format_of(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _PACKED else path).suffix.lower()


def _read_parquet(path: Path, limit: int | None) -> Vectors:
    with failing_with("this Parquet file is damaged or cut off. Export it again."):
        table = pl.read_parquet(path, n_rows=limit, glob=False)
    return vectors_in(table)


def _read(file: Any, limit: int | None) -> Vectors:
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    first = next(filter(bytes.strip, lines), b"").removeprefix(b"\xef\xbb\xbf")
    sizes = first.split()
    has_header = len(sizes) == 2 and all(size.isdigit() and len(size) < 12 for size in sizes)
    count, width = map(int, sizes) if has_header else (None, len(sizes) - 1)
    if not 2 <= width <= MOST_DIMENSIONS:
        raise YeoronError(f"it cannot be read as word vectors. {_FORMATS}")
    wanted = min((n for n in (count, limit) if n is not None), default=None)
    if count is not None and not _is_text(file.peek(_LONGEST_LINE)[: 4 * width + 64]):
        batches = _binary(file, width, wanted or 0)
    else:
        batches = _text(
            filter(bytes.strip, lines if has_header else chain([first], lines)), width, limit
        )
    words: list[str] = []
    numbers = bytearray()  # Grows in place, where joining arrays would hold them twice.
    for names, rows in batches:
        words += (name.decode(errors="replace") for name in names)
        numbers += rows.tobytes()
        if len(words) * width > MOST_NUMBERS:
            raise YeoronError(
                f"it is over the limit of {MOST_NUMBERS:,} numbers. Keep fewer words."
            )
    if count is not None and len(words) < (wanted or 0):
        raise YeoronError(f"it is cut off after {len(words):,} of {count:,} words. Get it again.")
    # The word2vec tool cuts a few long words in the middle of a character.
    if sum("\ufffd" in word for word in words) > max(2, len(words) // 20):
        raise YeoronError("its words are not in UTF-8. Save it as UTF-8.")
    return Vectors(words, np.frombuffer(numbers, np.float32).reshape(-1, width), has_header)


def _is_text(opening: bytes) -> bool:
    numbers = opening.lstrip().replace(b"\t", b" ").partition(b" ")[2].split(b"\n")[0]
    return len(numbers) > 2 and all(32 <= byte < 127 or byte == 13 for byte in numbers)


def _text(lines: Iterator[bytes], width: int, limit: int | None) -> Batches:
    schema = dict.fromkeys(map(str, range(width)), pl.Float32)
    lines = islice(lines, limit)
    while batch := list(islice(lines, _BATCH)):
        words, numbers = [], []
        for line in batch:
            line = line.rstrip().replace(b"\t", b" ")
            word, _, rest = line.partition(b" ")
            if (spare := rest.count(b" ") + 1 - width) > 0:  # GloVe has words with spaces.
                *parts, rest = b" ".join(line.split()).split(b" ", len(line.split()) - width)
                word = b" ".join(parts)
            if spare < 0 or (spare and _is_decimal(word.rpartition(b" ")[2]) and b" " in word):
                shown = line[:30].decode(errors="replace")
                raise YeoronError(f"the line {shown!r} does not have {width} numbers. {_FORMATS}")
            words.append(word)
            numbers.append(rest)
        try:
            text = b"\n".join(numbers)
            table = pl.read_csv(
                text, has_header=False, separator=" ", quote_char=None, schema=schema
            )
        except pl.exceptions.PolarsError as error:
            cause = str(error).split(" as dtype")[0][:60]
            raise YeoronError(f"it cannot be read as word vectors ({cause}). {_FORMATS}") from None
        yield words, table.to_numpy(order="c")


def _is_decimal(text: bytes) -> bool:
    return b"." in text and text.lstrip(b"-").replace(b".", b"", 1).isdigit()


def _binary(file: IO[bytes], width: int, count: int) -> Batches:
    data, size = b"", 4 * width
    while count and len(data) < _LONGEST_LINE and (more := file.read(2**22)):
        data, at, rows = data + more, 0, []
        words: list[bytes] = []
        while len(words) < count and 0 <= (end := data.find(b" ", at)) < len(data) - size:
            words.append(data[at:end].lstrip(b"\n"))
            at = end + 1 + size
            rows.append(data[end + 1 : at])
        data, count = data[at:], count - len(words)
        yield words, np.frombuffer(b"".join(rows), "<f4")
