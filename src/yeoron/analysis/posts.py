"""A run's posts with their scores, as `posts.parquet` holds them."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl
import polars.selectors as cs

from yeoron.corpus import Corpus

SHARED_NAME = r"(?i)\*|^(?:익명|ㅇㅇ|anonymous)"
"""A name that many people go by. Its pseudonym ends in `*`, so that it is still known for one."""


@dataclass(frozen=True)
class ScoredPosts:
    corpus: Corpus
    added: pl.DataFrame
    """For every post: its campaign and scores."""
    authors: pl.Series | None
    """The numbers that stand in for authors' names, if there are any."""
    keep_authors: bool

    def __iter__(self) -> Iterator[pl.DataFrame]:
        start = 0
        for part in self.corpus.parts():
            rows = slice(start, start := start + part.height)
            part = part.hstack(self.added[rows].with_columns(cs.enum().cast(pl.String)))
            yield part if self.keep_authors else self._without_authors(part, rows)

    def _without_authors(self, part: pl.DataFrame, rows: slice) -> pl.DataFrame:
        """A post's address often spells out its author, so addresses go too, but those of news."""
        if self.authors is not None:
            mark = pl.when(pl.col("author").str.contains(SHARED_NAME)).then(pl.lit("*"))
            part = part.with_columns(
                author=pl.format("author-{}{}", self.authors[rows], mark.otherwise(pl.lit("")))
            )
        return part.with_columns(
            pl.when((pl.col("kind") == "news") | ~pl.col(name).str.contains("/")).then(name)
            for name in ("id", "url")
            if name in part.columns
        )
