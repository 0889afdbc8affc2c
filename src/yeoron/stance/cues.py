"""What can be counted in a target, a headline and a post, in any language."""

import re
from typing import Any

import numpy as np
import polars as pl

_MOST_WORDS = 12
_PLAIN_WORDS = {"the", "of", "a", "an", "to", "for", "in", "on", "and", "is", "등", "및"}


def plain_cues(words: dict[str, Any], rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` has `target`, `title`, `text` and `tones`; `words` holds one language's patterns."""
    text = pl.col("text")
    negative, positive = (pl.col("tones").arr.get(place) for place in (0, 2))
    counted = rows.select(
        negative=negative,
        positive=positive,
        polarity=((positive + 0.01) / (negative + 0.01)).log(),
        length=(text.str.len_chars() + 1).log(),
        no_headline=pl.col("title") == "",
        **{name: text.str.contains(pattern) for name, pattern in words["post"].items()},
    )
    return counted.hstack(overlap(rows, "title")).hstack(overlap(rows, "text")).cast(pl.Float32)


def overlap(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """How much of the target a text repeats, in pieces short enough to survive inflection."""
    pieces = pl.DataFrame(
        [(target, *piece) for target in rows["target"].unique() for piece in _pieces(target)],
        ["target", "word", "piece"],
        orient="row",
    )
    found = (
        rows.lazy()
        .select("target", pl.col(column).str.to_lowercase())
        .with_row_index()
        .join(pieces.lazy(), "target", maintain_order="left_right")
        .group_by("index", "word", maintain_order=True)
        .agg(share=pl.col(column).str.contains(pl.col("piece"), literal=True).mean())
    )
    share = pl.col("share")
    shares = found.group_by("index", maintain_order=True).agg(
        all=share.mean(), any=share.max(), first=share.first(), last=share.last()
    )
    return shares.drop("index").select(pl.all().name.prefix(f"{column}_")).collect()


def _pieces(target: str) -> list[tuple[int, str]]:
    """Each piece, with the number of its word."""
    words = [word for word in re.findall(r"\w+", target.lower()) if word not in _PLAIN_WORDS]
    return [
        (number, word[start : start + size])
        for number, word in enumerate(words[:_MOST_WORDS] or [target.lower()])
        for size in [5 if word.isascii() else 2]
        for start in range(min(8, max(1, len(word) - size + 1)))
    ]


def standard(scaling: dict[str, np.ndarray], values: np.ndarray) -> np.ndarray:
    return ((values - scaling["mean"]) / scaling["spread"]).clip(-5, 5)


def linear(values: Any, weights: np.ndarray) -> np.ndarray:
    """The last row of `weights` is the bias."""
    return values @ weights[:-1] + weights[-1]
