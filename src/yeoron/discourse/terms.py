"""The nouns and phrases of each post.

Parsing Korean is slow, so a sample is parsed to learn the vocabulary, and all the posts are then
searched for it in one pass.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from yeoron.discourse.masking import ABUSE, masked

if TYPE_CHECKING:
    from kiwipiepy import Kiwi

_KOREAN_SAMPLE = 4_000
_OTHER_SAMPLE = 20_000
_OPENING = 400
"""Characters of a post that are searched."""
_EMPTY_NOUNS = re.compile(
    "사람|생각|정도|때문|지금|이번|자기|소리|인간|이제|오늘|요즘|이유|자체|이상|다음|당신|하나|진짜|"
    "정말|그동안|동안|필요|얘기|이야기|경우|부분|관련|이후|사실|결국|처음|마음|모두|단독|속보|본인|"
    "amp|don|didn|doesn|isn|won|people|time|days?|today"
)
Span = tuple[int, int]


def terms_of(texts: pl.Series) -> pl.Series:
    """For each text, the distinct terms that it uses, as a list of an Enum."""
    texts = texts.str.head(_OPENING)
    vocabulary = _vocabulary(texts)
    chunks = range(0, len(texts), 50_000)
    return pl.concat([_search(texts.slice(at, 50_000), vocabulary) for at in chunks]).alias("terms")


def _search(texts: pl.Series, vocabulary: list[str]) -> pl.Series:
    kind = pl.Enum(vocabulary)
    if not vocabulary:
        return pl.Series([[]] * len(texts), dtype=pl.List(kind))
    # Words are set two spaces apart, so that a match may use up the one on each side of it.
    # A Korean noun has no space after it, since particles follow.
    patterns = {
        f" {term.replace(' ', '  ')}{' ' if term[-1].isascii() else ''}": term
        for term in sorted(vocabulary, key=len, reverse=True)
    }
    words = texts.str.to_lowercase().str.replace_all(r"https?://\S+|\S*@\S+|[^\pL\pN]", " ")
    spaced = " " + words.str.replace_all(" +", "  ") + " "
    found = spaced.str.extract_many(list(patterns), leftmost=True)
    return found.list.eval(pl.element().replace_strict(patterns, return_dtype=kind)).list.unique(
        maintain_order=True
    )


def _vocabulary(texts: pl.Series) -> list[str]:
    hangul = texts.str.contains("[가-힣]")
    korean, other = (
        part.sample(min(size, len(part)), seed=0).to_frame().select(masked(pl.first())).to_series()
        for part, size in (
            (texts.filter(hangul), _KOREAN_SAMPLE),
            (texts.filter(~hangul), _OTHER_SAMPLE),
        )
    )
    counts = _count(korean, _korean_nouns(korean)) + _count(other, map(_content_words, other))
    repeated = pl.Series(
        sorted(term for term, count in counts.items() if count > 1), dtype=pl.String
    )
    polite = repeated.filter(~repeated.str.contains(ABUSE))
    terms = [term for term in polite if not _EMPTY_NOUNS.fullmatch(term)]
    # A noun that mostly matches the start of other words, as 이자 does 이자식, is dropped.
    matched = dict(_search(pl.concat([korean, other]), terms).explode().value_counts().rows())
    return [term for term in terms if matched.get(term, 0) <= 2 * counts[term]]


def _count(texts: Iterable[str], spans_by_text: Iterable[list[Span]]) -> Counter[str]:
    """Count the words, and the pairs of them that mostly stand together."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for text, spans in zip(texts, spans_by_text, strict=True):
        named = [(text[a:b].lower(), a, b) for a, b in spans if b - a > 1]
        words.update({word for word, _, _ in named})
        pairs.update({(x[0], y[0]) for x, y in pairwise(named) if text[x[2] : y[1]] == " "})
    phrases = {
        f"{first} {second}": count
        for (first, second), count in pairs.items()
        if count >= max(4, 0.15 * max(words[first], words[second]))
        and first != second
        and not any(map(_EMPTY_NOUNS.fullmatch, (first, second)))
    }
    return words + Counter(phrases)


@cache
def _kiwi() -> "Kiwi":
    from kiwipiepy import Kiwi

    return Kiwi(
        num_workers=min(4, pl.thread_pool_size()), load_multi_dict=False, load_typo_dict=False
    )


def _korean_nouns(texts: pl.Series) -> Iterator[list[Span]]:
    """Where the nouns are. Nouns written together, as in 새벽배송 and 3법, are one."""
    if texts.is_empty():
        return
    for tokens in _kiwi().tokenize(texts.to_list()):
        spans: list[Span] = []
        start = end = -1
        for token in tokens:
            is_noun = token.tag in ("NNG", "NNP", "SL")
            is_suffix = token.tag == "XSN" and token.form not in "들님씩쯤끼리네"
            if not (is_noun or token.tag in ("XPN", "SN") or (is_suffix and token.start == end)):
                continue
            start, end = (start if token.start == end else token.start), token.end
            if is_noun or (is_suffix and spans and spans[-1][0] == start):
                spans[-1:] = [span for span in spans[-1:] if span[0] != start] + [(start, end)]
        yield spans


@cache
def _stop_words() -> set[str]:
    from stopwordsiso import stopwords

    return stopwords("en")


def _content_words(text: str) -> list[Span]:
    words = re.finditer(r"\b[A-Za-z][A-Za-z0-9]{2,}\b", text)
    return [word.span() for word in words if word[0].lower() not in _stop_words()]


def distinctive_terms(terms: pl.Series, others: pl.Series, most: int = 6) -> list[str]:
    """The terms that set one group of posts apart from another, by Dunning's log-likelihood."""
    if terms.is_empty() or others.is_empty():
        return []
    names = terms.dtype.inner.categories  # type: ignore[attr-defined]
    here, there = (
        np.bincount(part.explode().drop_nulls().to_physical().to_numpy(), minlength=len(names))
        + 0.5
        for part in (terms, others)
    )
    rate = (here + there) / (len(terms) + len(others))
    evidence = 2 * (
        here * np.log(here / (len(terms) * rate)) + there * np.log(there / (len(others) * rate))
    )
    evidence[here / len(terms) < 1.3 * there / len(others)] = 0
    best = [int(index) for index in np.argsort(-evidence, kind="stable") if evidence[index] > 10.8]
    return without_overlaps(names.gather(best).to_list() if best else [], most)


def without_overlaps(terms: list[str], most: int) -> list[str]:
    """The first terms, less those that contain an earlier one or are contained in it."""
    kept: list[str] = []
    for term in terms:
        bare = term.replace(" ", "")
        if not any(bare in (other := k.replace(" ", "")) or other in bare for k in kept):
            kept.append(term)
    return kept[:most]
