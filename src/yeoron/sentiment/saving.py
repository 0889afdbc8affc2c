"""The work of `yeoron score`: one file to another, a part at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus.tables import read_parts, text_fields_by_part
from yeoron.engine import working
from yeoron.output import check_writable, write_table
from yeoron.progress import progress
from yeoron.sentiment.scoring import ToneReader, add_columns_by_part, check_lexicon, for_every_row
from yeoron.spool import Spool


def save_scores(
    file: Path,
    output: Path,
    *,
    target: str | None = None,
    labels: Path | None = None,
    text_column: str | None = None,
    lexicon: Path | None = None,
    ray: str | None = None,
    device: str | None = None,
    **tone: Any,
) -> None:
    """Write what `score` returns, without holding a large file in memory."""
    check_writable(output, [given for given in (file, labels, lexicon) if given])
    check_lexicon(lexicon, target, labels)
    reader = ToneReader(lexicon=lexicon, **tone)
    with working(ray=ray, device=device):
        table = Spool(read_parts(file))
        fields = text_fields_by_part(table, text_column, file)
        if target is None and labels is None:
            scored = _with_tones(table, fields, reader)
        else:
            scored = _assessed(table, fields, target=target, labels=labels, **tone)
        write_table(add_columns_by_part(scored), output)


def _with_tones(
    table: Spool, fields: Iterator[pl.DataFrame], reader: ToneReader
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    with progress("Scoring", table.height * (not table.is_in_memory)) as advance:
        for part, (found, readable) in zip(table, reader.with_readable(fields), strict=True):
            yield part, for_every_row(reader.scores(found["text"].filter(readable)), readable)
            advance(part.height)


def _assessed(
    table: Spool, fields: Iterator[pl.DataFrame], **options: Any
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    from yeoron.stance.assessment import assess_parts

    scores, start = assess_parts(Spool(fields).parts, **options).scored(), 0
    for part in table:
        yield part, scores.slice(start, part.height)
        start += part.height
