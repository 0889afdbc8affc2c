"""The work of `yeoron read`."""

from pathlib import Path
from typing import Any

from yeoron.corpus.files import Files, find_files
from yeoron.corpus.reading import read_corpus
from yeoron.errors import YeoronError
from yeoron.output import check_writable, write_table
from yeoron.progress import log


def save_posts(files: Files, output: Path, **options: Any) -> None:
    """Write the posts to `output`, and the rows that were skipped to skipped.csv beside it."""
    skipped = output.parent / "skipped.csv"
    if output.name.lower() == skipped.name:
        raise YeoronError(f"{output} is where skipped rows are listed. Choose another name.")
    inputs = find_files(files)
    for path in (output, skipped):
        check_writable(path, inputs)
    corpus = read_corpus(files, **options)
    write_table(corpus.parts(), output)
    write_table(corpus.skipped, skipped)
    log.info(f"Wrote {output} and {skipped}.")
