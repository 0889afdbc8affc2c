"""The linguistic and semantic factors of Hagen et al. (2016), for Korean and English petitions."""

from typing import Any, Unpack

import polars as pl

from yeoron.discourse.terms import terms_of
from yeoron.discourse.themes import find_themes
from yeoron.petitions.cues import WHOLE, counted_factors, shipped_cues
from yeoron.petitions.table import Reading, open_petitions
from yeoron.sentiment.model import load_tone_model
from yeoron.sentiment.scoring import add_columns

_OPENING = 200
"""Characters of title and text from which tone and topic are read."""
_PARSED = 1_000
_MOST_TOPICS = 15
_PETITIONS_A_TOPIC = 60


def factors(petitions: Any, **reading: Unpack[Reading]) -> pl.DataFrame:
    """Return every row of a file or frame with its factors, null for a row without words."""
    table = open_petitions(petitions, **reading)
    rows = table.petitions()
    readable = rows["title"].is_not_null()
    rows = rows.filter(readable)
    counted = counted_factors(rows, shipped_cues())
    return add_columns(table.table, counted.hstack(read_factors(rows)), readable)


def read_factors(petitions: pl.DataFrame) -> pl.DataFrame:
    """`sentiment`, from -1 to 1, and `topic`, as its leading terms or null."""
    if petitions.is_empty():
        return pl.DataFrame(schema={"sentiment": pl.Float64, "topic": pl.String})
    openings = petitions.select(WHOLE.str.head(_OPENING)).to_series()
    tone_model = load_tone_model()
    tones = dict(zip(tone_model.labels, tone_model.probabilities(openings).T, strict=True))
    # Terms that bunch in a category, or else in a week, name subjects.
    week = pl.col("date").dt.truncate("1w").cast(pl.String)
    occasions = petitions.select(pl.coalesce("category", week, pl.lit(""))).to_series()
    most = min(_MOST_TOPICS, petitions.height // _PETITIONS_A_TOPIC)
    themes, terms = find_themes(terms_of(openings, _PARSED), occasions, most)
    names = {theme: ", ".join(words[:4]) for theme, words in terms.items()}
    return pl.DataFrame(
        {
            "sentiment": (tones["positive"] - tones["negative"]).round(4),
            "topic": themes.replace_strict(names, default=None, return_dtype=pl.String),
        }
    )
