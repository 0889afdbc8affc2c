"""Native parsers panic on some damaged files. Users get a message instead."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yeoron.errors import YeoronError

_STANDARD_ERROR = 2
_one_at_a_time = threading.Lock()


@contextmanager
def failing_with(message: str) -> Iterator[None]:
    """Turn any failure of the parser inside into this message, and hide its backtrace."""
    try:
        with _one_at_a_time, _silenced():
            yield
    except (YeoronError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic is not an Exception.
        raise YeoronError(message) from error


@contextmanager
def _silenced() -> Iterator[None]:
    saved = None
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # There may be no console.
        saved = os.dup(_STANDARD_ERROR)
        os.dup2(nowhere.fileno(), _STANDARD_ERROR)
    try:
        yield
    finally:
        if saved is not None:
            os.dup2(saved, _STANDARD_ERROR)
            os.close(saved)
