"""The small files that steer a run: topics to compare, and events to mark."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from yeoron.corpus import find_column, parse_days, read_table
from yeoron.errors import YeoronError

_EXAMPLE = (
    'Write each topic as three lines: [[topic]], name = "Rent cap", match = ["rent", "lease"].'
)


@dataclass(frozen=True)
class Topic:
    name: str
    words: list[str]
    """Empty for all the posts that were kept."""
    target: str | None = None


def choose_topics(
    match: Sequence[str], targets: Sequence[str], path: str | Path | None
) -> tuple[list[str], list[Topic], list[str | None]]:
    """The words that choose the posts, the topics to compare, and the targets (or one None)."""
    topics = [Topic(word, [word]) for word in match] + ([] if path is None else _read_topics(path))
    topics = list({topic.name: topic for topic in topics}.values())
    words = [word for topic in topics for word in topic.words]
    own = [topic.target for topic in topics]
    if any(own):
        if targets or not all(own):
            raise YeoronError(
                f"{path} names targets, so every topic needs its own, without --target or --match."
            )
        return words, topics, list(dict.fromkeys(own))
    named = list(dict.fromkeys(targets))
    if len(named) > 1:
        topics = [Topic(target, [], target) for target in named]
    return words, topics, [*named] or [None]


def _read_topics(path: str | Path) -> list[Topic]:
    topics: list[Topic] = []
    try:
        entries = tomllib.loads(Path(path).read_text(encoding="utf-8-sig")).get("topic")
    except OSError as error:
        raise YeoronError(f"{path} cannot be read: {error.strerror}. Check the name.") from error
    except ValueError as error:
        raise YeoronError(f"{path} is not TOML in UTF-8 ({error}). {_EXAMPLE}") from error
    if not entries or not isinstance(entries, list):
        raise YeoronError(f"{path} names no topic. {_EXAMPLE}")
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or set(entry) - {"name", "match", "target"}:
            raise YeoronError(
                f"{path}: topic {number} may have only name, match and target. {_EXAMPLE}"
            )
        words = entry.get("match", entry.get("name"))
        words = words if isinstance(words, list) else [words]
        if not words or not all(isinstance(word, str) and word.strip() for word in words):
            raise YeoronError(f"{path}: topic {number} has no words to match. {_EXAMPLE}")
        target = str(entry["target"]) if "target" in entry else None
        name = str(entry.get("name", target or words[0]))
        if any(topic.name == name for topic in topics):
            raise YeoronError(f"{path}: two topics are called {name!r}. Rename one.")
        topics.append(Topic(name, words, target))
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
