"""Writing a run's files all together, without harm to anything else in the folder."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from yeoron.errors import YeoronError

FORMAT_VERSION = 1
PRIVATE = ".yeoron"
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


def check_folder(folder: Path, inputs: Iterable[str], files: Sequence[str] = FILES) -> None:
    """Refuse a folder that cannot be written, or where a run would replace a user's own file.

    The first of `files` is the record, which holds `format_version` and the names of the `files`.
    """
    try:
        nearest = next(
            path for path in (folder, *folder.absolute().parents) if os.path.lexists(path)
        )
        if not nearest.is_dir():
            raise YeoronError(f"{nearest} is a file, where a folder is needed. Give -o a folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        sources = {os.path.realpath(source) for source in inputs}
        earlier = _files_of_earlier_run(folder / files[0])
        for path in (folder / name for name in files if os.path.lexists(folder / name)):
            if os.path.realpath(path) in sources:
                raise YeoronError(f"{path} is an input, and would be lost. Give -o another folder.")
            if path.name not in earlier or path.is_dir():
                raise YeoronError(
                    f"{path} was not written by an earlier run, and would be lost. "
                    "Move it, or give -o another folder."
                )
    except OSError as error:
        raise _unwritable(folder, error) from error


def _files_of_earlier_run(path: Path) -> list[str]:
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise YeoronError(
                f"{path.parent} was written by a newer yeoron. Upgrade, or give -o another folder."
            )
        return list(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


@contextmanager
def claimed(folder: Path) -> Iterator[Path]:
    """Keep other runs out of `folder`, and yield the hidden folder in it that holds work in hand.

    The lock is the system's, so it ends with the process however that ends.
    """
    private = folder.absolute() / PRIVATE
    made = [path for path in private.parents if not path.exists()]
    lock = FileLock(private / "lock", blocking=False, is_singleton=True)
    with ExitStack() as stack:
        try:
            private.mkdir(parents=True, exist_ok=True)
            stack.enter_context(lock)
            if lock.lock_counter == 1:
                stack.callback(_remove_if_unused, private, made)
                _recover(folder, private / "new", private / "old")
        except Timeout:
            raise YeoronError(
                f"Another run is writing to {folder}. Wait for it, or give -o another folder."
            ) from None
        except OSError as error:
            raise _unwritable(folder, error) from error
        yield private


def _remove_if_unused(private: Path, made: list[Path]) -> None:
    with suppress(OSError):
        if [path.name for path in private.iterdir()] == ["lock"]:
            (private / "lock").unlink()
            for path in (private, *made):
                path.rmdir()


def _recover(folder: Path, new: Path, old: Path) -> None:
    """Finish a swap that a kill cut short, or throw away a draft that never got that far."""
    if old.exists():
        for path in new.glob("*"):
            path.replace(folder / path.name)
        shutil.rmtree(old)
    shutil.rmtree(new, ignore_errors=True)


@contextmanager
def staged(folder: Path, files: Sequence[str] = FILES) -> Iterator[Path]:
    """Yield a scratch folder. Its files move into `folder` together, and only if all are whole."""
    with claimed(folder) as private:
        new, old = private / "new", private / "old"
        try:
            new.mkdir()
            yield new
            for path in new.iterdir():
                with path.open("ab") as file:
                    os.fsync(file.fileno())  # Some disks tell only now that they are full.
            _swap(folder, new, old, files)
        except OSError as error:
            raise _unwritable(folder, error) from error
        finally:
            if not old.exists():  # Else the next run finishes the swap.
                shutil.rmtree(new, ignore_errors=True)


def _swap(folder: Path, new: Path, old: Path, files: Sequence[str]) -> None:
    """All earlier files leave before a new one comes, so the folder never mixes two runs."""
    old.mkdir()
    moves = [(folder / name, old / name) for name in reversed(files) if (folder / name).exists()]
    moves += [(new / name, folder / name) for name in files if (new / name).exists()]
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
        "Check that the disk has room and that its files are not open in another program, "
        "or give -o another folder."
    )
