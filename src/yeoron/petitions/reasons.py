"""What in a petition's own words lies behind its estimate."""

import numpy as np
import polars as pl
from stopwordsiso import stopwords

from yeoron.discourse.masking import ABUSE, masked
from yeoron.petitions.grams import count_grams
from yeoron.petitions.model import PetitionModel
from yeoron.petitions.table import whole_texts

_SHOWN = 6


def weightiest_words(model: PetitionModel, petitions: pl.DataFrame) -> pl.DataFrame:
    """For each petition, the words that raise its score most, and those that lower it most."""
    worth = {name: scorer.gram_worth() for name, scorer in model.scorers.items()}
    petitions = petitions.with_columns(masked(pl.col(name)) for name in ("title", "text"))
    word, empty = pl.element(), list(stopwords("en"))
    texts = whole_texts(petitions).str.extract_all(r"[\pL\pN]{2,}")
    texts = texts.list.filter(~word.str.contains(ABUSE) & ~word.str.to_lowercase().is_in(empty))
    rows = zip(texts, petitions["title"], petitions["scorer"], strict=True)
    return pl.DataFrame(
        [_weightiest(words, title, *worth[name]) for words, title, name in rows],
        dict.fromkeys(["words_up", "words_down"], pl.List(pl.String)),
        orient="row",
    )


def _weightiest(
    words: pl.Series, title: str, in_text: np.ndarray, in_title: np.ndarray
) -> tuple[list[str], list[str]]:
    """A gram's part in the score is shared among the words that hold it."""
    groups = (
        words.rename("word").to_frame().group_by(pl.col("word").str.to_lowercase().alias("key"))
    )
    uses = groups.agg(pl.first("word"), pl.len()).sort("key")
    grams, counts = count_grams(uses["word"]), uses["len"].to_numpy()
    held = grams.tocoo()
    gram = np.unique(held.col, return_inverse=True)[1]
    totals = np.bincount(gram, counts[held.row])[gram]
    titled = np.array([word in title for word in uses["word"]], np.bool_)[held.row]
    # A title's vector is the shorter, so each of its grams counts for more.
    lift = np.sqrt(len(words) / (title.count(" ") + 1))
    parts = (1 + np.log(totals)) * in_text[held.col] + titled * lift * in_title[held.col]
    scores = np.bincount(held.row, parts * counts[held.row] / totals, uses.height)
    order = np.argsort(-scores, kind="stable")
    rising, falling = order[scores[order] > 0], order[scores[order] < 0][::-1]
    return uses["word"][rising[:_SHOWN]].to_list(), uses["word"][falling[:_SHOWN]].to_list()
