"""Items that a person may back, and items that the same people back, from who backed what."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.discourse.recommending.checking import tune, without_known
from yeoron.discourse.recommending.models import MODELS, ByItems
from yeoron.discourse.recommending.tastes import Tastes, best_of
from yeoron.discourse.votes import Votes, read_votes
from yeoron.errors import YeoronError
from yeoron.geometry import unit_rows
from yeoron.progress import log, progress

MOST_ITEMS = 3_000
MOST_ROWS = 50_000_000
_BATCH_CELLS = 4_000_000
_FEWEST_SHARED = 2

Names = str | int | Sequence[str | int] | None


def recommend(
    source: Any, *, by: str = "items", n: int = 10, people: Names = None, **reading: Any
) -> pl.DataFrame:
    """For everyone, or for `people`, the `n` best items that they have not voted on or backed.

    `by` is "items" (like those they backed) or "people" (backed by people like them). `source` is
    files or frames, and `reading` holds the options of `read_votes`.
    """
    if by.lower() not in MODELS:
        raise YeoronError(f"--by {by}: choose items or people.")
    votes = _most_voted(read_votes(source, **reading))
    wanted = _places(votes, votes.people, people, n)
    kind = MODELS[by.lower()]
    setting, weight, check = tune(votes, kind)
    log.info(check or "Too few votes to check the lists against ranking by popularity.")
    tastes = Tastes.of(votes)
    model = kind(tastes)
    model.use(setting)
    parts = []
    with progress("Recommending", len(wanted)) as advance:
        for batch in np.array_split(wanted, -(-len(wanted) // 1_000)):
            scores = tastes.usual + weight * model.departures(batch)
            scores = without_known(scores, votes.matrix[batch])
            best = best_of(scores, n)
            part = _ranked(batch, best, scores)
            if isinstance(model, ByItems):
                part = part.with_columns(because=_reasons(votes, model, batch, best).ravel())
            parts.append(part.filter(pl.col("score").is_finite()))
            advance(len(batch))
    rows = pl.concat(parts)
    if not rows.height:
        log.warning("Nothing to suggest: they have voted on, or backed, every item.")
    table = _named(votes, rows, votes.people.alias("person"))
    if "because" in rows.columns:
        table = table.with_columns(because=votes.labels.gather(rows["because"].replace(-1, None)))
    return table


def similar_items(source: Any, like: Names = None, *, n: int = 10, **reading: Any) -> pl.DataFrame:
    """For every item, or for those in `like`, the `n` that the same people treat most alike."""
    votes = read_votes(source, **reading)
    wanted = _places(votes, votes.items["item"], like, n)
    profiles = unit_rows(Tastes.of(votes).departures.T.tocsr(), damping=5)
    met = votes.holding(np.ones(votes.matrix.nnz, np.float32))
    by_person, met_by_item, parts = profiles.T.tocsr(), met.T.tocsr(), []
    reach = np.minimum(met_by_item @ votes.cast, votes.items.height)[wanted].cumsum()
    for batch in np.split(wanted, np.flatnonzero(np.diff(reach // _BATCH_CELLS)) + 1):
        # A pair that one person alone links would be chance, and would show what that person did.
        shared = met_by_item[batch] @ met >= _FEWEST_SHARED
        likeness = (profiles[batch] @ by_person).multiply(shared).tocoo()
        pairs = pl.DataFrame(
            {"row": batch[likeness.row], "item": likeness.col, "score": likeness.data}
        ).filter(pl.col("score") > 0, pl.col("row") != pl.col("item"))
        pairs = pairs.sort("row", "score", "item", descending=[False, True, False])
        pairs = pairs.with_columns(rank=pl.int_range(1, pl.len() + 1).over("row"))
        parts.append(pairs.filter(pl.col("rank") <= n))
    return _named(votes, pl.concat(parts), votes.items["item"].alias("like"))


def _most_voted(votes: Votes) -> Votes:
    if votes.items.height <= MOST_ITEMS:
        return votes
    log.info(f"Using the {MOST_ITEMS:,} items with the most people, of {votes.items.height:,}.")
    kept = np.sort(np.argsort(-votes.by_item(), kind="stable")[:MOST_ITEMS])
    return votes.on(kept)


def _places(votes: Votes, names: pl.Series, wanted: Names, n: int) -> np.ndarray:
    if n < 1:
        raise YeoronError(f"-n {n}: give 1 or more.")
    places = np.arange(len(names))
    listed = (
        [] if wanted is None else [wanted] if isinstance(wanted, str | int | np.integer) else wanted
    )
    if asked := [unicodedata.normalize("NFC", str(name)).strip() for name in listed]:
        places = names.is_in(asked).arg_true().to_numpy().astype(np.int64)
        if unknown := sorted(set(asked) - set(names.gather(places))):
            raise YeoronError(
                f"{votes.name}: it has no {names.name} {unknown[0]!r}. Write the name as the "
                f"table does, such as {names[0]!r}."
            )
    if len(places) * min(n, votes.items.height) > MOST_ROWS:
        raise YeoronError(f"-n {n} would give over {MOST_ROWS:,} rows. Ask for fewer.")
    return places


def _ranked(rows: np.ndarray, best: np.ndarray, scores: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "row": np.repeat(rows, best.shape[1]),
            "rank": np.tile(np.arange(1, best.shape[1] + 1), len(rows)),
            "item": best.ravel(),
            "score": np.take_along_axis(scores, best, 1).ravel(),
        }
    )


def _reasons(votes: Votes, model: ByItems, people: np.ndarray, best: np.ndarray) -> np.ndarray:
    """For each suggestion, the item the person backed that adds most to it, or -1."""
    own: csr_array = model.cells[people]
    lifts = own.data.clip(0) * (votes.matrix[people].data > 0)
    owners = np.repeat(np.arange(len(people)), np.diff(own.indptr))
    reasons = np.full(best.shape, -1)
    for rank in range(best.shape[1]):
        adds = lifts * model.weights[own.indices, best[owners, rank]]
        most = np.zeros(len(people), adds.dtype)
        np.maximum.at(most, owners, adds)
        top = np.flatnonzero((adds == most[owners]) & (adds > 0))
        reasons[owners[top], rank] = own.indices[top]
    return reasons


def _named(votes: Votes, rows: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    items = votes.items if votes.items["title"].count() else votes.items.drop("title")
    return pl.DataFrame(
        [
            names.gather(rows["row"]),
            rows["rank"],
            *(column.gather(rows["item"]) for column in items),
            rows["score"].cast(pl.Float64).round(6),
        ]
    )
