"""What in a petition's own words lies behind its estimate."""

import polars as pl
from stopwordsiso import stopwords

from yeoron.discourse.masking import ABUSE, masked
from yeoron.petitions.model import PetitionModel
from yeoron.petitions.omissions import words_of
from yeoron.petitions.table import whole_texts
from yeoron.petitions.worth import worth_of

_SHOWN = 6
_BLOCK = 500


def weightiest_words(model: PetitionModel, petitions: pl.DataFrame) -> pl.DataFrame:
    """For each petition, the words that raise its score most, and those that lower it most."""
    rows = petitions.select("scorer", *(masked(pl.col(name)) for name in ("title", "text")))
    rows = rows.with_row_index("place")
    lists = dict.fromkeys(["words_up", "words_down"], pl.List(pl.String))
    found = [pl.DataFrame(schema={"place": pl.UInt32} | lists)]
    for group in rows.partition_by("scorer"):
        found += [_weightiest(model, block) for block in group.iter_slices(_BLOCK)]
    every = rows.select("place").join(pl.concat(found), "place", "left", maintain_order="left")
    return every.select(pl.col(lists).fill_null([]))


def _weightiest(model: PetitionModel, petitions: pl.DataFrame) -> pl.DataFrame:
    word, worth = pl.col("word"), pl.col("worth")
    words = words_of(whole_texts(petitions))
    words = words.filter(~word.str.contains(ABUSE), ~pl.col("key").is_in(list(stopwords("en"))))
    words = words.with_columns(
        place=petitions["place"].gather(words["row"]), worth=worth_of(words, petitions, model)
    )
    ranked = words.sort(-worth.abs(), "key").group_by("place")
    return ranked.agg(
        words_up=word.filter(worth > 0).head(_SHOWN), words_down=word.filter(worth < 0).head(_SHOWN)
    )
