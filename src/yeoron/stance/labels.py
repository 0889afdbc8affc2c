"""Reads a file of labels, and tells whether it is a random sample of the posts."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, parse_numbers, read_table
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.names import key
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.series.scale import STANCE, TONE, Scale
from yeoron.stance.posts import texts_and_titles
from yeoron.stance.spellings import in_korean, meaning

FORMAT_VERSION = 1
MOST_LABELS = 100_000
_STANCE_COLUMNS = ("stance", "입장", "찬반")
_LABEL_COLUMNS = ("label", "tone", "sentiment", "라벨", "레이블", "논조", "감성", "긍부정")


@dataclass(frozen=True)
class Labels:
    name: str
    rows: pl.DataFrame
    """`text`, `title`, `answer` (a label's place in its scale), and `weight`, `drawn_from` and
    `labelled_by`, which are null where the file does not say."""


def labelled_targets(source: Any) -> list[str]:
    """The targets that a file of labels names. A file that names none serves any target."""
    return _cells(read_table(source), "target").drop_nulls().unique(maintain_order=True).to_list()


def read_labels(source: Any, target: str | None) -> dict[Scale, Labels]:
    """The filled-in rows of a file or frame, for each scale that it has labels on."""
    name = str(source) if isinstance(source, str | Path) else "The table of labels"
    table = read_table(source)
    check_format(table, name)
    columns = answer_columns(table)
    if not columns:
        raise YeoronError(
            f"{name} has no column of labels. Call it `stance` for favor, against and none, "
            "or `label` for tones."
        )
    if target is None and TONE not in columns:
        raise YeoronError(f"{name} holds stances. Say what they are about with --target.")
    fields = texts_and_titles(table.drop(columns.values()), None, name).with_columns(
        *(_numbers(table, column, name) for column in ("weight", "drawn_from")),
        labelled_by=_cells(table, "labelled_by"),
    )
    found = {}
    for scale, column in columns.items():
        if scale is STANCE and target is None:
            continue
        kept = about_target(table, target, name) if scale is STANCE and target else pl.lit(True)
        rows = fields.with_columns(answer=_cells(table, column)).filter(kept)
        rows = rows.with_columns(answer=answers_of(rows["answer"], scale, f"{name}, {column!r}"))
        _warn_of_gaps(rows, name)
        rows = rows.drop_nulls(["text", "answer"])
        if rows.height > MOST_LABELS:
            raise YeoronError(
                f"{name} has {rows.height:,} labels, and {MOST_LABELS:,} is the most. "
                "Give a random part of them."
            )
        if rows.height:
            found[scale] = Labels(name, rows)
    if not found:
        raise YeoronError(
            f"{name} has no row with both a text and a label. "
            f"Fill in {' or '.join(map(repr, columns.values()))}, and save the file."
        )
    return found


def check_format(table: pl.DataFrame, name: str) -> None:
    if (_numbers(table, "format_version", name) > FORMAT_VERSION).any():
        raise YeoronError(f"{name} was written by a newer yeoron. Upgrade yeoron.")


def answer_columns(table: pl.DataFrame) -> dict[Scale, str]:
    stance, label = find_column(table, *_STANCE_COLUMNS), find_column(table, *_LABEL_COLUMNS)
    if label and not stance:
        words = _cells(table, label).drop_nulls().unique()
        if any(meaning(word, STANCE) in STANCE.sides for word in words):
            stance, label = label, None
    return {scale: column for scale, column in ((STANCE, stance), (TONE, label)) if column}


def answers_of(cells: pl.Series, scale: Scale, place: str) -> pl.Series:
    """Each word's place in `scale`, and null for an empty cell."""
    meanings = {word: meaning(word, scale) for word in cells.drop_nulls().unique().sort()}
    if unknown := [repr(word[:30]) for word, label in meanings.items() if label is None]:
        choices = ", ".join(f"{label} ({in_korean(label)})" for label in scale.labels)
        raise YeoronError(
            f"{place}: cannot tell what is meant by {', '.join(unknown[:8])}. "
            f"Write one of {choices}, or leave the cell empty."
        )
    places = {word: scale.labels.index(label) for word, label in meanings.items() if label}
    return cells.replace_strict(places, default=None, return_dtype=pl.Int64)


def about_target(table: pl.DataFrame, target: str, name: str) -> pl.Series:
    """True for the rows that name this target, or none. A stance on another would mislead."""
    named = _cells(table, "target")
    others = [other for other in named.drop_nulls().unique().sort() if key(other) != key(target)]
    if others and named.drop_nulls().is_in(others).all():
        raise YeoronError(
            f"{name} holds stances on {', '.join(map(repr, others[:5]))}, not on {target!r}. Give "
            "that as --target or, if the two mean the same, change the file's `target` column."
        )
    return ~named.is_in(others).fill_null(False)


def is_random_sample(labels: Labels, found: int, posts: int) -> bool:
    """Whether the labels were drawn from these posts, or from a collection that holds them all.

    `found` of the labelled rows are among the `posts`.
    """
    rows = labels.rows
    if rows["weight"].null_count():
        log.info(f"{labels.name} teaches the model. It has no sampling weights to correct shares.")
        return False
    drawn_from = rows["drawn_from"].fill_null(posts)
    expected = 0.98 * min(1, posts / drawn_from[0])
    fewest = rows.height * expected - 3 * math.sqrt(rows.height * expected * (1 - expected))
    if drawn_from.n_unique() > 1 or posts > 1.02 * drawn_from[0] or found < fewest:
        log.warning(
            f"{labels.name} teaches the model, but corrects no shares: it is not one sample of "
            f"these {posts:,} posts. Draw it with the same files and options as this run."
        )
        return False
    return True


def _cells(table: pl.DataFrame, name: str) -> pl.Series:
    column = find_column(table, name)
    if column is None or table[column].dtype.is_nested():
        return pl.repeat(None, table.height, dtype=pl.String, eager=True)
    return table[column].cast(pl.String).str.strip_chars().replace(["", "NaN"], None)


def _numbers(table: pl.DataFrame, column: str, name: str) -> pl.Series:
    found = find_column(table, column)
    with about(name):
        numbers = parse_numbers(table[found] if found else _cells(table, column)).fill_nan(None)
    if not (numbers.is_finite() & (numbers > 0)).all():
        raise YeoronError(f"{name}: {column!r} must hold numbers above 0. Correct or delete it.")
    return numbers.alias(column)


def _warn_of_gaps(rows: pl.DataFrame, name: str) -> None:
    filled = rows["answer"].is_not_null().arg_true()
    if len(filled) and rows["weight"].count() and len(filled) < 0.9 * (filled[-1] + 1):
        log.warning(
            f"{name}: {filled[-1] + 1 - len(filled):,} rows were passed over. If those were the "
            "hard ones, the corrected shares lean to the clear ones: fill in from the top down."
        )
