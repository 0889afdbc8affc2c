"""Answers on disk, by what gave them and by the digest of what they are for. No text is kept."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from yeoron.errors import YeoronError
from yeoron.progress import log

FORMAT_VERSION = 1
_ASKED_AT_ONCE = 900  # Old builds of SQLite take 999 values a statement.


class Shelf:
    """The answers under one key: a table in the database."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, name
        self.added = 0
        database.execute(
            f"create table if not exists {name} (digest blob primary key, answer) without rowid"
        )

    def get(self, digests: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the digests are known, and their answers."""
        asked = digests.tolist()
        found: dict[bytes, bytes] = {}
        form = self._database.execute(
            "select * from forms where shelf = ?", [self._name]
        ).fetchone()
        for at in range(0, len(asked) if form else 0, _ASKED_AT_ONCE):
            some = asked[at : at + _ASKED_AT_ONCE]
            query = f"select * from {self._name} where digest in ({','.join('?' * len(some))})"
            found.update(self._database.execute(query, some))
        if not found:
            return np.zeros(len(asked), bool), np.empty(0)
        answers = [found.get(digest, b"") for digest in asked]
        values = np.frombuffer(b"".join(answers), form[1]).reshape(-1, *json.loads(form[2]))
        return np.fromiter(map(bool, answers), bool, len(answers)), values

    def put(self, digests: np.ndarray, answers: np.ndarray) -> None:
        """Each call is one transaction, so a killed run loses only the chunks in hand."""
        form = self._name, answers.dtype.str, json.dumps(answers.shape[1:])
        rows = zip(digests.tolist(), (answer.tobytes() for answer in answers), strict=True)
        with self._database:
            self._database.execute("insert or ignore into forms values (?, ?, ?)", form)
            self._database.executemany(f"insert or ignore into {self._name} values (?, ?)", rows)
        self.added += len(answers)


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._shelves: dict[str, Shelf] = {}
        database.execute("pragma auto_vacuum = full")
        database.execute("pragma cache_size = -65536")
        database.execute("create table if not exists forms (shelf primary key, dtype, shape)")

    @property
    def added(self) -> int:
        return sum(shelf.added for shelf in self._shelves.values())

    def shelf(self, key: Sequence[object]) -> Shelf:
        spelled = json.dumps([FORMAT_VERSION, *key]).encode()
        name = f"scores_{hashlib.sha256(spelled).hexdigest()[:32]}"
        if name not in self._shelves:
            self._shelves[name] = Shelf(self._database, name)
        return self._shelves[name]

    def drop_unused(self) -> None:
        """Forget the models and targets that this job did not ask for."""
        names = {name for (name,) in self._database.execute("select shelf from forms")}
        with self._database:
            for name in names - set(self._shelves):
                self._database.execute("delete from forms where shelf = ?", [name])
                self._database.execute(f'drop table if exists "{name}"')


@contextmanager
def open_store(path: Path | None) -> Iterator[Store]:
    """Without a path, SQLite uses a temporary file that no kill can leave behind."""
    try:
        if path and path.exists() and not _is_sound(path):
            log.warning(f"{path} is damaged, so every post is scored anew.")
            path.unlink()
        is_new = path is not None and not path.exists()
        with closing(sqlite3.connect(path or "")) as database:
            store = Store(database)
            try:
                yield store
            finally:
                if path and is_new and not store.added:
                    database.close()
                    path.unlink()
    except sqlite3.OperationalError as error:
        raise YeoronError(
            f"Cannot keep the scores in {path or 'the temporary folder'}: {error}. "
            "Free some space on that disk, and run again."
        ) from error


def _is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as database:
        try:
            return database.execute("pragma quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:
            raise  # The disk is at fault, not the file.
        except sqlite3.DatabaseError:
            return False
