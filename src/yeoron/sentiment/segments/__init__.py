"""Texts to sentences, or to clauses: the smallest parts that can carry an opinion."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, get_args

import polars as pl

from yeoron.errors import YeoronError
from yeoron.sentiment.segments import english, korean

Unit = Literal["sentence", "clause", "line"]

_LINE = re.compile(r"\S[^\n]*")
# A line that stops in mid-sentence and goes on in lower case was only wrapped.
_PARAGRAPH = re.compile(r"\S[^\n]*(?:(?<=[a-z,])\n[a-z][^\n]*)*")
_LINK = re.compile(r"(?a)https?://[!-~]+|www\.[!-~]+|(?<![\w.+-])[\w.+-]*@[\w.-]+")
_HANGUL = re.compile("[가-힣]")
_WORD = re.compile(r"[^\W\d_ㄱ-ㅣ]")
_SCHEMA = {"number": pl.UInt32, "start": pl.UInt32, "end": pl.UInt32, "text": pl.String}


def unit_named(unit: str) -> Unit:
    for known in get_args(Unit):
        if unit.strip().lower().removesuffix("s") == known:
            return known
    raise YeoronError(f"--unit {unit}: choose sentence, clause or line.")


def split(texts: pl.Series, unit: Unit = "sentence") -> pl.DataFrame:
    """One row a segment: the `number` of its text, its `start` and `end` there, and its `text`.

    Only the spaces between segments are left out, and every text that is not null has a segment.
    """
    rows = [
        (number, start, end, text[start:end])
        for number, text, starts in _starts(texts, unit)
        for start, end in _spans(text, starts)
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _starts(texts: pl.Series, unit: Unit) -> Iterator[tuple[int, str, list[int]]]:
    written = {number: text for number, text in enumerate(texts) if text is not None}
    if unit == "line":
        for number, text in written.items():
            yield number, text, [line.start() for line in _LINE.finditer(text)]
        return
    lines = {number: list(_PARAGRAPH.finditer(_plain(text))) for number, text in written.items()}
    in_korean = [line[0] for own in lines.values() for line in own if _HANGUL.search(line[0])]
    korean_cuts = korean.cuts(in_korean, unit == "clause")
    for number, own in lines.items():
        starts: list[int] = []
        for line in own:
            is_korean = _HANGUL.search(line[0])
            cuts = next(korean_cuts) if is_korean else english.cuts(line[0], unit == "clause")
            # Emoji, laughter and a list's numbers belong to the words beside them.
            pieces = pairwise([0, *cuts, len(line[0])])
            worded = [start for start, end in pieces if _WORD.search(line[0], start, end)]
            opens_text = not starts
            if worded or opens_text:
                starts += [line.start() + start for start in [0, *worded[1:]]]
        yield number, written[number], starts


def _plain(text: str) -> str:
    """Of the same length, without the marks inside links, handles and e-mail addresses."""
    return _LINK.sub(lambda link: "0" * (len(link[0]) - 1) + link[0][-1], text)


def _spans(text: str, starts: list[int]) -> list[tuple[int, int]]:
    spans = []
    for start, end in pairwise([*starts, len(text)]):
        piece = text[start:end]
        spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans or [(0, 0)]
