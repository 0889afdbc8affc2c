"""What in a petition's own words lies behind its estimate."""

from typing import Any

import numpy as np
import polars as pl

from yeoron.discourse.masking import ABUSE, masked
from yeoron.petitions.cues import found_cues
from yeoron.petitions.grams import count_grams
from yeoron.petitions.model import PetitionModel
from yeoron.petitions.table import whole_texts

_SHOWN = 6


def reasons_of(model: PetitionModel, petitions: pl.DataFrame) -> list[dict[str, Any]]:
    """For each petition, the words that `raise` and `lower` its score most, and its `cues`."""
    worth = {name: scorer.gram_worth() for name, scorer in model.scorers.items()}
    petitions = petitions.with_columns(masked(pl.col(name)) for name in ("title", "text"))
    cues = found_cues(petitions, model.cues).to_dicts()
    texts = whole_texts(petitions).str.extract_all(r"[\pL\pN]{2,}")
    return [
        _weightiest(words.filter(~words.str.contains(ABUSE)), title, *worth[name]) | {"cues": found}
        for words, title, name, found in zip(
            texts, petitions["title"], petitions["scorer"], cues, strict=True
        )
    ]


def _weightiest(
    words: pl.Series, title: str, in_text: np.ndarray, in_title: np.ndarray
) -> dict[str, Any]:
    """A gram's part in the score is shared among the words that hold it."""
    uses = words.rename("word").to_frame().group_by(pl.col("word").str.to_lowercase().alias("key"))
    uses = uses.agg(pl.first("word"), pl.len()).sort("key")
    grams, counts = count_grams(uses["word"]), uses["len"].to_numpy()
    held = grams.tocoo()
    totals = np.bincount(held.col, counts[held.row])[held.col]
    titled = np.array([word in title for word in uses["word"]], bool)[held.row]
    # A title's vector is the shorter, so each of its grams counts for more.
    lift = np.sqrt(len(words) / (title.count(" ") + 1))
    parts = (1 + np.log(totals)) * in_text[held.col] + titled * lift * in_title[held.col]
    scores = np.bincount(held.row, parts * counts[held.row] / totals, uses.height)
    order = np.argsort(-scores, kind="stable")
    return {
        "raise": uses["word"].gather(order[scores[order] > 0][:_SHOWN]).to_list(),
        "lower": uses["word"].gather(order[scores[order] < 0][::-1][:_SHOWN]).to_list(),
    }
