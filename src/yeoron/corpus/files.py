"""From what the user named to a list of files."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path, PurePath

from yeoron.errors import YeoronError

Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".parquet"),
    *(".json", ".jsonl", ".ndjson", ".gz", ".zst", ".zip"),
}


def find_files(files: Files) -> dict[Path, bool]:
    """Each file once, in order, with whether it was named rather than found in a folder."""
    named = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not named:
        raise YeoronError("No file was given. Name a file, a folder or a pattern.")
    found: dict[Path, tuple[Path, bool]] = {}
    for path in (match for name in named for match in _matches(Path(name))):
        for file in _in_folder(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), (file, file == path))
    return dict(found.values())


def holds_data(path: PurePath) -> bool:
    """Whether a member of a folder or an archive is worth opening."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in _SUFFIXES and not hidden


def printable(path: str | os.PathLike[str]) -> str:
    return os.fsencode(path).decode(errors="replace")


def _matches(path: Path) -> list[Path]:
    if os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return [path]
    pattern = os.path.expanduser(path)  # noqa: PTH111
    if matches := sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207
        return [Path(match) for match in matches]
    raise YeoronError(f"{printable(path)}: no such file was found. Check the name and the folder.")


def _in_folder(folder: Path) -> list[Path]:
    results = {marker.parent for marker in folder.rglob("run.json")} - {folder}
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if holds_data(file.relative_to(folder))
        and file.is_file()
        and results.isdisjoint(file.parents)
        and not _is_result(file)
    ]
    if not files:
        raise YeoronError(
            f"{printable(folder)} holds no CSV, Excel, JSON or Parquet file. Check the folder."
        )
    return files


def _is_result(file: Path) -> bool:
    written_by_run = {"run.json", "posts.parquet", "daily.csv", "forecast.csv"}
    return file.name == "skipped.csv" or (
        file.name in written_by_run and file.with_name("run.json").exists()
    )
