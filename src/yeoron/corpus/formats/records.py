"""Finding the posts inside a JSON document: past envelopes and pages, down into replies."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from yeoron.corpus import names

Record = dict[str, Any]

_NESTED = {dict, list}
# Keys under which services put a post, or a page of them.
_WRAPPERS = (
    *("data", "items", "post", "posts", "feed", "thread", "tweet", "tweets", "statuses", "result"),
    *("results", "snippet", "topLevelComment", "commentList", "records", "rows", "documents"),
    *("articles", "hits", "_source", "list"),
)
_REPLIES = ("replies", "comments", "children", "댓글", "답글", "대댓글")


def records_in(value: Any) -> Iterator[Record]:
    if isinstance(value, list):
        for item in value:
            yield from records_in(item)
    elif not isinstance(value, dict):
        yield {"text": value}
    elif _NESTED.isdisjoint(map(type, value.values())):
        yield value
    elif isinstance(value.get("includes"), dict) and "data" in value:
        yield from _with_includes(value)
    elif (table := _table_in(value)) is not None:
        yield from table
    else:
        inner = _inner(value)
        yield from records_in(inner) if inner else [_by_reference_type(value)]
        title = {name: text for name, text in value.items() if _is_title(name, text)}
        for name in _REPLIES:
            if _holds_records(replies := value.get(name)) and not any(replies is i for i in inner):
                yield from (title | reply for reply in records_in(replies))


def flatten(record: Record, prefix: str = "") -> Record:
    if dict not in map(type, record.values()) and not prefix:
        return record
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{name}."))
        else:
            flat[prefix + name] = value
    return flat


def pick(record: Record, paths: tuple[str, ...]) -> Record:
    """A record's own plain values, and those at the dotted paths."""
    flat = {name: value for name, value in record.items() if type(value) not in _NESTED}
    for path in paths:
        value: Any = record
        for step in path.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if value is not None:
            flat[path] = value
    return flat


@lru_cache(maxsize=1024)
def _text_keys(keys: tuple[str, ...]) -> list[str]:
    return [name for name in keys if names.key(name) in names.TEXT]


def _has_text(value: Any, ignoring: str = "") -> bool:
    if not isinstance(value, dict):
        return False
    # YouTube and Bluesky keep a post's id beside its content.
    parts = (
        part for part in (value, value.get("snippet"), value.get("record")) if type(part) is dict
    )
    return any(
        isinstance(part[name], str) and name != ignoring
        for part in parts
        for name in _text_keys(tuple(part))
    )


def _is_title(name: str, value: Any) -> bool:
    return isinstance(value, str) and names.key(name) in names.DETAILS["title"]


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        return not value.keys().isdisjoint(_WRAPPERS + _REPLIES)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_list_of_posts(value: Any) -> bool:
    return isinstance(value, list) and any(map(_has_text, value[:5]))


def _inner(value: Record) -> list[Any]:
    """The parts of an envelope that hold its posts. A post has none."""
    if _has_text(value, ignoring="message"):  # An envelope's message is a status.
        return []
    wrapped = [value[name] for name in (*_WRAPPERS, *_REPLIES) if name in value]
    if _has_text(value):
        return [part for name in _WRAPPERS if _holds_records(part := value.get(name))][:1]
    for part in wrapped:
        if _holds_records(part) or _has_text(part) or (part == [] and len(wrapped) == 1):
            return [part]
    if all(map(_has_text, value.values())):  # Posts filed under their ids.
        return list(value.values())
    return [part for part in value.values() if _is_list_of_posts(part)]


def _table_in(value: Record) -> list[Record] | None:
    """The rows of a table saved column by column, as pandas does."""
    header, rows = value.get("columns"), value.get("data")
    if isinstance(header, list) and isinstance(rows, list) and set(map(type, rows)) == {list}:
        return [dict(zip(map(str, header), row, strict=False)) for row in rows]
    if not (_text_keys(tuple(value)) or "ds" in value) or not all(map(_is_column, value.values())):
        return None
    columns = [list(c.values()) if isinstance(c, dict) else c for c in value.values()]
    if len(set(map(len, columns))) > 1 or dict in map(type, columns[0][:1]):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_column(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdigit, value)))


def _by_reference_type(tweet: Record) -> Record:
    """File the tweets that a tweet refers to under "retweeted", "quoted" and "replied_to"."""
    if not _holds_records(references := tweet.get("referenced_tweets")):
        return tweet
    return tweet | {"referenced_tweets": {str(r.get("type")): r for r in _dicts(references)}}


def _with_includes(page: Record) -> Iterator[Record]:
    """X lists a page's authors and retweeted originals apart from its tweets."""
    users, originals = (
        {str(item.get("id")): item for item in _dicts(page["includes"].get(kind))}
        for kind in ("users", "tweets")
    )
    for tweet in _dicts(page["data"]):
        references = [
            reference | originals.get(str(reference.get("id")), {})
            for reference in _dicts(tweet.get("referenced_tweets"))
        ]
        author = users.get(str(tweet.get("author_id")), tweet.get("author"))
        yield _by_reference_type(tweet | {"author": author, "referenced_tweets": references})


def _dicts(value: Any) -> list[Record]:
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is dict]
