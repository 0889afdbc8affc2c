"""Notes and progress bars on standard error. The command line turns them on."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

log = logging.getLogger("yeoron")
_drawing = Lock()


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up at each call, because a live progress bar swaps the stream.
        print(record.getMessage(), file=sys.stderr)


def show_notes() -> None:
    """Print what each step chose, and draw bars for long work."""
    log.handlers = [_StandardError()]
    log.propagate = False
    log.setLevel(logging.INFO)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar, drawn only when someone is watching a terminal.

    Work that is part of a bar already gets none of its own.
    """
    if _drawing.locked() or not (total and log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with _drawing, Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.advance(task, done)
