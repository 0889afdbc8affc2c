"""What each camp did on each item, what divides the camps, and what they agree on."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import ndtri

from yeoron.discourse.camps.grouping import SMALLEST
from yeoron.discourse.votes import Votes
from yeoron.series.shares import Z_95, wilson

_CLEAR_GAP = 0.2
_CLEAR_MAJORITY = 0.6
_CLEAR_RATIO = 1.5


def profile(votes: Votes, camps: np.ndarray, names: list[str]) -> pl.DataFrame:
    """A row for each item and camp. Its figures are null where fewer than five are behind them."""
    count, items = len(names), votes.items.height
    members = csr_array((np.ones(len(camps)), (camps, np.arange(len(camps)))), (count, len(camps)))

    def by_camp(values: np.ndarray) -> np.ndarray:
        return (members @ votes.holding(values.astype(np.float64))).toarray().T.ravel()

    values = votes.matrix.data
    table = votes.items[np.repeat(np.arange(items), count)].with_columns(
        camp=pl.Series(names * items),
        people=by_camp(np.ones_like(values)),
        size=np.tile(np.bincount(camps), items),
    )
    people, size, share = pl.col("people"), pl.col("size"), pl.col("share")
    if votes.has_sides:
        table = table.with_columns(share=by_camp(values > 0), against=by_camp(values < 0))
        table = table.with_columns(pl.col("share", "against") / people)
        low, high = wilson(share, people)
    elif votes.kind == "backing":
        table = table.with_columns(share=people / size)
        low, high = wilson(share, size)
    else:  # A member's signatures do not fall independently, so the interval is across members.
        own = values / votes.matrix.sum(axis=1)[votes.owners]
        table = table.with_columns(share=by_camp(own), square=by_camp(own**2))
        table = table.with_columns(pl.col("share", "square") / size)
        half = Z_95 * ((pl.col("square") - share**2).clip(0) / (size - 1)).sqrt()
        low, high = (share - half).clip(0), (share + half).clip(0, 1)
    table = table.with_columns(low=low, high=high)
    if votes.has_sides:
        table = table.with_columns(
            pl.when(people >= SMALLEST).then(pl.col(name))
            for name in ("share", "against", "low", "high")
        )
    table = table.with_columns(_roles(votes, count))
    return table.select(
        "item",
        "title",
        "camp",
        pl.when(people >= SMALLEST).then(people.cast(pl.Int64)),
        *("share", "low", "high"),
        *(["against"] if votes.has_sides else []),
        *("role", "strength"),
    )


def _roles(votes: Votes, camps: int) -> list[pl.Expr]:
    """`role` is divides, agreed, opposed or null, and `strength` ranks the items of one role."""
    share, against = pl.col("share"), pl.col("against")
    # The widest gap of many is partly luck, so intervals widen with the number of comparisons.
    widen = -ndtri(0.025 / (votes.items.height * max(1, camps - 1))) / Z_95 / np.sqrt(2)
    low, high = (share + widen * (pl.col(end) - share) for end in ("low", "high"))
    sure = low.max() - high.min()
    if votes.has_sides:
        divides = (sure > 0) & (share.max() - share.min() >= _CLEAR_GAP)
        everyone = share.count() == camps
        agreed, opposed = (everyone & (side.min() >= _CLEAR_MAJORITY) for side in (share, against))
        least_against = wilson(against, pl.col("people"))[0].min()
        unity = pl.when(agreed).then(pl.col("low").min()).otherwise(least_against)
        # Every camp can back an item, though by very different margins.
        divides &= ~(agreed | opposed)
    else:
        divides = (sure > 0) & (share.max() >= _CLEAR_RATIO * share.min())
        agreed, opposed = share.max() < _CLEAR_RATIO * share.min(), pl.lit(False)
        agreed &= pl.col("people").min() >= SMALLEST
        unity = pl.col("low").min()
    role = pl.when(divides).then(pl.lit("divides")).when(agreed).then(pl.lit("agreed"))
    role = role.when(opposed).then(pl.lit("opposed"))
    strength = pl.when(divides).then(sure).when(agreed | opposed).then(unity)
    return [role.over("item").alias("role"), strength.over("item").alias("strength")]
