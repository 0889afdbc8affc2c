"""The small files that steer a run: topics to compare, and events to mark."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from yeoron.corpus import find_column, parse_days, read_table
from yeoron.errors import YeoronError

_EXAMPLE = (
    'Write each topic as three lines: [[topic]], name = "Rent cap", match = ["rent", "lease"].'
)


def read_topics(match: Sequence[str], path: str | Path | None) -> dict[str, list[str]]:
    """The words of each topic, by name. Each word of `match` is a topic of its own."""
    topics = {word: [word] for word in match}
    if path is None:
        return topics
    try:
        entries = tomllib.loads(Path(path).read_text(encoding="utf-8-sig")).get("topic")
    except OSError as error:
        raise YeoronError(f"{path} cannot be read: {error.strerror}. Check the name.") from error
    except ValueError as error:
        raise YeoronError(f"{path} is not TOML in UTF-8 ({error}). {_EXAMPLE}") from error
    if not entries or not isinstance(entries, list):
        raise YeoronError(f"{path} names no topic. {_EXAMPLE}")
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or set(entry) - {"name", "match"}:
            raise YeoronError(f"{path}: topic {number} may have only name and match. {_EXAMPLE}")
        words = entry.get("match", entry.get("name"))
        words = words if isinstance(words, list) else [words]
        if not words or not all(isinstance(word, str) and word.strip() for word in words):
            raise YeoronError(f"{path}: topic {number} has no words to match. {_EXAMPLE}")
        topics.setdefault(str(entry.get("name", words[0])), []).extend(words)
    return topics


def read_events(path: str | Path | None) -> pl.DataFrame:
    """`date` and `event`, from a table with a column of each."""
    if path is None:
        return pl.DataFrame(schema={"date": pl.Date, "event": pl.String})
    table = read_table(path)
    day = find_column(table, "date", "day", "날짜", "일자", "일시")
    others = [column for column in table.columns if column != day]
    if day is None or not others:
        raise YeoronError(
            f"{path} needs a header and two columns, `date` and `event` (or 날짜 and 사건), "
            f"and has {', '.join(table.columns[:8])}."
        )
    name = find_column(table, "event", "label", "name", "title", "사건", "내용", "일정", "제목")
    try:
        days = parse_days(table[day])
    except YeoronError as error:
        raise YeoronError(f"{path}: the dates are unclear. Write them as 2025-03-14.") from error
    if days.has_nulls():
        unread = table[day].filter(days.is_null())[0] or ""
        raise YeoronError(f"{path}: {unread!r} is not a date. Write it as 2025-03-14.")
    names = table[name or others[0]].cast(pl.String).fill_null("")
    return pl.DataFrame({"date": days, "event": names}).sort("date", maintain_order=True)
