"""The few dozen numbers about a target, a headline and a post that stance is decided from."""

import re
from typing import Any

import numpy as np
import polars as pl

from yeoron.stance.topics import NEARNESS

SCORES = ("camp", "camp_by_labels", "takes_side", "approves")
"""What linear models read from a post alone. A camp above 0 is the government's."""
_MOST_WORDS = 12
_PLAIN_WORDS = {"the", "of", "a", "an", "to", "for", "in", "on", "and", "is", "등", "및"}


def cues(words: dict[str, Any], target: str, posts: pl.DataFrame) -> pl.DataFrame:
    """`posts` has `text`, `title`, `tones`, `SCORES`, `echo` and `likeness`.

    `words` holds one language's patterns.
    """
    text, title = pl.col("text"), pl.col("title")
    negative, positive = (pl.col("tones").arr.get(place) for place in (0, 2))
    columns = {
        **{name: pl.col(name) for name in (*SCORES, "echo", "likeness")},
        "negative": negative,
        "positive": positive,
        "polarity": ((positive + 0.01) / (negative + 0.01)).log(),
        "length": (text.str.len_chars() + 1).log(),
        "no_headline": title == "",
        **_overlap(target, "title"),
        **_overlap(target, "text"),
        **{name: text.str.contains(pattern) for name, pattern in words["post"].items()},
    }
    columns |= {name: pl.col(name) for name in NEARNESS if name in posts.columns}
    if "government" in words:
        columns |= _politics(words, target, columns)
    return posts.with_columns(**columns).select(pl.col(list(columns)).cast(pl.Float32))


def _overlap(target: str, column: str) -> dict[str, pl.Expr]:
    """How much of the target a text repeats, in pieces short enough to survive inflection."""
    found = [word for word in re.findall(r"\w+", target.lower()) if word not in _PLAIN_WORDS]
    lowered, shares = pl.col(column).str.to_lowercase(), []
    for word in found[:_MOST_WORDS] or [target.lower()]:
        size = 5 if word.isascii() else 2
        pieces = [word[start : start + size] for start in range(max(1, len(word) - size + 1))]
        shares.append(pl.mean_horizontal(lowered.str.contains(p, literal=True) for p in pieces[:8]))
    parts = {"all": pl.mean_horizontal(shares), "any": pl.max_horizontal(shares)}
    if column == "text":
        parts |= {"first": shares[0], "last": shares[-1]}
    return {f"{column}_{name}": share for name, share in parts.items()}


def _politics(words: dict[str, Any], target: str, known: dict[str, pl.Expr]) -> dict[str, pl.Expr]:
    """A camp tells a stance only together with whose cause the target is."""

    def first_named(text: pl.Expr) -> pl.Expr:
        ours, theirs = (
            text.str.find(words[camp]).cast(pl.Int64).fill_null(10**6)
            for camp in ("government", "opposition")
        )
        return (theirs - ours).sign()

    hostile = bool(re.search(words["hostile"], target))
    named = first_named(pl.lit(target)) * (-1 if hostile else 1)
    # Two in three training targets are the government's, as most bills are.
    cause = pl.when(named == 0).then(0.4).otherwise(named)
    speaker = first_named(pl.col("title"))
    camp = pl.col("camp") + 0.15 * pl.col("camp_by_labels")
    return {
        "hostile": pl.lit(hostile),
        "person": pl.lit(bool(re.search(words["person"], target))),
        "partisan": camp.abs(),
        "camp_for_cause": camp * cause,
        "camp_for_speaker": camp * speaker,
        "mentioned_for_cause": first_named(pl.col("text")) * cause,
        "warmth_for_cause": (known["positive"] - known["negative"] + 1) * speaker * cause,
    }


def standard(scaling: dict[str, np.ndarray], values: np.ndarray) -> np.ndarray:
    return ((values - scaling["mean"]) / scaling["spread"]).clip(-5, 5)


def decide(weights: dict[str, np.ndarray], values: np.ndarray) -> np.ndarray:
    """Logits from cues. With so few targets to learn from, a hidden layer did worse on new ones."""
    return values @ weights["decision"][:-1] + weights["decision"][-1]
