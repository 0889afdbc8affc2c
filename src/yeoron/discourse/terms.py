"""The nouns and phrases of each post.

Parsing Korean is slow, so a sample is parsed to learn the vocabulary, and all the posts are then
searched for it in one pass.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from itertools import chain, pairwise

import numpy as np
import polars as pl

from yeoron.discourse.masking import ABUSE, masked
from yeoron.engine import scored_once
from yeoron.sentiment.segments.korean import kiwi

_KOREAN_SAMPLE = 4_000
_OTHER_SAMPLE = 20_000
_OPENING = 400
"""Characters of a post that are searched."""
_EMPTY_NOUNS = re.compile(
    "(?i)사람|생각|정도|때문|지금|이번|자기|소리|인간|이제|오늘|요즘|이유|자체|이상|다음|당신|하나|진짜|"
    "정말|그동안|동안|필요|얘기|이야기|경우|부분|관련|이후|사실|결국|처음|마음|모두|단독|속보|본인|"
    "amp|don|didn|doesn|isn|won|people|time|days?|today"
)
Span = tuple[int, int]


def terms_of(texts: pl.Series, parsed: int = _KOREAN_SAMPLE) -> pl.Series:
    """For each text, the distinct terms that it uses, as a list of an Enum.

    `parsed` is how many Korean texts the vocabulary is learned from.
    """
    texts = texts.str.head(_OPENING)
    vocabulary = _vocabulary(texts, parsed)
    chunks = range(0, len(texts), 50_000)
    return pl.concat([_search(texts.slice(at, 50_000), vocabulary) for at in chunks]).alias("terms")


def _search(texts: pl.Series, vocabulary: list[str]) -> pl.Series:
    kind = pl.Enum(vocabulary)
    if not vocabulary:
        return pl.Series([[]] * len(texts), dtype=pl.List(kind))
    # Words are set two spaces apart, so that a match may use up the one on each side of it.
    # A Korean noun has no space after it, since particles follow.
    patterns = {
        f" {_plain(term).replace(' ', '  ')}{' ' if term[-1].isascii() else ''}": term
        for term in sorted(vocabulary, key=lambda term: -len(_plain(term)))
    }
    words = texts.str.to_lowercase().str.replace_all(r"https?://\S+|\S*@\S+|[^\pL\pN]", " ")
    spaced = " " + words.str.replace_all(" +", "  ") + " "
    found = spaced.str.extract_many(list(patterns), leftmost=True)
    return found.list.eval(pl.element().replace_strict(patterns, return_dtype=kind)).list.unique(
        maintain_order=True
    )


def _vocabulary(texts: pl.Series, parsed: int) -> list[str]:
    hangul = texts.str.contains("[가-힣]")
    korean, other = (
        _steady_sample(part, size).to_frame().select(masked(pl.first())).to_series()
        for part, size in (
            (texts.filter(hangul), parsed),
            (texts.filter(~hangul), _OTHER_SAMPLE),
        )
    )
    sample = pl.concat([korean, other])
    counts = _count(sample, chain(_stored_nouns(korean), map(_content_words, other)))
    repeated = pl.Series(sorted(term for term in counts if counts[term] > 1), dtype=pl.String)
    terms = repeated.filter(~repeated.str.contains(ABUSE)).to_list()
    # A noun that mostly matches the start of other words, as 이자 does 이자식, is dropped.
    matched = dict(_search(sample, terms).explode().value_counts().rows())
    return [term for term in terms if matched.get(term, 0) <= 2 * counts[term]]


def _steady_sample(texts: pl.Series, size: int) -> pl.Series:
    """Random, yet nearly the same after a few more texts come, so that an update parses few."""
    text = pl.col("text")
    luck = pl.struct(text, copy=pl.int_range(pl.len()).over(text)).hash()
    return texts.to_frame("text").bottom_k(size, by=luck)["text"].sort()


def _plain(term: str) -> str:
    return term.lower().replace("#", "")


def _count(texts: Iterable[str], spans_by_text: Iterable[list[Span]]) -> dict[str, int]:
    """Count the words, and the pairs that mostly stand together, each in its usual spelling."""
    written: Counter[str] = Counter()
    for text, spans in zip(texts, spans_by_text, strict=True):
        spans = [(a, b) for a, b in spans if b - a > 1 and not _EMPTY_NOUNS.fullmatch(text, a, b)]
        pairs = [(a, d) for (a, b), (c, d) in pairwise(spans) if text[b:c] == " "]
        written.update({text[start:end] for start, end in spans + pairs})
    counts: Counter[str] = Counter()
    spelling = {}
    for term, count in sorted(written.items(), key=lambda item: (item[1], item[0])):
        counts[_plain(term)] += count
        spelling[_plain(term)] = term

    def is_phrase(term: str) -> bool:
        first, _, second = term.partition(" ")
        is_common = counts[term] >= max(4, 0.15 * max(counts[first], counts[second]))
        return is_common and first != second and "#" not in spelling[term]

    return {spelling[term]: counts[term] for term in counts if " " not in term or is_phrase(term)}


def _stored_nouns(texts: pl.Series) -> Iterator[list[Span]]:
    if texts.is_empty():
        return
    key = ["nouns", version("kiwipiepy")]
    for lengths in scored_once(_noun_lengths, texts.to_frame("text"), key, networks=False):
        yield [(start, start + int(lengths[start])) for start in np.flatnonzero(lengths).tolist()]


def _noun_lengths(posts: pl.DataFrame) -> np.ndarray:
    """For each letter of each text's opening, the length of any noun that starts there."""
    lengths = np.zeros((posts.height, _OPENING), np.uint8)
    for row, spans in zip(lengths, _korean_nouns(posts["text"].str.head(_OPENING)), strict=True):
        for start, end in spans:
            row[start] = min(end - start, 255)
    return lengths


def _korean_nouns(texts: pl.Series) -> Iterator[list[Span]]:
    """Where the nouns are. Nouns written together, as in 새벽배송 and 3법, are one."""
    for tokens in kiwi().tokenize(texts.to_list()):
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
    words = re.finditer(r"#?\b[A-Za-z][A-Za-z0-9]{2,}\b", text)
    return [word.span() for word in words if _plain(word[0]) not in _stop_words()]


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
    kept: dict[str, str] = {}
    for term in terms:
        bare = _plain(term).replace(" ", "")
        if not any(bare in other or other in bare for other in kept):
            kept[bare] = term
    return list(kept.values())[:most]
