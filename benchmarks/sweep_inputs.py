"""The files that the sweep works on, made when first asked for."""

from datetime import date
from functools import cache

import numpy as np
import polars as pl
from measuring import DATA, posts_of

KINDS = ("ko-short", "en-short", "ko-long", "en-long")


@cache
def _texts(kind):
    """Posts, petitions and reviews: no speed was tuned on the last two."""
    if kind.endswith("short"):
        return posts_of(kind[:2]).drop("date").reverse()
    source = "petitions/ko_2020" if kind == "ko-long" else "labelled/yelp"
    texts = pl.read_parquet(DATA / f"{source}.parquet", columns=["text"]).drop_nulls()
    return texts.sample(fraction=1, shuffle=True, seed=11)


def posts(kind, rows):
    """Over 90 days, no two alike: a text that has to be used again ends in another number."""
    texts, row = _texts(kind), pl.int_range(pl.len())
    table = texts[np.arange(rows) % texts.height]
    again = pl.format("{} {}", "text", row)
    return table.with_columns(
        date=date(2025, 1, 1) + pl.duration(days=row * 90 // rows),
        text=pl.when(row < texts.height).then("text").otherwise(again),
    )


def _drawn(values, rows):
    return pl.Series(values).sample(rows, with_replacement=True, seed=0)


def labelled(kind, rows):
    return posts(kind, rows).with_columns(label=_drawn(["negative", "neutral", "positive"], rows))


def petitions(kind, rows):
    signatures = np.random.default_rng(0).lognormal(6, 2, rows).astype(int) + 1
    return posts(kind, rows).select(
        "date", "text", title=pl.col("text").str.head(40), signatures=signatures
    )


def series(kind, rows):
    """Series of 100 days."""
    row = pl.int_range(rows)
    return pl.select(
        unique_id=row // 100,
        ds=date(2025, 1, 1) + pl.duration(days=row % 100),
        y=np.random.default_rng(0).poisson(50, rows),
    )


def votes(kind, rows):
    """Ten votes a person, on 40 items (10 in the smallest), in two camps."""
    rng, person = np.random.default_rng(0), np.arange(rows) // 10
    items = 40 if rows > 100 else 10
    item = (rng.integers(items, size=rows // 10 + 1)[person] + np.arange(rows) % 10) % items
    agrees = (person % 2 == item % 2) ^ (rng.random(rows) < 0.15)
    return pl.DataFrame({"person": person, "item": item, "vote": np.where(agrees, 1, -1)})


def vectors(kind, rows):
    """The real words that the built-in lists need, and more by making each a little different."""
    real = pl.read_parquet(DATA / "bias" / "w2v_gnews_small.parquet")
    needed = pl.col("word").is_in(["she", "he", "woman", "man", "her", "his", "girl", "boy"])
    real = real.sort(~needed, maintain_order=True)
    table, row = real[np.arange(rows) % real.height], pl.int_range(pl.len())
    return table.with_columns(
        word=pl.when(row < real.height).then("word").otherwise(pl.format("{}{}", "word", row))
    )
