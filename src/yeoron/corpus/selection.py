"""Choosing posts by day and by word."""

import unicodedata
from collections.abc import Iterable
from datetime import date

import polars as pl

from yeoron.corpus.dates import parse_days
from yeoron.errors import YeoronError

Day = str | date | None
Words = str | Iterable[str] | None


def mentions(posts: pl.DataFrame, words: Words) -> pl.Series:
    """Whether a post's text or title has one of the words, whatever their case and spacing."""
    return posts.select(_mention(posts.columns, _patterns(words))).to_series()


class Selection:
    def __init__(self, since: Day, until: Day, match: Words, exclude: Words) -> None:
        self.since, self.until = _day(since, "--since"), _day(until, "--until")
        self.match, self.exclude = _patterns(match), _patterns(exclude)
        if self.since and self.until and self.since > self.until:
            raise YeoronError(f"--since {self.since} is after --until {self.until}. Swap them.")

    def outside_period(self) -> dict[str, pl.Expr]:
        tests = {}
        if self.since:
            tests["before --since"] = pl.col("date") < self.since
        if self.until:
            tests["after --until"] = pl.col("date") > self.until
        return tests

    def off_topic(self, columns: list[str]) -> dict[str, pl.Expr]:
        tests = {}
        if self.match:
            tests["no --match word"] = ~_mention(columns, self.match)
        if self.exclude:
            tests["has an --exclude word"] = _mention(columns, self.exclude)
        return tests


def _patterns(words: Words) -> list[str]:
    listed = [words] if isinstance(words, str) else list(words or ())
    parts = [unicodedata.normalize("NFC", word).split() for word in listed]
    if not all(parts):
        raise YeoronError("--match and --exclude need a word, and one of them is empty.")
    return [r"\s*".join(map(pl.escape_regex, word)) for word in parts]


def _mention(columns: list[str], patterns: list[str]) -> pl.Expr:
    pattern = "(?i)" + "|".join(patterns) if patterns else r"[^\s\S]"
    searched = pl.col(name for name in ("text", "title") if name in columns)
    return pl.any_horizontal(searched.str.contains(pattern).fill_null(False)).alias("mentions")


def _day(value: Day, option: str) -> date | None:
    if value is None:
        return None
    try:
        day = parse_days(pl.Series(option, [str(value)]))[0]
    except YeoronError:
        day = None
    if day is None:
        raise YeoronError(f"{option} {value} is not a clear day. Write it like 2025-03-01.")
    return day
