"""Reads a list of words and their polarity, in the layouts that such lists are published in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, read_table
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.classes import LEVELS
from yeoron.sentiment.labelled import level_of, number_of

_WORD_COLUMNS = ("word", "term", "token", "phrase", "ngram", "단어", "어휘", "표현", "감성어")
_POLARITY_COLUMNS = (
    "polarity", "score", "valence", "sentiment", "weight", "value", "label", "극성", "점수", "감성",
)  # fmt: skip
_LINE = r"^(?:([^\t]+)\t([^\t]+)(?:\t.*)?|(.+?) +(\S+))$"


def read_word_list(source: Any) -> pl.DataFrame:
    """Return `word` and `polarity`, from a file, a frame or a mapping."""
    name = str(source) if isinstance(source, str | Path) else "The word list"
    pairs = source.items() if isinstance(source, Mapping) else _pairs(read_table(source))
    written = [(str(word).strip(), _polarity(value)) for word, value in pairs if word is not None]
    entries = [(word, value) for word, value in written if word and value is not None]
    values = [value for _, value in entries]
    if len(entries) * 2 <= len(written) or not any(values):
        raise YeoronError(
            f"{name} does not give its words a polarity. Give a column `word`, and a column "
            "`polarity` of numbers such as -2 and 1, or of negative and positive."
        )
    if min(values) >= 0 and len(set(values)) > 1:
        raise YeoronError(
            f"{name}: its polarities run from {min(values):g} to {max(values):g}, so no word is "
            "negative. Write negative words below zero, or label them negative."
        )
    if len(written) > len(entries):
        log.info(
            f"{name}: {len(written) - len(entries):,} rows have no polarity, and are left out."
        )
    return pl.DataFrame(entries, {"word": pl.String, "polarity": pl.Float64}, orient="row")


def _pairs(table: pl.DataFrame) -> list[tuple[Any, Any]]:
    if table.height == 1 < table.width and all(
        _polarity(value) is not None for value in table.row(0)
    ):
        return list(table.row(0, named=True).items())  # A JSON object.
    polarity = find_column(table, *_POLARITY_COLUMNS)
    word = find_column(table, *_WORD_COLUMNS) or next(
        (column for column in table.columns if column != polarity), table.columns[0]
    )
    lines = pl.concat([pl.Series([word]), table[word].cast(pl.String)])
    if table.width == 1 or lines.str.contains("\t").sum() * 2 > len(lines):
        parts = lines.str.extract_groups(_LINE).struct.unnest()
        pairs = parts.select(pl.coalesce("1", "3"), pl.coalesce("2", "4")).rows()
    else:
        polarity = polarity or next(column for column in table.columns if column != word)
        pairs = list(zip(lines, [polarity, *table[polarity]], strict=True))
    # Many lists have no header, and their first entry has been taken for one.
    return pairs[_polarity(pairs[0][1]) is None :]


def _polarity(value: Any) -> float | None:
    level = level_of(str(value))
    return LEVELS.index(level) - 2 if level else number_of(str(value))
