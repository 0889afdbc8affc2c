"""Where an unfinished run keeps its checkpoints."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from tokenizers import Tokenizer


@contextmanager
def checkpoint_folder(output: Path, rows: pl.DataFrame, options: object) -> Iterator[Path]:
    """Yield a folder beside `output` that only a run on the same rows and options will find.

    It outlives an interruption, and goes once a run to `output` has finished.
    """
    output = output.resolve()
    unfinished = output.with_name(f".{output.name}.unfinished")
    run = hashlib.sha256(repr(options).encode() + rows.hash_rows().to_numpy().tobytes())
    yield unfinished / run.hexdigest()[:16]
    shutil.rmtree(unfinished, ignore_errors=True)


def first_tokenizer(tokenizer: Tokenizer, checkpoint: Path) -> Tokenizer:
    """Learning a vocabulary breaks ties at random, and a resumed run needs the same one."""
    kept = checkpoint.with_suffix(".json")
    if checkpoint.exists():
        return Tokenizer.from_file(str(kept))
    kept.parent.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(kept))
    return tokenizer
