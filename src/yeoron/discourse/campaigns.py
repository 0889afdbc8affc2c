"""Copy campaigns: groups of posts that are copies of each other, exact, edited or reworded."""

import polars as pl

from yeoron.discourse.bleu import compare, tokens_of
from yeoron.discourse.candidates import candidate_pairs, wordings
from yeoron.discourse.similarity import copy_chance

SMALLEST = 5
"""Posts in a campaign."""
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
    posts = wordings(texts).to_frame().with_row_index("post").drop_nulls()
    distinct = posts.group_by("wording", maintain_order=True).agg("post")
    campaign = pl.repeat(None, len(texts), dtype=pl.Int64, eager=True).alias("campaign")
    if distinct.is_empty():
        return campaign
    wording = distinct["wording"]
    groups = _Groups(distinct["post"].list.len().to_list())
    pairs = candidate_pairs(wording)
    _join_edited(groups, wording, pairs.filter(pl.col("overlap") >= _EDITED_OVERLAP))
    if reworded:
        _join_reworded(groups, wording, pairs)
    found = (
        distinct.with_columns(group=groups.roots())
        .filter(pl.col("post").list.len().sum().over("group") >= SMALLEST)
        .filter(pl.col("wording").map_elements(_is_varied, pl.Boolean).any().over("group"))
        .explode("post")
    )
    order = found.group_by("group").agg(size=pl.len(), first=pl.col("post").min())
    order = order.sort("size", "first", descending=[True, False]).with_row_index("number", 1)
    found = found.join(order, "group")
    return campaign.scatter(found["post"], found["number"])


def _is_varied(wording: str) -> bool:
    """A stock phrase said three times over is still a stock phrase."""
    return len(set(tokens_of(wording))) >= (9 if wording.isascii() else 17)


def _join_edited(groups: _Groups, wording: pl.Series, pairs: pl.DataFrame) -> None:
    misses = [0] * len(wording)
    for first, second in pairs.select("first", "second").iter_rows():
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
    matches = {
        (first, second): match
        for first, second in hopeful[:_MOST_REWORDED_PAIRS]
        if (match := compare(wording[first], wording[second])).beyond_stock_phrase
    }
    for pair, chance in zip(matches, copy_chance(list(matches.values())), strict=True):
        if chance >= _REWORDED_CHANCE:
            groups.join(*pair)
