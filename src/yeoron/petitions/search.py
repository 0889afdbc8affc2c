"""Finding the petitions most like a given one, or a draft."""

import os
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.model_folder import MANIFEST
from yeoron.petitions.grams import count_grams
from yeoron.petitions.indexing import PetitionIndex, index, load_index
from yeoron.petitions.table import (
    LONGEST_TITLE,
    PetitionTable,
    Reading,
    open_petitions,
    whole_texts,
)
from yeoron.report.days import shown
from yeoron.sentiment.scoring import add_columns

_FAINTEST = 0.02


def similar(
    petitions: Any,
    text: str | None = None,
    *,
    title: str | None = None,
    id: str | int | None = None,
    row: int | None = None,
    drafts: Any = None,
    top: int = 10,
    **reading: Unpack[Reading],
) -> pl.DataFrame:
    """Return the `top` rows of `petitions` most like one, with `similarity` (0 to 1) and `row`.

    `petitions` is an index, its folder, or a file or frame. Look for a draft's `text` and `title`,
    the petition with an `id` or in a `row` (counted from 1), or each row of the file or frame
    `drafts`, whose number is then given as `draft`.
    """
    ways = [text is not None or title is not None, *(way is not None for way in (id, row, drafts))]
    if sum(ways) != 1:
        raise YeoronError("Say what to look for with one of --text, --id, --row and --drafts.")
    if top < 1:
        raise YeoronError(f"--top is 1 or more, not {top}.")
    known = as_index(petitions, **reading)
    own = None
    if drafts is not None:
        asked = open_petitions(drafts)
    elif id is None and row is None:
        if not title and len(text or "") <= LONGEST_TITLE:
            title, text = text, None
        draft_table = pl.DataFrame({"title": [title or ""], "text": [text or ""]})
        asked = PetitionTable("the draft", draft_table, {"title": "title", "text": "text"})
    else:
        own = _place(known, id, row)
        asked = PetitionTable(known.name, known.table[own], known.columns)
    texts = whole_texts(asked.texts())
    if (texts == "").all():
        raise YeoronError("What is looked for has no words. Give its title or its text.")

    counts, found = count_grams(texts), []
    for draft in (texts != "").arg_true():
        scores = known.postings.likeness(counts[draft : draft + 1], known.table.height)
        if own is not None:
            scores[own] = 0
        least = np.partition(scores, -min(top, len(scores)))[-top:][0]
        rows = np.flatnonzero(scores >= max(_FAINTEST, least))
        rows = rows[np.argsort(-scores[rows], kind="stable")][:top]
        matches = pl.DataFrame({"similarity": scores[rows].astype(float).round(4), "row": rows + 1})
        found.append(matches.with_columns(draft=pl.lit(draft + 1, pl.Int64)))
    added = pl.concat(found).select(*["draft"] * (drafts is not None), "similarity", "row")
    table = add_columns(known.table[added["row"] - 1], added, added["row"] > 0)
    return table[:, -added.width :].hstack(table[:, : -added.width])


def as_index(petitions: Any, **reading: Unpack[Reading]) -> PetitionIndex:
    if isinstance(petitions, PetitionIndex):
        return petitions
    if isinstance(petitions, str | os.PathLike) and (Path(petitions) / MANIFEST).is_file():
        return load_index(Path(petitions))
    return index(petitions, **reading)


def listing(known: PetitionIndex, found: pl.DataFrame) -> str:
    """What `similar` found, a line each, for a terminal."""
    if found.is_empty():
        return "No petition is like it."
    table = PetitionTable(known.name, known.table[found["row"] - 1], known.columns)
    line = pl.concat_str(
        *(pl.format("draft {}", first) for first in found[:, :1] if first.name == "draft"),
        pl.lit(pl.Series([f"{likeness:.2f}" for likeness in found["similarity"]])),
        pl.format("row {}", found["row"]),
        pl.lit(table.words("date").str.head(12).str.replace(r"(\d)[T ]\d$", "$1")),
        shown(pl.col("title"), 80),
        pl.format("({})", table.words("signatures")),
        separator="  ",
        ignore_nulls=True,
    )
    return "\n".join(table.texts().select(line).to_series())


def _place(known: PetitionIndex, id: str | int | None, row: int | None) -> int:
    if row is not None:
        if not 1 <= row <= known.table.height:
            raise YeoronError(
                f"{known.name}: --row is from 1 to {known.table.height:,}, not {row}."
            )
        return row - 1
    if known.columns["id"] is None:
        raise YeoronError(f"{known.name}: it has no column of ids. Use --row or --text.")
    ids = PetitionTable(known.name, known.table, known.columns).cells("id")
    place = ids.str.strip_suffix(".0").index_of(str(id).strip())
    if place is None:
        raise YeoronError(
            f"{known.name}: no petition has {id} in column {known.columns['id']!r}. "
            "Check the id, or use --row or --text."
        )
    return place
