"""Writing a run's files all together, without harm to anything else in the folder."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from yeoron.errors import YeoronError

FORMAT_VERSION = 1
RECORD = "run.json"
FILES = (
    RECORD,
    "report.html",
    "summary.docx",
    "tables.xlsx",
    "daily.csv",
    "forecast.csv",
    "turning_points.csv",
    "skipped.csv",
    "posts.parquet",
)


def check_folder(folder: Path, inputs: Iterable[str]) -> None:
    """Refuse a folder that cannot be written, or where a run would replace a user's own file."""
    try:
        nearest = next(
            path for path in (folder, *folder.absolute().parents) if os.path.lexists(path)
        )
        if not nearest.is_dir():
            raise YeoronError(f"{nearest} is a file, where a folder is needed. Give -o a folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        sources = {os.path.realpath(source) for source in inputs}
        earlier = _files_of_earlier_run(folder)
        for path in (folder / name for name in FILES if os.path.lexists(folder / name)):
            if os.path.realpath(path) in sources:
                raise YeoronError(f"{path} is an input, and would be lost. Give -o another folder.")
            if path.name not in earlier or path.is_dir():
                raise YeoronError(
                    f"{path} was not written by an earlier run, and would be lost. "
                    "Move it, or give -o another folder."
                )
    except OSError as error:
        raise _unwritable(folder, error) from error


def _files_of_earlier_run(folder: Path) -> list[str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise YeoronError(
                f"{folder} was written by a newer yeoron. Upgrade, or give -o another folder."
            )
        return list(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder. Its files move into `folder` together, and only if all are whole."""
    try:
        fresh = not folder.exists()
        home = folder.absolute().parent if fresh else folder
        home.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".yeoron-", dir=home))
        new, old = scratch / "new", scratch / "old"
        try:
            new.mkdir()
            yield new
            if fresh:
                new.rename(folder)
            else:
                _swap(folder, new, old)
        finally:
            if not old.exists():  # Else it holds earlier results that could not be put back.
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _swap(folder: Path, new: Path, old: Path) -> None:
    """All earlier files leave before a new one comes, so the folder never mixes two runs."""
    old.mkdir()
    moves = [(folder / name, old / name) for name in reversed(FILES) if (folder / name).exists()]
    moves += [(new / name, folder / name) for name in FILES]
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        old.rmdir()
        raise
    shutil.rmtree(old, ignore_errors=True)


def _unwritable(folder: Path, error: OSError) -> YeoronError:
    return YeoronError(
        f"Cannot write in {folder}: {error.strerror or error}. "
        "Close its files if they are open in another program, or give -o another folder."
    )
