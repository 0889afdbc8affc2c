"""What a Korean target and a headline say together, before any comment on them is read."""

import hashlib
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from yeoron.corpus.names import key
from yeoron.sentiment.distinct import once_each
from yeoron.series.scale import STANCE
from yeoron.stance.grams import gram_rows

CAMPS = ("government", "opposition", "neither")
VOICES = ("for", "against", "neither")
ASKED = {"cause": CAMPS, "voice": VOICES, "audience": CAMPS, "reception": STANCE.labels}
"""Whose cause the target is, which side of it the headline reports, who comments there, and how
commenters take a measure of its kind."""
TRAITS = ("constant", "cause", "partisan", "voice", "hostile")
"""A post's reaction to each trait of a question is learned apart, and the reactions add up."""
BUCKETS = 16_381
_TRUST_IN_LIST = 0.8
_KINDS = ("hostile", "lessens", "person")


def traits(causes: np.ndarray, voices: np.ndarray, hostile: np.ndarray) -> np.ndarray:
    """A column for each of `TRAITS`, from the chances of `CAMPS` and of `VOICES`."""
    return np.column_stack(
        [np.ones(len(causes)), lead(causes), 1 - causes[:, 2], lead(voices), hostile]
    )


def lead(chances: np.ndarray) -> np.ndarray:
    return chances[:, 0] - chances[:, 1]


def name_digest(target: str) -> int:
    return int.from_bytes(hashlib.sha256(key(target).encode()).digest()[:7])


def with_known_cause(
    chances: np.ndarray, targets: pl.Series, weights: dict[str, np.ndarray]
) -> np.ndarray:
    """The regression is wary, for the sake of new subjects, so a listed target overrules it."""
    names = once_each(targets, lambda distinct: np.array([name_digest(t) for t in distinct]))
    places = np.searchsorted(weights["known_targets"][:-1], names)
    trust = _TRUST_IN_LIST * (weights["known_targets"][places] == names)
    chances = chances.copy()
    chances[:, 0] += trust[:, None] * (weights["known_causes"][places] - chances[:, 0])
    return chances


def named_cues(words: dict[str, Any], rows: pl.DataFrame) -> pl.DataFrame:
    """What kind of target it is, and which camp each text names first: 1 is the government."""

    def first_named(column: str) -> pl.Expr:
        ours, theirs = (
            pl.col(column).str.find(words[camp]).cast(pl.Int64).fill_null(10**6)
            for camp in CAMPS[:2]
        )
        return (theirs - ours).sign()

    return rows.select(
        **{kind: pl.col("target").str.contains(words[kind]) for kind in _KINDS},
        **{f"{column}_names": first_named(column) for column in ("target", "title", "text")},
    ).cast(pl.Float32)


def question_features(
    questions: pl.DataFrame, target_states: np.ndarray, title_states: np.ndarray
) -> dict[str, csr_array]:
    """`questions` has `target`, `title` and their cues. `ASKED` is linear in these blocks."""
    # "X 폐지" is the cause of those who are against X, so its words also count the other way.
    way = 1 - 2 * questions.select(pl.max_horizontal("hostile", "lessens")).to_numpy().ravel()
    turned, names = pl.col("target_names", "target_words") * way, pl.col("title_names")
    cues = questions.select(
        *_KINDS, "no_headline", "target_names", "target_words", "title_names", "title_words",
        "title_all", "topic_target_title", turned.name.suffix("_turned"),
        speaker=names * pl.col("title_all"), turned_speaker=names * pl.col("title_all") * way,
    )  # fmt: skip
    blocks = {
        "constant": np.ones((questions.height, 1)),
        "cues": cues.to_numpy(),
        "target": gram_rows(questions["target"], BUCKETS),
        "measure": gram_rows(questions["target"].str.replace(r"(?s).*\s", ""), BUCKETS),
        "target_state": target_states,
        "title": gram_rows(questions["title"], BUCKETS),
        "title_state": title_states,
    }
    for name in ("target", "target_state", "title_state"):
        blocks[f"turned_{name}"] = diags_array(way) @ blocks[name]
    return {name: csr_array(block, dtype=np.float32) for name, block in blocks.items()}
