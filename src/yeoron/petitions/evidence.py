"""All that a model may know of petitions: their words, category and day, and their crowd."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from yeoron.petitions.crowd import Crowd, crowd_of
from yeoron.petitions.cues import counted_factors, form
from yeoron.petitions.grams import BUCKETS, count_grams
from yeoron.petitions.rater import Rated, Rater
from yeoron.petitions.table import whole_texts
from yeoron.petitions.turns import turns_of

_KEPT = 1_000
_BLOCK = 4_000


@dataclass(frozen=True)
class Background:
    """The latest petitions that a model was fitted on, as hashed grams: the crowd of the next."""

    keys: np.ndarray
    days: np.ndarray
    bounds: np.ndarray
    buckets: np.ndarray
    counts: np.ndarray
    serials: np.ndarray | None

    def grams(self) -> csr_array:
        entries = (self.counts.astype(np.float32), self.buckets, self.bounds)
        return csr_array(entries, shape=(len(self.keys), BUCKETS))


@dataclass(frozen=True)
class Evidence:
    petitions: pl.DataFrame
    grams: csr_array
    title_grams: csr_array
    measures: pl.DataFrame
    crowd: Crowd
    turns: np.ndarray
    meaning: np.ndarray
    """The titles' encoder states. A model without an encoder has no columns here."""
    rated: Rated | None

    def __getitem__(self, rows: slice | np.ndarray) -> "Evidence":
        return replace(self, **{name: v[rows] for name, v in vars(self).items() if v is not None})

    def blocks(self) -> Iterator["Evidence"]:
        """A few rows at a time, so that working copies of the grams stay small."""
        return (self[at : at + _BLOCK] for at in range(0, self.petitions.height, _BLOCK))

    def background(self) -> Background:
        rows = self.petitions["date"].is_not_null().arg_true().tail(_KEPT).to_numpy()
        latest, grams = self.petitions[rows], self.grams[rows]
        return Background(
            latest["key"].to_numpy(),
            latest["date"].to_physical().to_numpy(),
            grams.indptr,
            grams.indices,
            grams.data.clip(max=255).astype(np.uint8),
            latest["serial"].to_numpy() if latest["serial"].count() else None,
        )


def evidence_of(
    petitions: pl.DataFrame,
    cues: Mapping[str, str],
    meaning: np.ndarray,
    rater: Rater | None,
    background: Background | None = None,
    lead: int = 0,
) -> Evidence:
    """`petitions` are as `in_order` leaves them. The first `lead` are only the others' crowd."""
    grams = count_grams(whole_texts(petitions))
    crowd, turns = _company(petitions, grams, background, lead)
    if lead:  # Even a whole slice of sparse rows is a copy.
        petitions, grams, crowd, turns = petitions[lead:], grams[lead:], crowd[lead:], turns[lead:]
    measures = counted_factors(petitions, cues).hstack(form(petitions))
    title_grams = count_grams(petitions["title"])
    rated = rater.rate(petitions, grams) if rater else None
    return Evidence(petitions, grams, title_grams, measures, crowd, turns, meaning, rated)


def _company(
    petitions: pl.DataFrame, grams: csr_array, background: Background | None, lead: int
) -> tuple[Crowd, np.ndarray]:
    """Each petition's crowd and turn, among the table's and the background's petitions."""
    whole, turns = Crowd.unknown(petitions.height), np.full((petitions.height, 2), np.nan)
    known = petitions.select("key", "serial", day=pl.col("date").to_physical())
    if background is not None:
        stored = {"key": background.keys, "serial": background.serials, "day": background.days}
        known = pl.concat([known, pl.DataFrame(stored, known.schema)])
        grams = vstack([grams, background.grams()], format="csr")
    known = known.with_row_index("row").drop_nulls("day")
    known = known.unique("key", keep="first").sort("day", "key")
    rows, days = known["row"].to_numpy(), known["day"].to_numpy()
    if len(ours := np.flatnonzero((rows >= lead) & (rows < petitions.height))):
        crowd = crowd_of(grams[rows], days, ours[0])
        for name, values in vars(crowd).items():
            getattr(whole, name)[rows[ours]] = values[ours - ours[0]]
        turns[rows[ours]] = turns_of(known["serial"].to_numpy(), days)[ours]
    return whole, turns
