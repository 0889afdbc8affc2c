"""Unpacking .gz, .zst and .zip, without letting a small file fill the memory."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from yeoron.corpus import limits
from yeoron.corpus.files import holds_data
from yeoron.corpus.formats.encoding import as_utf8
from yeoron.corpus.formats.sheet import about
from yeoron.errors import YeoronError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Opener = Callable[[Any], Any]

_KEPT_UNCHECKED = 256 * limits.MB
_STREAMS: dict[bytes, Opener] = {
    b"\x1f\x8b": gzip.open,
    # Pushshift's dumps ask for a 2 GiB window. Parallel zstd starts with a skippable frame.
    **dict.fromkeys(
        (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
        partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
    ),
}


def unpack(label: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file inside. A workbook comes back as it is."""
    allowance = _allowed(len(data))
    pending = [(label, data, 0)]
    while pending:
        name, content, depth = pending.pop()
        with about(name), _reporting_damage():
            members = _members(name, content, allowance)
            if members is not None and depth == limits.ARCHIVE_NESTING:
                raise limits.too_large(f"{depth} archives inside each other", "Unpack it first.")
        if members is None:
            yield name, content
            continue
        allowance -= sum(len(inner) for _, inner in members)
        pending += [(*member, depth + 1) for member in reversed(members)]


def inflating(file: BinaryIO, magic: bytes) -> Callable[[int], bytes] | None:
    """A function that reads on in a .gz or .zst file. None for a zip."""
    opener = next((_STREAMS[known] for known in _STREAMS if magic.startswith(known)), None)
    if opener is None:
        return None
    stream = opener(file)

    def read(size: int) -> bytes:
        with _reporting_damage():
            data = stream.read(size)
        _check(stream.tell(), max(file.tell() * limits.UNPACK_RATIO, limits.UNPACK_RATIO_FROM))
        return data

    return read


@contextmanager
def _reporting_damage() -> Iterator[None]:
    damage = (BadZipFile, zlib.error, zstd.ZstdError, EOFError, OSError, ValueError, RuntimeError)
    try:
        yield
    except (*damage, OverflowError) as error:
        raise YeoronError(
            f"it cannot be unpacked, so it is damaged, cut off or encrypted ({error}). "
            "Download or export it again, without a password."
        ) from error


def _members(name: str, data: bytes, allowance: int) -> list[tuple[str, bytes]] | None:
    for magic, opener in _STREAMS.items():
        if data.startswith(magic):
            return [(name, _inflate(opener, data, allowance))]
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    with ZipFile(io.BytesIO(data)) as archive:
        # ZipFile reads no more than a member's declared size, so that size can be trusted.
        entries = archive.infolist()
        _check(sum(entry.file_size for entry in entries), allowance)
        for entry in entries:
            _check(entry.file_size, _allowed(entry.compress_size))
        if "xl/workbook.xml" in archive.namelist():
            return None
        members = [
            (f"{name}/{_name_of(entry)}", _read_member(archive, entry))
            for entry in entries
            if holds_data(PurePosixPath(entry.filename))
        ]
    if not members:
        raise YeoronError("it holds no CSV, Excel, JSON or Parquet file. Save it as one of these.")
    return members


def _read_member(archive: ZipFile, entry: ZipInfo) -> bytes:
    with archive.open(entry) as member:
        return b"".join(iter(partial(member.read, limits.MB), b""))


def _name_of(entry: ZipInfo) -> str:
    """Windows and macOS store Korean names without saying in which encoding."""
    if entry.flag_bits & 0x800:
        return entry.filename
    return as_utf8(entry.filename.encode("cp437", "replace")).decode(errors="replace")


def _inflate(opener: Opener, data: bytes, allowance: int) -> bytes:
    """Measure a large stream before keeping it, because its header does not tell its size."""
    packed, kept, size = io.BytesIO(data), io.BytesIO(), 0
    with opener(packed) as stream:
        while chunk := stream.read(limits.MB):
            size += len(chunk)
            _check(size, min(allowance, _allowed(packed.tell())))
            if size <= _KEPT_UNCHECKED:
                kept.write(chunk)
        if size <= _KEPT_UNCHECKED:
            return kept.getvalue()
        kept.close()
        stream.seek(0)
        return stream.read(size)


def _allowed(packed: int) -> int:
    return min(max(packed * limits.UNPACK_RATIO, limits.UNPACK_RATIO_FROM), limits.UNPACKED_BYTES)


def _check(size: int, allowance: int) -> None:
    if size > allowance:
        raise limits.too_large(
            f"{limits.UNPACKED_BYTES // limits.MB:,} MB unpacked, "
            f"or {limits.UNPACK_RATIO} times its packed size",
            "If you trust it, unpack and split it first.",
        )
