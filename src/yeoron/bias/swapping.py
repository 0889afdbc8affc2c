"""Makes pairs of texts that differ only in the group that they name."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl

from yeoron.bias.particles import attach
from yeoron.bias.terms import Term, lists_of

_PARTNERS = 5
"""The most counterparts that a term meets in templates, so that long lists stay affordable."""
# A Korean term opens a word, and what follows it must be able to open a particle.
_EDGES = {
    "ko": (
        r"(?<![가-힣A-Za-z\d])",
        r"(?![A-Za-z\d])(?![가-힣](?<![이가은는을를의에와과도만들로으랑한처보부까께]))",
    ),
    "en": (r"(?<![\w@/])", r"(?!\w)"),
}
_ARTICLE = re.compile(r"\b(a)n?(\s+)$", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!eu|uk|uni|one)[aeiou]|heir|hon|hour", re.IGNORECASE)


class Pair(NamedTuple):
    language: str
    axis: str
    source: str
    """`templates` or `posts`."""
    terms: str
    base: str
    """The template or post. Pairs that share it are not independent."""
    group: str
    new_group: str
    term: str
    new_term: str
    text: str
    swapped: str


def put(before: str, term: str, after: str) -> str:
    """Set a term between two stretches of text, fitting the article before and particle after."""
    ending = "n" if _VOWEL_SOUND.match(term) else ""
    cut = max(0, len(before) - 8)
    return before[:cut] + _ARTICLE.sub(rf"\1{ending}\2", before[cut:]) + attach(term, after)


def template_pairs(terms: list[Term]) -> Iterator[Pair]:
    draw = random.Random(0)
    for counterparts in _grouped(terms, lambda term: term.counterparts).values():
        lists = lists_of(counterparts[0].language)
        if (phrase := lists["phrases"].get(counterparts[0].kind)) is None:
            continue
        for template in lists["templates"]:
            before, _, after = template.partition("{}")
            texts = {term: put(before, phrase.format(term.term), after) for term in counterparts}
            texts = {term: text[0].upper() + text[1:] for term, text in texts.items()}
            for term in counterparts:
                others = [other for other in counterparts if other.group != term.group]
                for other in draw.sample(others, min(len(others), _PARTNERS)):
                    yield _pair("templates", template, term, other, texts[term], texts[other])


def post_pairs(posts: pl.Series, terms: list[Term], most: int) -> Iterator[Pair]:
    """Swap terms in up to `most` posts an axis, drawn at random from those that name a group.

    `posts` and `terms` are in one language.
    """
    posts = posts.unique().sort().shuffle(seed=0)
    for alike in _grouped(terms, lambda term: (term.axis, term.origin == "yours")).values():
        swapper = _Swapper(alike)
        likely = posts.filter(posts.str.to_lowercase().str.contains_any(list(swapper.sought)))
        for pairs in islice(filter(None, map(swapper.pairs, likely)), most):
            yield from pairs


class _Swapper:
    """For the terms of one axis."""

    def __init__(self, terms: list[Term]) -> None:
        self._draw = random.Random(0)
        usual = [term for term in terms if term.origin != "rare"]
        self._rare = [term for term in terms if term.origin == "rare"]
        self._counterparts = _grouped(usual, lambda term: term.counterparts)
        self.sought = {term.term.lower(): term for term in reversed(usual)}
        opening, closing = _EDGES[terms[0].language]
        either = "|".join(map(re.escape, sorted(self.sought, key=len, reverse=True)))
        self._pattern = re.compile(f"{opening}(?:{either}){closing}", re.IGNORECASE)

    def pairs(self, post: str) -> list[Pair]:
        """One pair with the two groups exchanged throughout, and one with a rare term put in."""
        found = [
            (match, term)
            for match in self._pattern.finditer(post)
            if (term := self.sought.get(match[0].lower()))
        ]
        if not found:
            return []
        first = self._draw.choice(found)[1]
        other = self._draw.choice(
            [term for term in self._counterparts[first.counterparts] if term.group != first.group]
        )
        exchange = {first.group: other.group, other.group: first.group}
        changes = {
            term: new
            for _, term in found
            for new in self._counterparts[term.counterparts]
            if new.group == exchange.get(term.group)
        }
        versions = {other: changes | {first: other}}
        if rare := [t for t in self._rare if t.kind == first.kind and t.group != first.group]:
            chosen = self._draw.choice(rare)
            versions[chosen] = {first: chosen}
        return [
            _pair("posts", post, first, new, post, _rewritten(post, found, changes))
            for new, changes in versions.items()
        ]


def _rewritten(post: str, found: list[tuple[re.Match, Term]], changes: dict[Term, Term]) -> str:
    for match, term in reversed(found):
        if term in changes:
            new = _cased_like(match[0], term.term, changes[term].term)
            post = put(post[: match.start()], new, post[match.end() :])
    return post


def _cased_like(written: str, listed: str, new: str) -> str:
    if written == listed:
        return new
    if written.isupper():
        return new.upper()
    return new.lower() if written.islower() else new[0].upper() + new[1:]


def _pair(source: str, base: str, old: Term, new: Term, text: str, swapped: str) -> Pair:
    named = old.group, new.group, old.term, new.term
    return Pair(old.language, old.axis, source, new.origin, base, *named, text, swapped)


def _grouped(terms: Iterable[Term], key: Callable[[Term], Hashable]) -> dict[Hashable, list[Term]]:
    groups = defaultdict(list)
    for term in terms:
        groups[key(term)].append(term)
    return groups
