"""The words that a list is matched against, and which of them negate their neighbours."""

import re
from collections.abc import Iterator

import polars as pl

from yeoron.corpus.language import is_korean
from yeoron.sentiment.segments.korean import CONTRAST, kiwi

PAUSE = "|"
"""Stands for a mark or an ending that no negation reaches across."""

_WORD = re.compile(r"[^\W_]+?(?=n't)|n't|[^\W_]+(?:['-][^\W_]+)*|[^\w\s\"'*]")
_PAUSES = frozenset([*".,;:!?()…—–-|", "but", "yet", "although", "though", "however", "because"])
_BEFORE = frozenset(
    """not n't no never none nothing nobody neither nor without hardly barely scarcely cannot lacks
    lacking dont doesnt didnt isnt wasnt arent werent cant couldnt wont wouldnt""".split()  # noqa: SIM905
)
_REACH = 3
_KOREAN_BEFORE = frozenset(["안", "못"])
_KOREAN_AFTER = frozenset(["않다", "못하다", "없다", "아니다", "말다", "없이", "아니하다"])
_KOREAN_BETWEEN = frozenset(
    [
        "것",
        "거",
        "수",
        "하나",
        "전혀",
        "별로",
        "절대",
        "결코",
        "너무",
        "정말",
        "진짜",
        "하다",
        "되다",
    ]
)
_GRAMMAR = ("J", "E", "XS", "VCP", "SS", "Z_")


def words_of(texts: pl.Series, faces: frozenset[str]) -> Iterator[list[str]]:
    """English words in lower case; Korean stems without their particles and endings."""
    korean = is_korean(texts)
    parsed = iter(kiwi().tokenize(texts.filter(korean).to_list()) if korean.any() else ())
    for text, has_hangul in zip(texts.str.to_lowercase(), korean, strict=True):
        words = []
        if has_hangul:
            for token in next(parsed):
                form, tag = token.form.lower(), token.tag
                if tag in ("EF", "SF", "SP", "SE") or (tag == "EC" and CONTRAST.search(form)):
                    words.append(PAUSE)
                elif not tag.startswith(_GRAMMAR):
                    words.append(form + "다" * tag.startswith("V"))
        else:
            for piece in text.replace("’", "'").split():
                found = [piece] if piece in faces else _WORD.findall(piece)
                words += [PAUSE if word in _PAUSES else word for word in found]
        yield words


def negators(words: list[str], start: int, end: int) -> Iterator[int]:
    """The places of the words that negate `words[start:end]`."""
    for place in range(start - 1, max(-1, start - 1 - _REACH), -1):
        if words[place] == PAUSE:
            break
        is_not_only = words[place + 1] in ("only", "just")
        if (words[place] in _BEFORE and not is_not_only) or (
            words[place] in _KOREAN_BEFORE and place == start - 1
        ):
            yield place
            break
    for place in range(end, min(len(words), end + _REACH)):
        # 도움이 안 된다: the noun is negated through the light verb after it.
        is_light = words[place] in _KOREAN_BEFORE and words[place + 1 : place + 2] in (
            ["되다"],
            ["하다"],
        )
        if words[place] in _KOREAN_AFTER or is_light:
            yield place
        elif words[place] not in _KOREAN_BETWEEN:
            break
