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
    *("results", "snippet", "topLevelComment", "comments", "commentList", "children", "records"),
    *("rows", "documents", "articles", "hits", "_source", "list"),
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
        inner = [] if _is_post(value) else _inner(value)
        replies = [part for name in _REPLIES if _holds_records(part := value.get(name))]
        if not inner and (not replies or _is_post(value)):
            yield _by_reference_type(value)
        yield from records_in(inner)
        title = {name: text for name, text in value.items() if _is_title(name, text)}
        for reply in records_in([part for part in replies if not any(part is i for i in inner)]):
            yield title | reply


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
def _roles(keys: tuple[str, ...]) -> tuple[list[str], bool]:
    texts = [name for name in keys if names.key(name) in names.TEXT + names.DETAILS["title"]]
    return texts, any(names.DATE_HINT.search(names.key(name)) for name in keys)


def _is_post(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    texts, dated = _roles(tuple(value))
    return dated and any(isinstance(value[name], str) for name in texts)


def _is_title(name: str, value: Any) -> bool:
    return isinstance(value, str) and names.key(name) in names.DETAILS["title"]


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        return not value.keys().isdisjoint(_WRAPPERS)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _holds_posts(value: Any) -> bool:
    return _is_post(value[0] if isinstance(value, list) and value else value)


def _inner(envelope: Record) -> list[Any]:
    """The parts of an envelope that hold its posts."""
    if _is_post(envelope.get("snippet")) or _is_post(envelope.get("record")):
        return []  # YouTube and Bluesky keep a post's id beside its content.
    wrapped = [envelope[name] for name in _WRAPPERS if _is_wrapped(envelope.get(name))]
    if wrapped:
        return wrapped[:1]
    lists = [part for part in envelope.values() if isinstance(part, list) and _holds_posts(part)]
    if lists or not all(map(_holds_posts, envelope.values())):
        return lists
    return list(envelope.values())  # Posts filed under their ids.


def _is_wrapped(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and all(isinstance(item, dict) for item in value[:1])
    )


def _table_in(value: Record) -> list[Record] | None:
    """The rows of a table saved column by column, as pandas does."""
    header, rows = value.get("columns"), value.get("data")
    if isinstance(header, list) and isinstance(rows, list) and set(map(type, rows)) == {list}:
        return [dict(zip(map(str, header), row, strict=False)) for row in rows]
    if not _roles(tuple(value))[0] and "ds" not in value:
        return None
    if not all(type(column) in _NESTED for column in value.values()):
        return None
    columns = [list(c.values()) if isinstance(c, dict) else c for c in value.values()]
    if len(set(map(len, columns))) > 1 or dict in map(type, columns[0][:1]):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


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
