"""Camps: groups of people who vote, sign or take sides alike."""

from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
import polars as pl

from yeoron.discourse.camps import result
from yeoron.discourse.camps.chance import weigh
from yeoron.discourse.camps.dots import dots_of
from yeoron.discourse.camps.grouping import MOST_CAMPS, SMALLEST, group
from yeoron.discourse.camps.placing import place
from yeoron.discourse.camps.profiles import profile
from yeoron.discourse.camps.result import Camps
from yeoron.discourse.votes import Votes, read_votes
from yeoron.errors import YeoronError
from yeoron.report.wording import check_language


def find_camps(
    source: Any,
    output: str | Path | None = None,
    *,
    camps: int | None = None,
    min_votes: int | None = None,
    members: str | Path | None = None,
    lang: str | None = None,
    title: str | None = None,
    **reading: Any,
) -> Camps:
    """Group people by what they did; with `output`, also write the page and tables in that folder.

    `source` is files or frames, and `reading` holds the options of `read_votes`. `camps` fixes
    their number. Each person's camp is written only to a file named as `members`.
    """
    if camps is not None and not 2 <= camps <= MOST_CAMPS:
        raise YeoronError(
            f"--camps {camps}: give a number from 2 to {MOST_CAMPS}, or leave it out."
        )
    if min_votes is not None and min_votes < 1:
        raise YeoronError(f"--min-votes {min_votes}: give 1 or more.")
    check_language(lang)
    votes = read_votes(source, **reading)
    say = result.wording(votes, lang)
    result.check_outputs(output, members, votes.files)
    min_votes = min_votes or _enough_votes(votes)
    counted = votes.cast >= min_votes
    if votes.items.height < 2:
        raise YeoronError(
            f"{votes.name}: it has votes on one item or topic only. Camps need several: for "
            "posts, give a scored file for each --target."
        )
    if counted.sum() < 2 * SMALLEST:
        raise YeoronError(
            f"{votes.name}: {counted.sum()} people voted on {min_votes} or more items, and camps "
            f"need {2 * SMALLEST}. Collect more votes, or lower --min-votes."
        )
    voters = votes.of(np.flatnonzero(counted))
    places, shares = place(votes, MOST_CAMPS - 1)
    evidence = weigh(voters, MOST_CAMPS - 1)
    grouping = group(places, counted, evidence.axes, camps) if evidence.axes else None
    distinct = grouping is not None and grouping.distinct
    if not (distinct or evidence.beyond_level):
        grouping = None
    camp = grouping.camps if grouping else np.zeros(len(places), int)
    names: list[Any] = list(ascii_uppercase[: camp.max() + 1]) if grouping else [None]
    sizes = np.bincount(camp[counted])
    groups = pl.DataFrame({"camp": pl.Series(names, dtype=pl.String), "people": sizes})
    found = Camps(
        groups=groups.with_columns(share=sizes / sizes.sum()).drop_nulls(),
        items=profile(voters, camp[counted], names),
        dots=dots_of(places[counted], camp[counted], names),
        members=pl.DataFrame(
            {"person": votes.people, "camp": groups["camp"].gather(camp)}
        ).with_columns(votes=votes.cast, counted=counted),
        record={
            "kind": votes.kind,
            "verdict": "none" if grouping is None else "distinct" if distinct else "gradual",
            "camps": len(names) if grouping else 0,
            "people": len(votes.people),
            "counted": int(counted.sum()),
            "items": votes.items.height,
            "min_votes": min_votes,
            "silhouette": round(grouping.silhouette, 3) if grouping else None,
            "first_axis": round(evidence.share, 4),
            "first_axis_shuffled": round(evidence.shuffled, 4),
            "axes_above_chance": evidence.axes,
            "map_shows": round(float(shares[:2].sum()), 4),
            "options": {"camps": camps, "lang": say.language, "title": title},
            "sources": [file.name for file in votes.files],
        },
        say=say,
    )
    found.save(output, members)
    return found


def _enough_votes(votes: Votes) -> int:
    """Polis asks for seven. People sign, and post about, far fewer things than they vote on."""
    if votes.kind == "votes":
        return min(7, max(2, (votes.items.height + 1) // 2))
    return 2 if votes.items.height < 10 else 3
