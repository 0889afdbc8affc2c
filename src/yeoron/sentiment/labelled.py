"""Reads labelled files, however their labels are spelled."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus import find_column, read_table, texts_of
from yeoron.corpus.ratings import rating_in
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.classes import CLASSES, LEVELS, TONES

_LABEL_COLUMNS = (
    "label", "sentiment", "tone", "polarity", "airline_sentiment", "class", "라벨", "레이블",
    "감성", "감정", "논조", "긍부정",
)  # fmt: skip
_STAR_COLUMNS = ("stars", "star", "rating", "별점", "평점", "score", "점수")
_SPELLINGS = {
    "very negative": "verynegative stronglynegative extremelynegative 매우부정 매우부정적 매우나쁨",
    "negative": "negative neg bad false 부정 부정적 나쁨",
    "neutral": "neutral neu mixed 중립 중립적 보통",
    "positive": "positive pos good true 긍정 긍정적 좋음",
    "very positive": "verypositive stronglypositive extremelypositive 매우긍정 매우긍정적 매우좋음",
}
_WORDS = {word: level for level, words in _SPELLINGS.items() for word in words.split()}
# The lowest and highest number of each scale. The first that holds all of a file's numbers is used.
_STAR_SCALES = [(1, 5), (0.5, 5), (0, 5), (1, 10), (0, 10)]
_SCALES = [(0, 1), (-1, 1), (0, 2), (1, 3), (-2, 2), (1, 5), (0, 4), *_STAR_SCALES]
_SPLITS = {
    "test": ("test", "testing", "테스트", "시험"),
    "dev": ("dev", "val", "valid", "validation", "검증"),
}


@dataclass(frozen=True)
class Labelled:
    name: str
    rows: pl.DataFrame
    """`text`, `label` (one of `LEVELS`) and `split` (train, dev or test)."""

    @property
    def classes(self) -> list[str]:
        """The fewest classes that keep the file's labels apart."""
        labels = set(self.rows["label"])
        return next(classes for classes in CLASSES.values() if labels <= set(classes))


def read_labelled(
    source: Any,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    label_map: Mapping[str, str] | None = None,
) -> Labelled:
    """Read one file or frame, and say how its labels were understood."""
    name = str(source) if isinstance(source, str | Path) else "The table"
    table = read_table(source)
    column = find_column(
        table, *([label_column] if label_column else _LABEL_COLUMNS + _STAR_COLUMNS)
    )
    if column is None or table[column].dtype.is_nested():
        raise YeoronError(
            f"{name} has no column of labels{f' called {label_column!r}' if label_column else ''}. "
            f"Name one of {', '.join(table.columns)} with --label-column."
        )
    written = table[column].cast(pl.String).str.strip_chars().replace(["", "NaN"], None)
    counts = dict(written.drop_nulls().value_counts().rows())
    is_stars = find_column(table.select(column), *_STAR_COLUMNS) is not None
    meanings = _meanings(sorted(counts), is_stars, label_map or {}, f"{name}, column {column!r}")
    rows = pl.DataFrame(
        {
            "text": texts_of(table.drop(column), text_column, name=name),
            "label": written.replace_strict(meanings, default=None, return_dtype=pl.String),
        }
    )
    rows = rows.with_columns(split=_splits(table)).drop_nulls()
    if rows.is_empty():
        raise YeoronError(f"{name} has no row with both a text and a label in {column!r}.")
    told = "; ".join(
        f"{', '.join(values)} → {level} ({sum(counts[value] for value in values):,})"
        for level in LEVELS
        if (values := [value for value in meanings if meanings[value] == level])
    )
    log.info(f"{name}, column {column!r}: {told}.")
    if left_out := table.height - rows.height:
        log.info(f"{name}: {left_out:,} rows have no text or no label, and are left out.")
    return Labelled(name, rows)


def level_of(label: str) -> str | None:
    """The level that a word such as pos or 부정 names."""
    return _WORDS.get(_key(label))


def number_of(label: str) -> float | None:
    """The number in a label such as -1.5, 4 stars or ★★★."""
    return rating_in(_key(label), alone=True)


def _key(value: str) -> str:
    value = unicodedata.normalize("NFKC", value).casefold().replace("−", "-")
    return re.sub(r"[\s_]|(?<=[a-z])-|\.0*$", "", value)


def _meanings(
    values: list[str], is_stars: bool, label_map: Mapping[str, str], place: str
) -> dict[str, str]:
    words = dict(_WORDS)
    for value, meaning in label_map.items():
        if _key(meaning) not in _WORDS:
            raise YeoronError(f"--map {value}={meaning}: choose from {', '.join(LEVELS)}.")
        words[_key(str(value))] = _WORDS[_key(meaning)]
    rest = [value for value in values if _key(value) not in words]
    numbers = {value: number for value in rest if (number := number_of(value)) is not None}
    fix = "Correct them, or say what each means, as in --map 0=negative --map 1=positive."
    if unknown := [value for value in rest if value not in numbers]:
        raise YeoronError(f"{place}: unknown labels, such as {_some(unknown)}. {fix}")
    is_stars |= any(re.search("star|[별점★⭐]", _key(value)) for value in numbers)
    levels = _number_levels(set(numbers.values()), is_stars) if numbers else {}
    if levels is None:
        raise YeoronError(f"{place}: cannot tell what scale {_some(rest)} are on. {fix}")
    return {value: words.get(_key(value)) or levels[numbers[value]] for value in values}


def _some(values: list[str]) -> str:
    return ", ".join(repr(value[:30]) for value in values[:12])


def _number_levels(numbers: set[float], is_stars: bool) -> dict[float, str] | None:
    if numbers == {1, 2} and not is_stars:
        return None  # Some sets mean negative and positive by these, and some the reverse.
    signed_or_binary = min(numbers) < 0 or numbers == {0, 1}
    scales = _STAR_SCALES if is_stars and not signed_or_binary else _SCALES
    for low, high in scales:
        if low <= min(numbers) and max(numbers) <= high:
            levels = TONES if high - low <= 2 else LEVELS
            # The scale is cut into equal bands: 1-10 becomes 1-2, 3-4, 5-6, 7-8 and 9-10.
            band = (high - low) / len(levels) * (1 + 1e-9)
            return {number: levels[int((number - low) / band)] for number in numbers}
    return None


def _splits(table: pl.DataFrame) -> pl.Expr:
    column = find_column(table, "split", "분할")
    if column is None:
        return pl.lit("train")
    names = {spelling: split for split, spellings in _SPLITS.items() for spelling in spellings}
    written = table[column].cast(pl.String).fill_null("").str.strip_chars().str.to_lowercase()
    return pl.lit(written.replace_strict(names, default="train"))
