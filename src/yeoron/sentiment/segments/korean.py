"""Where Korean sentences and clauses begin, by Kiwi's morphemes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from kiwipiepy import Kiwi, Token

# Endings of contrast, cause, condition and sequence. -게, -지 and a bare -어 only tie two verbs.
CONTRAST = re.compile(r"(?:지만|[는은ᆫ던]데|으?나|건만|더니|더라도|[어아여]도|거늘)[도은만]?$")
_LINK = re.compile(
    r"(?:[어아여라]서|으?니까?|으?므로|으?면서?|으?며|고|거나|다가|느라고?|길래|기에)$"
)
_QUOTING = re.compile(r"[다라냐자려]고$")
# After these, the ending is part of a set phrase: 하면 안 된다, 해도 좋다.
_BOUND = frozenset(["되", "나", "말", "싶", "있", "계시", "불구"])
_IDIOMS = frozenset(
    ["불구하고", "위해서", "대해서", "의하면", "따르면", "말고", "가지고", "관해서"]
)


@cache
def kiwi() -> "Kiwi":
    from kiwipiepy import Kiwi

    return Kiwi(
        num_workers=min(4, pl.thread_pool_size()), load_multi_dict=False, load_typo_dict=False
    )


def cuts(lines: list[str], clauses: bool) -> Iterator[list[int]]:
    """For each line, where each segment but the first begins."""
    for line, tokens in zip(lines, kiwi().tokenize(lines), strict=True):
        starts = [0]
        for place, token in enumerate(tokens[1:], 1):
            if token.start <= starts[-1]:
                continue
            if token.sent_position != tokens[place - 1].sent_position or (
                clauses and _begins_clause(line, starts[-1], tokens, place)
            ):
                starts.append(token.start)
        yield starts[1:]


def _begins_clause(line: str, start: int, tokens: "list[Token]", place: int) -> bool:
    after, last = tokens[place], place - 1
    has_comma = tokens[last].form == ","
    while last and tokens[last].tag in ("SP", "SE", "SF", "SW", "JX"):
        last -= 1
    if not (has_comma or line[after.start - 1] == " ") or after.tag in ("VX", "SP", "SE", "SF"):
        return False
    ending, tag = tokens[last].form, tokens[last].tag
    # Kiwi often reads -는데 as -는 and the noun 데, which would have a space before it.
    if ending == "데" and last and tokens[last - 1].end == tokens[last].start:
        ending, tag = "는데", "EC" if tokens[last - 1].tag == "ETM" else tag
    words = line[max(start, after.start - 80) : after.start].replace(",", " ").split()
    if words[-1:] == ["불구하고"] or (ending, tag) in (("때문", "NNB"), ("반면", "NNG")):
        return len(words) > 1
    verb = tokens[place + 1] if after.form == "안" and place + 1 < len(tokens) else after
    if tag != "EC" or not words or words[-1] in _IDIOMS or verb.form in _BOUND:
        return False
    # A verb straight after the ending goes with it, as in 먹고 왔다 and 봐도 좋다.
    continues = after.tag.startswith("V")
    if CONTRAST.search(ending):
        return not (continues and ending.endswith("도"))
    is_link = _LINK.search(ending) and not _QUOTING.search(ending)
    return has_comma or bool(is_link and len(words) > 1 and not continues)
