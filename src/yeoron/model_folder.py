"""A model on disk: a folder with a versioned manifest, checked files and a card."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from yeoron.device import Session
from yeoron.errors import YeoronError

FORMAT_VERSION = 1
MANIFEST = "yeoron.json"
CARD = "CARD.md"
PAGE = "report.html"
_FOR_READERS = {CARD, PAGE}
"""These may be edited or moved away without damage to the model."""
SHIPPED = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    settings: dict[str, Any]
    version: str
    """A digest of the settings and files, so it changes whenever the answers could."""
    kind: str = ""

    def session(self, name: str = "model.onnx", threads: int = 1) -> Session:
        return Session(self.path / name, threads)


class Portable:
    """A model made from its `folder` alone. Sent to a worker, it is opened there, and only once."""

    folder: ModelFolder

    def __reduce__(self) -> tuple[Any, ...]:
        path = self.folder.path.absolute()
        path = path.relative_to(SHIPPED) if path.is_relative_to(SHIPPED) else path
        return _reopened, (type(self), path, self.folder.kind, self.folder.version)


@cache
def _reopened(model: Callable[[ModelFolder], Any], path: Path, kind: str, version: str) -> Any:
    path = SHIPPED / path
    if not path.is_dir() or (folder := open_model(path, kind)).version != version:
        raise YeoronError(
            f"A worker lacks version {version} of the {kind} model in {path}. Install the same "
            "yeoron on every machine, and put a model of your own at the same path on each."
        )
    return model(folder)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_model(path: str | Path, kind: str) -> ModelFolder:
    """Open a model folder, refusing one that is damaged, newer, or made for another job."""
    path = Path(path)
    if not (path / MANIFEST).is_file():
        raise YeoronError(
            f"{path} is not a model folder: it has no {MANIFEST}. "
            "Name a folder that `yeoron train` wrote."
        )
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise YeoronError(
                f"{path} was saved by a newer yeoron (format {manifest['format_version']}; this "
                f"one reads up to {FORMAT_VERSION}). Upgrade yeoron."
            )
        if manifest["kind"] != kind:
            raise YeoronError(
                f"{path} holds a {manifest['kind']} model, where a {kind} model is needed."
            )
        for name, digest in manifest["files"].items():
            if _digest(path / name) != digest:
                raise ValueError(f"{name} has changed since it was saved")
        if _version(manifest["settings"], manifest["files"]) != manifest["version"]:
            raise ValueError(f"{MANIFEST} has changed since it was saved")
        return ModelFolder(path, manifest["settings"], manifest["version"], kind)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise YeoronError(
            f"The model in {path} is damaged ({error}). Copy the folder again, or train it anew."
        ) from error


def _version(settings: dict[str, Any], files: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps([settings, files], sort_keys=True).encode()).hexdigest()[:12]


def check_destination(path: str | Path) -> None:
    """Refuse, before any long work, a place where saving would fail or destroy other files."""
    path = Path(path)
    try:
        if path.exists():
            ours: set[str] = set()
            if (path / MANIFEST).is_file():
                ours = {
                    MANIFEST,
                    *_FOR_READERS,
                    *json.loads((path / MANIFEST).read_bytes())["files"],
                }
            others = sorted({entry.name for entry in path.iterdir()} - ours - {".DS_Store"})
            if others:
                raise YeoronError(
                    f"{path} holds files that are not a model's, such as {others[0]}. "
                    "Name a new or empty folder."
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise YeoronError(f"Cannot save a model to {path} ({error}). Name another.") from error


@contextmanager
def saving_model(path: str | Path, kind: str, settings: dict[str, Any]) -> Iterator[Path]:
    """Yield a scratch folder to fill; it replaces `path` only once it is whole."""
    path = Path(path).resolve()
    check_destination(path)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    staged, previous = scratch / "new", scratch / "old"
    try:
        staged.mkdir()
        yield staged
        files = {
            file.name: _digest(file)
            for file in sorted(staged.iterdir())
            if file.name not in _FOR_READERS
        }
        manifest = {
            "format_version": FORMAT_VERSION,
            "kind": kind,
            "version": _version(settings, files),
            "settings": settings,
            "files": files,
        }
        (staged / MANIFEST).write_text(
            json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )
        if path.exists():
            path.rename(previous)
        staged.rename(path)
    except OSError as error:
        raise YeoronError(f"Cannot save a model to {path} ({error}). Name another.") from error
    finally:
        if previous.exists() and not path.exists():
            previous.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
