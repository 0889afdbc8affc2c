"""Posts that speak for a group: typical of it, clear in their label, and unlike each other."""

import polars as pl

from yeoron.discourse.masking import ABUSE

_CANDIDATES = 3_000
_LONGEST = 280
_CLEAR = 0.45


class Quoter:
    """Chooses the quotes of one report, so that none repeats another anywhere in it."""

    def __init__(self, label_column: str) -> None:
        self._label_column = label_column
        self._quoted: list[set[str]] = []

    def quote(self, posts: pl.DataFrame, label: str, most: int, about: list[str]) -> pl.DataFrame:
        """Up to `most` posts that carry `label`. Those that use a term of `about` lead."""
        posts = posts.filter(
            pl.col(self._label_column) == label,
            pl.col(f"p_{label}") >= _CLEAR,
            pl.col("campaign").is_null(),
        )
        ranked = _by_merit(posts.sample(min(_CANDIDATES, posts.height), seed=0), label, about)
        chosen: list[int] = []
        for index, text in enumerate(ranked["text"].head(100)):
            pieces = {text[at : at + 4] for at in range(max(1, len(text) - 3))}
            if len(chosen) < most and not any(
                len(pieces & other) >= 0.3 * min(len(pieces), len(other)) for other in self._quoted
            ):
                chosen.append(index)
                self._quoted.append(pieces)
        return ranked[chosen]


def _by_merit(posts: pl.DataFrame, label: str, about: list[str]) -> pl.DataFrame:
    text = pl.col("text")
    posts = posts.filter(text.str.len_chars() <= _LONGEST, ~text.str.contains(ABUSE))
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
