"""The lists of words that say what the attribute is: built in for gender, or the user's own."""

import json
import re
import tomllib
import unicodedata
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from yeoron.corpus.formats.encoding import as_utf8
from yeoron.corpus.formats.sheet import about
from yeoron.errors import YeoronError
from yeoron.progress import log

BUILT_IN = Path(__file__).parent / "lists"


@dataclass(frozen=True)
class Words:
    pairs: list[list[str]]
    """They differ in the attribute alone, and give its direction."""
    equalize: list[list[str]] = field(default_factory=list)
    """Further pairs, from which every neutral word is to be equally far."""
    definitional: list[str] = field(default_factory=list)
    """Further words that hold the attribute by definition."""
    neutral: list[str] = field(default_factory=list)
    """Neutralized whatever the classifier says. Direct bias is measured on them."""
    weat: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By name: two sets of targets, `x` and `y`, and two of attributes, `a` and `b`."""

    @property
    def listed(self) -> list[str]:
        return [word for pair in self.pairs + self.equalize for word in pair] + self.definitional


def read_words(file: str | Path | dict | None, **own: Any) -> dict[str, Any]:
    """The lists that the user gave: all of them in a TOML file, and any that are `own` over it."""
    lists = {} if file is None else vars(_read_words(file))
    return lists | {name: _read_list(name, one) for name, one in own.items() if one is not None}


def choose_words(language: str, given: dict[str, Any]) -> Words:
    """The user's lists, with the built-in ones for the rest."""
    words = _read_words(BUILT_IN / f"{language}.toml")
    paired = {word.lower() for pair in given.get("pairs", ()) for word in pair}
    if paired and "weat" not in given and paired.isdisjoint(words.listed):
        log.info("These pairs are not about gender, so the built-in lists for it are set aside.")
        words = Words([], neutral=words.neutral)
    return replace(words, **given)


def _read_words(source: str | Path | dict) -> Words:
    with about("the words" if isinstance(source, dict) else str(source)):
        try:
            tables = source if isinstance(source, dict) else tomllib.loads(_text_of(source))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise YeoronError(f"it is not TOML ({error}). Correct it.") from None
        known = [one.name for one in fields(Words)]
        if "pairs" not in tables or not set(tables) <= set(known):
            raise YeoronError(f"it must have `pairs`, and may have only {', '.join(known[1:])}.")
        tests = tables.get("weat", {})
        if not isinstance(tests, dict) or any(
            not isinstance(sets, dict) or set(sets) != set("xyab") for sets in tests.values()
        ):
            raise YeoronError("each [weat.NAME] must have the four lists x, y, a and b.")
        weat = {name: {s: _shaped(s, sets[s]) for s in "xyab"} for name, sets in tests.items()}
        lists = {name: _shaped(name, tables[name]) for name in tables.keys() - {"weat"}}
        return Words(**lists, weat=weat)


def _read_list(name: str, source: Any) -> list[Any]:
    """A JSON list, or a word or a pair on each line."""
    if not isinstance(source, str | Path):
        return _shaped(name, source)
    with about(str(source)):
        text = _text_of(source).strip()
        if not text.startswith(("[", "{")):
            lines = (line.strip() for line in text.splitlines() if not line.startswith("#"))
            cells = (re.split(r"[,;\t]" if re.search(r"[,;\t]", n) else " +", n) for n in lines)
            rows = [
                row for line in cells if (row := [c for c in (c.strip(' "') for c in line) if c])
            ]
            return _shaped(name, rows if _holds_pairs(name) else [w for row in rows for w in row])
        try:
            return _shaped(name, json.loads(text))
        except (ValueError, RecursionError) as error:
            raise YeoronError(f"it is not JSON ({error}). Correct it.") from None


def _text_of(path: str | Path) -> str:
    try:
        return as_utf8(Path(path).read_bytes()).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise YeoronError(f"it cannot be opened ({error.strerror}).") from error


def _holds_pairs(name: str) -> bool:
    return name in ("pairs", "equalize")


def _shaped(name: str, entries: Any) -> list[Any]:
    """In a string, spaces part the words and a slash the two of a pair."""
    if isinstance(entries, str):
        entries = entries.split()
    if not isinstance(entries, list | tuple):
        raise YeoronError(f"`{name}` must be a list.")
    shaped, size = [], 2 if _holds_pairs(name) else 1
    for entry in entries:
        words = list(entry) if isinstance(entry, list | tuple) else [entry]
        if size == 2 and len(words) == 1 and isinstance(words[0], str):
            words = words[0].split("/")
        words = words if size == 2 else words[:1]  # Published lists give figures after the word.
        if len(words) != size or not all(isinstance(word, str) and word for word in words):
            raise YeoronError(
                f"{str(entry)[:40]!r} in `{name}` is not {'two words' if size == 2 else 'a word'}. "
                "Correct it."
            )
        words = [unicodedata.normalize("NFC", word) for word in words]
        shaped.append(words if size == 2 else words[0])
    return shaped
