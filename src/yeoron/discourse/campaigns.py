"""Copy campaigns: groups of posts that are copies of each other, exact, edited or reworded."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
import polars as pl

from yeoron.discourse.bleu import compare, tokens_of
from yeoron.discourse.candidates import candidate_pairs, wordings
from yeoron.discourse.similarity import copy_chance, encoder_version, open_similarity_model
from yeoron.engine import scored_once
from yeoron.spool import Spool, detached

SMALLEST = 5
"""Posts in a campaign."""
MOST_AT_ONCE = 500_000
"""Wordings that are searched for near-copies together. Exact copies are found at any distance."""
_EDITED_BLEU = 0.5
_EDITED_OVERLAP = 0.25
_REWORDED_CHANCE = 0.5
_MOST_REWORDED_PAIRS = 6_000
"""The encoder is the costly step, so it reads only the likeliest pairs."""


class _Groups:
    """Texts joined into groups (union-find), and the number of posts in each."""

    def __init__(self, posts: list[int]) -> None:
        self.parent = list(range(len(posts)))
        self.posts = list(posts)

    def root(self, text: int) -> int:
        while self.parent[text] != text:
            text = self.parent[text]
        return text

    def roots(self) -> pl.Series:
        return pl.Series([self.root(text) for text in range(len(self.parent))])

    def join(self, first: int, second: int) -> None:
        small, large = sorted((self.root(first), self.root(second)), key=self.posts.__getitem__)
        if small != large:
            self.parent[small] = large
            self.posts[large] += self.posts[small]


def find_campaigns(texts: pl.Series, reworded: bool = True) -> pl.Series:
    """Each post's campaign, numbered from 1 by size, or null. Without `reworded`, BLEU alone."""
    return find_copies([texts], reworded)["campaign"]


def find_copies(parts: Iterable[pl.Series], reworded: bool = True) -> pl.DataFrame:
    """For texts that come in parts: each one's `campaign`, and a number for its `wording`."""
    met, numbers = Spool(), []
    text = pl.col("text")
    for texts in parts:
        part = wordings(texts).to_frame("text")
        part = part.with_columns(wording=pl.when(text.is_not_null()).then(text.hash()))
        numbers.append(part.select("wording"))
        met.add(part.drop_nulls().unique("wording", maintain_order=True))
    posts = pl.concat(numbers)
    distinct = posts.drop_nulls().group_by("wording", maintain_order=True).len("posts")
    found = [pl.DataFrame(schema={"wording": pl.UInt64, "size": pl.Int64, "group": pl.Int64})]
    start = 0
    for block in _blocks(met):
        own = distinct.slice(start, len(block)).with_columns(block)
        found.append(_campaigns_in(own, reworded).with_columns(pl.col("group") + start))
        start += len(block)
    members = pl.concat(found, how="vertical_relaxed")
    members = members.sort("size", "group", descending=[True, False])
    members = members.select("wording", campaign=pl.col("group").rle_id().cast(pl.Int64) + 1)
    return posts.join(members, "wording", "left", maintain_order="left")


def _blocks(met: Spool) -> Iterator[pl.Series]:
    """Each wording once, in order of appearance, in blocks that are searched one by one."""
    is_new = pl.concat(met.parts(["wording"]))["wording"].is_first_distinct()
    waiting, start = pl.Series("text", dtype=pl.String), 0
    for part in met:
        new = part.filter(is_new.slice(start, part.height))
        waiting = pl.concat([waiting, (new if met.is_in_memory else detached(new))["text"]])
        start += part.height
        while len(waiting) >= MOST_AT_ONCE:
            yield waiting.head(MOST_AT_ONCE)
            waiting = waiting.slice(MOST_AT_ONCE)
    if len(waiting):
        yield waiting


def _campaigns_in(block: pl.DataFrame, reworded: bool) -> pl.DataFrame:
    """The wordings that are in a campaign, its `size`, and as `group` its first wording's place."""
    wording = block["text"].rechunk()
    groups = _Groups(block["posts"].to_list())
    pairs = candidate_pairs(wording)
    _join_edited(groups, wording, pairs.filter(pl.col("overlap") >= _EDITED_OVERLAP))
    if reworded:
        _join_reworded(groups, wording, pairs)
    members = (
        block.with_columns(root=groups.roots(), place=pl.int_range(pl.len()))
        .with_columns(size=pl.col("posts").sum().over("root"), group=pl.min("place").over("root"))
        .filter(pl.col("size") >= SMALLEST)
    )
    varied = set()
    for group, text in members.select("group", "text").iter_rows():
        if group not in varied and _is_varied(text):
            varied.add(group)
    return members.filter(pl.col("group").is_in(varied)).select("wording", "size", "group")


def _is_varied(wording: str) -> bool:
    """A stock phrase said three times over is still a stock phrase."""
    return len(set(tokens_of(wording))) >= (9 if wording.isascii() else 17)


def _join_edited(groups: _Groups, wording: pl.Series, pairs: pl.DataFrame) -> None:
    misses = [0] * len(wording)
    for pair in pairs.filter("sure").select("first", "second").iter_rows():
        groups.join(*pair)
    for first, second in pairs.filter(~pl.col("sure")).select("first", "second").iter_rows():
        # The likeliest pairs come first, so texts that keep missing have no copy further on.
        if min(misses[first], misses[second]) < 2 and groups.root(first) != groups.root(second):
            match = compare(wording[first], wording[second])
            if match.beyond_stock_phrase and match.bleu >= _EDITED_BLEU:
                groups.join(first, second)
            else:
                misses[first] += 1
                misses[second] += 1


def _join_reworded(groups: _Groups, wording: pl.Series, pairs: pl.DataFrame) -> None:
    roots = groups.roots()
    ends = pl.DataFrame([roots.gather(pairs[end]).alias(end) for end in ("first", "second")])
    ends = ends.select(low=pl.min_horizontal(pl.all()), high=pl.max_horizontal(pl.all()))
    is_new = ends.select((pl.col("low") < pl.col("high")) & pl.struct(pl.all()).is_first_distinct())
    between = (
        pairs.filter(is_new.to_series()).head(10 * _MOST_REWORDED_PAIRS)["first", "second"].rows()
    )
    at_most = _Groups(groups.posts)
    at_most.parent = list(groups.parent)
    for pair in between:
        at_most.join(*pair)
    hopeful = [pair for pair in between if at_most.posts[at_most.root(pair[0])] >= SMALLEST]
    if not (hopeful := hopeful[:_MOST_REWORDED_PAIRS]):
        return
    first, second = (wording.gather(list(end)) for end in zip(*hopeful, strict=True))
    key = ["similarity", open_similarity_model().version, encoder_version()]
    chances = scored_once(_chances, pl.DataFrame({"first": first, "second": second}), key)
    for pair in compress(hopeful, chances >= _REWORDED_CHANCE):
        groups.join(*pair)


def _chances(pairs: pl.DataFrame) -> np.ndarray:
    matches = [compare(*pair) for pair in pairs.iter_rows()]
    alike = [match.beyond_stock_phrase for match in matches]
    chances = np.zeros(len(matches))
    chances[alike] = copy_chance(list(compress(matches, alike)))
    return chances
