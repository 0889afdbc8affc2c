"""Cells to numbers: votes as people write them, ratings and counts."""

from typing import Literal

import polars as pl

from yeoron.corpus.names import key
from yeoron.corpus.numbers import parse_numbers
from yeoron.discourse.votes import columns
from yeoron.errors import YeoronError
from yeoron.series.scale import STANCE
from yeoron.stance.spellings import meaning

Kind = Literal["votes", "ratings", "counts"]

_WORDS = {
    1.0: "yes y yea aye true o agreed signed backed stronglyagree 예 네 그렇다 서명 동의함 "
    "매우동의 매우찬성 적극찬성 매우그렇다",
    0.5: "somewhatagree slightlyagree tendtoagree 대체로동의 대체로찬성 약간동의 약간찬성",
    0.0: "pass passed abstain abstained abstention present unsure undecided dontknow notsure "
    "neitheragreenordisagree 기권 보류 보통 보통이다 잘모름 모르겠다",
    -0.5: "somewhatdisagree slightlydisagree tendtodisagree 대체로반대 약간반대",
    -1.0: "no n nay false x disagreed stronglydisagree 아니오 아니요 아니다 그렇지않다 비동의 "
    "동의안함 매우반대 적극반대 전혀그렇지않다",
    None: "absent notvoting didnotvote novote na 불참 결석 청가 출장 무응답 미투표",
}
_VOTES = {word: value for value, words in _WORDS.items() for word in words.split()}
_STANCES = {"favor": 1.0, "against": -1.0, "none": 0.0}
_LONGEST_SCALE = 10


def read_cells(cells: pl.Series) -> pl.Series:
    """Floats, from numbers or from the words for a vote; null for a blank or an absence."""
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return _finite(parse_numbers(cells))
    if cells.dtype.is_nested() or cells.dtype.is_temporal():
        raise YeoronError(f"column {cells.name!r} holds {cells.dtype}, not votes.")
    cells = cells.cast(pl.String)
    if not (words := _words_in(cells)):
        return _finite(parse_numbers(cells))
    try:
        numbers = parse_numbers(cells.replace(dict.fromkeys(words)))
    except YeoronError as error:
        raise YeoronError(str(error).replace("a number", "a vote, such as agree or 반대")) from None
    return numbers.fill_null(cells.replace_strict(words, default=None, return_dtype=pl.Float64))


def holds_values(cells: pl.Series) -> bool:
    """Whether most of a column's filled cells are votes or numbers."""
    if cells.dtype.is_nested() or cells.dtype.is_temporal():
        return False
    if cells.dtype.is_numeric():
        return parse_numbers(cells).count() > 0
    filled = cells.drop_nulls().head(500).cast(pl.String)
    filled = filled.filter(filled.str.contains(r"\w"))
    numeric = filled.str.contains(r"^\s*[-+−(]?\.?\d[\d.,\s']*(?:[eE][-+]?\d+)?[-)%건명]?\s*$")
    return (numeric | filled.is_in(list(_words_in(filled)))).sum() * 2 > len(filled)


def kind_of(values: pl.Series, column: str | None) -> Kind:
    """`column` is the name of a long table's values."""
    low, high = values.to_frame().select(low=pl.first().min(), high=pl.first().max()).row(0)
    name = key(column or "")
    if name in columns.COUNT:
        return "counts"
    if low >= -1 and high <= 1:
        return "votes"
    if name in columns.RATING or low == -high:
        return "ratings"
    if low >= 0 and high > _LONGEST_SCALE and name not in columns.VOTE:
        return "counts"
    raise YeoronError(
        f"its values run from {low:g} to {high:g}, which could be ratings, counts or codes. Give "
        "--kind ratings or --kind counts, or write votes as 1, -1 and 0, or as words."
    )


def on_scale(values: pl.Series, kind: Kind) -> pl.Series:
    """Votes and ratings from -1 to 1, and counts from 0."""
    low, high = values.to_frame().select(low=pl.first().min(), high=pl.first().max()).row(0)
    if kind == "ratings":
        return (2 * values - low - high) / (high - low or 1)
    if low < (0 if kind == "counts" else -1) or (kind == "votes" and high > 1):
        raise YeoronError(
            f"its values run from {low:g} to {high:g}, so they are not {kind}. Correct them, or "
            "give another --kind."
        )
    return values


def _words_in(cells: pl.Series) -> dict[str, float | None]:
    spelled = cells.unique().drop_nulls()
    found: dict[str, float | None] = {}
    for cell in spelled.filter(~spelled.str.contains(r"\d")):
        if key(cell) in _VOTES:
            found[cell] = _VOTES[key(cell)]
        elif label := meaning(cell, STANCE):
            found[cell] = _STANCES[label]
    return found


def _finite(numbers: pl.Series) -> pl.Series:
    if numbers.is_infinite().any():
        raise YeoronError(f"column {numbers.name!r} holds an infinite number. Correct it.")
    return numbers
