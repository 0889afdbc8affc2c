"""Posts that speak for a group: typical of it, clear in their label, and unlike each other."""

from collections.abc import Callable

import polars as pl

from yeoron.discourse.excerpts import PIECES, excerpt
from yeoron.discourse.masking import ABUSE, masked

Judge = Callable[[pl.DataFrame], pl.DataFrame]
"""From posts to their sentences: the post's `number`, `text`, its label and each `p_LABEL`."""

_CANDIDATES = 3_000
_MARKED_FROM = 110
_LONGEST = 280
_CLEAR = 0.45
_SEARCHED_POSTS = 50
_SEARCHED_BYTES = 25_000
"""Of each side's posts, for its strongest points."""


class Quoter:
    """Chooses the quotes of one report, so that none repeats another anywhere in it."""

    def __init__(self, label_column: str, judge: Judge | None = None) -> None:
        self._label_column, self._judge = label_column, judge
        self._quoted: list[set[str]] = []

    def quote(self, posts: pl.DataFrame, label: str, most: int, about: list[str]) -> pl.DataFrame:
        """Up to `most` posts that carry `label`. Those that use a term of `about` lead.

        A long one has an `excerpt`, with its deciding sentences marked.
        """
        chosen = self._unlike(self._ranked(posts, label, about), most)
        excerpts = [self._excerpt(post, label) for post in chosen.iter_slices(1)]
        for place, pieces in enumerate(excerpts, -len(excerpts)):
            if pieces:  # Only what is shown of it must not come again.
                self._quoted[place] = _grams(" ".join(str(piece["text"]) for piece in pieces))
        return chosen.with_columns(excerpt=pl.Series(excerpts, dtype=PIECES))

    def points(self, posts: pl.DataFrame, label: str, most: int, about: list[str]) -> pl.DataFrame:
        """The strongest sentences for `label`, each with the other columns of its post."""
        # A long post may grant a point to the other side; a short one is more likely sarcastic.
        long = posts.filter(
            pl.col("text").str.len_chars() > _LONGEST, pl.col(self._label_column) != label
        )
        own = self._ranked(posts, label, about).head(_SEARCHED_POSTS)
        others = long.top_k(_SEARCHED_POSTS // 5, by=f"p_{label}")
        size = pl.col("text").str.len_bytes()
        pool = pl.concat(
            part.filter(size.cum_sum() - size < _SEARCHED_BYTES * share)
            for part, share in ((own, 0.8), (others, 0.2))
        )
        if self._judge is None or pool.is_empty():
            return pool.clear()
        sentences = self._judge(pool.with_columns(masked(pl.col("text"))))
        sentences = pool[sentences["number"]].with_columns(sentences.drop("number"))
        terms = [
            [term for term in own_terms if term.lower() in text.lower()]
            for text, own_terms in sentences.select("text", "terms").rows()
        ]
        sentences = sentences.with_columns(terms=pl.Series(terms, dtype=posts["terms"].dtype))
        return self.strongest(sentences, label, most, about)

    def strongest(
        self, sentences: pl.DataFrame, label: str, most: int, about: list[str]
    ) -> pl.DataFrame:
        """Of the half that lean furthest, those that make a point, and one of each post."""
        own = sentences.filter(
            pl.col(self._label_column) == label, pl.col("text").str.len_chars() <= _LONGEST
        )
        ranked = self._ranked(
            own.top_k(max(4 * most, own.height // 2), by=f"p_{label}"), label, about
        )
        post = [name for name in ("file", "sheet", "row") if name in ranked.columns]
        return self._unlike(ranked.unique(post, keep="first", maintain_order=True), most)

    def _ranked(self, posts: pl.DataFrame, label: str, about: list[str]) -> pl.DataFrame:
        posts = posts.filter(
            pl.col(self._label_column) == label,
            pl.col(f"p_{label}") >= _CLEAR,
            pl.col("campaign").is_null() if "campaign" in posts.columns else True,
        )
        return _by_merit(posts.sample(min(_CANDIDATES, posts.height), seed=0), label, about)

    def _unlike(self, ranked: pl.DataFrame, most: int) -> pl.DataFrame:
        chosen: list[int] = []
        for index, text in enumerate(ranked["text"].head(100).str.head(_LONGEST)):
            pieces = _grams(text)
            if len(chosen) < most and not any(
                len(pieces & other) >= 0.3 * min(len(pieces), len(other)) for other in self._quoted
            ):
                chosen.append(index)
                self._quoted.append(pieces)
        return ranked[chosen]

    def _excerpt(self, post: pl.DataFrame, label: str) -> list[dict[str, str | None]] | None:
        if self._judge is None or len(post["text"][0]) < _MARKED_FROM:
            return None
        # Masked before it is split, so that a cut cannot leave half an address showing.
        sentences = self._judge(post.with_columns(masked(pl.col("text"))))
        has_side = f"p_{label}" in sentences.columns
        return excerpt(sentences, [label]) if has_side and sentences.height > 1 else None


def _grams(text: str) -> set[str]:
    return {text[at : at + 4] for at in range(max(1, len(text) - 3))}


def _by_merit(posts: pl.DataFrame, label: str, about: list[str]) -> pl.DataFrame:
    text = pl.col("text")
    posts = posts.filter(~text.str.contains(ABUSE))
    posts = posts.with_row_index("candidate")
    uses = posts.select("candidate", "terms").explode("terms").drop_nulls()
    usual = (pl.len().over("terms") / max(posts.height, 1)).sqrt().clip(0, 0.25)
    on_topic = pl.col("terms").cast(pl.String).is_in(about)
    likeness = (
        uses.with_columns(weight=usual + 0.4 * on_topic)
        .group_by("candidate")
        .agg(likeness=pl.col("weight").sum() / (pl.len() + 4) ** 0.6)
    )
    # A plain sentence or two reads best: 80 to 260 bytes, with few tags, links or run-on words.
    readable = pl.min_horizontal((text.str.len_bytes() / 80) ** 2, 1, 260 / text.str.len_bytes())
    clutter = text.str.count_matches(r"[#@]|https?:|[ㄱ-ㅣ]+|[!?.,~^;]{2,}|[가-힣]{9,}| [.,]") + 3
    merit = (pl.col("likeness").fill_null(0) + 0.01) * pl.col(f"p_{label}") * readable / clutter
    ranked = posts.join(likeness, "candidate", "left").sort(
        merit.round(9), "candidate", descending=True
    )
    return ranked.drop("candidate", "likeness")
