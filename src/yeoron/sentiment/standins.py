"""Reads every word for a group or a person as one stand-in, so that tone cannot depend on which.

The lists belong to a model and lie in its folder; `training/tone/terms` says what each one means.
"""

import gzip
import json
import re
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.model_folder import ModelFolder

STAND_IN = "○"
_REMEMBERED_WORDS = 1 << 17


class StandIns:
    """Rewrites by rule, then word by word, then tidies what the hidden words leave behind."""

    word: re.Pattern[str]

    def __init__(self, lists: dict[str, Any]) -> None:
        self.lists = lists
        self._before, self._after = (
            [(re.compile(pattern), replacement) for pattern, replacement in lists[stage]]
            for stage in ("before", "after")
        )
        self._words, self._ordinary = set(lists["words"]), set(lists["ordinary"])
        self._read_word = lru_cache(_REMEMBERED_WORDS)(self._read)

    def hide(self, texts: pl.Series) -> pl.Series:
        hidden = [text and self._hide(text) for text in self._hide_anywhere(texts)]
        return pl.Series(texts.name, hidden, pl.String)

    def _hide(self, text: str) -> str:
        for pattern, replacement in self._before:
            text = pattern.sub(replacement, text)
        text = self.word.sub(lambda match: self._read_word(match[0]), text)
        if STAND_IN in text:
            for pattern, replacement in self._after:
                text = pattern.sub(replacement, text)
        return text

    def _hide_anywhere(self, texts: pl.Series) -> pl.Series:
        if not (readings := self.lists["anywhere"]):
            return texts
        longest_first = sorted(readings, key=len, reverse=True)
        return texts.str.replace_many(
            longest_first,
            [readings[term] for term in longest_first],
            ascii_case_insensitive=True,
            leftmost=True,
        )

    def _read(self, word: str) -> str:
        raise NotImplementedError


class EnglishStandIns(StandIns):
    """No list holds every name, so a word that is not known to be ordinary is hidden too."""

    word = re.compile(r"(?<![^\W_])(?<!\\)#?[^\W\d_]+(?:['’][tT]\b)?")
    _humps = re.compile(r"(?<=[a-z])(?=[A-Z])")
    _exclaimed = re.compile(r"(.)\1\1|(?:h[aeo]|lo){2}|['’]t$")
    _affixes = re.compile(r"^(?:un|over|under|non)|(?:s|ed|ing|ly|ness|est|ful|less)$")

    def _read(self, word: str) -> str:
        if word.startswith("#"):
            parts = self._humps.split(word[1:])
            # Words run together in a hashtag are unknown, but seldom a name.
            if len(parts) == 1 and len(word) > 9 and word[1:].lower() not in self._words:
                return word
            return "#" + " ".join(map(self._read, parts))
        plain = word.lower()
        if plain in self.lists["insults"]:
            return self.lists["insult"]
        if plain in self._words or word in self.lists["capitalised"]:
            return STAND_IN
        is_ordinary = (
            len(word) == 1
            or plain in self._ordinary
            or self._exclaimed.search(plain)
            or (word.islower() and self._affixes.sub("", plain) in self._ordinary)
        )
        return word if is_ordinary else STAND_IN


class KoreanStandIns(StandIns):
    """Particles cling to a word, so it is a term or a name only if the rest of it is particles."""

    word = re.compile(rf"(?<![가-힣{STAND_IN}])[가-힣]{{1,14}}(?![가-힣])")

    def __init__(self, lists: dict[str, Any]) -> None:
        super().__init__(lists)
        self._is_shaped = re.compile(lists["shapes"]).fullmatch
        self._is_tail = re.compile(lists["tail"]).fullmatch

    def _read(self, word: str) -> str:
        if word.startswith(tuple(self.lists["kept"])):
            return word
        stems = [word[:end] for end in range(1, min(len(word), 7) + 1)]
        listed = (stem for stem in reversed(stems) if stem in self._words)
        shaped = (stem for stem in stems if stem not in self._ordinary and self._is_shaped(stem))
        for stem in chain(listed, shaped):
            if self._is_tail(tail := word[len(stem) :]):
                return STAND_IN + tail
        return word


READERS: dict[str, type[StandIns]] = {"english": EnglishStandIns, "korean": KoreanStandIns}


def terms_file(folder: Path, part: str) -> Path:
    return folder / f"{part}.terms.json.gz"


def load_stand_ins(folder: ModelFolder, part: str) -> StandIns | None:
    """None for a model that reads every word as it is."""
    file = terms_file(folder.path, part)
    return read_stand_ins(folder.path, part) if file.exists() else None


def read_stand_ins(folder: Path, part: str) -> StandIns:
    return READERS[part](json.loads(gzip.decompress(terms_file(folder, part).read_bytes())))


def save_stand_ins(stand_ins: StandIns, folder: Path, part: str) -> None:
    text = json.dumps(stand_ins.lists, ensure_ascii=False, separators=(",", ":"))
    terms_file(folder, part).write_bytes(gzip.compress(text.encode(), mtime=0))
