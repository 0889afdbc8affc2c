"""Estimating the signatures of new petitions."""

import os
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from yeoron.corpus.language import is_korean, mostly_korean
from yeoron.errors import YeoronError
from yeoron.petitions.crowd import MOST_EARLIER
from yeoron.petitions.design import REASONS
from yeoron.petitions.evidence import evidence_of
from yeoron.petitions.model import PetitionModel, load_model, meaning_of
from yeoron.petitions.ranges import Ranges
from yeoron.petitions.reasons import weightiest_words
from yeoron.petitions.summary import cautions, wording
from yeoron.petitions.table import Reading, in_order, open_petitions, titles_only
from yeoron.progress import log
from yeoron.report import frame
from yeoron.sentiment.scoring import add_columns
from yeoron.threads import one_algebra_thread

QUANTILES = {"q10": 0.1, "q50": 0.5, "q90": 0.9}
MULTIPLES = [f"x_{reason}" for reason in REASONS]
_SLICE = 10_000
_LEAD = 3_500
"""Earlier rows that a slice needs for its crowd."""


@one_algebra_thread()
def predict(
    petitions: Any,
    model: PetitionModel | str | Path,
    *,
    threshold: int | None = None,
    explain: bool = False,
    page: str | Path | None = None,
    lang: str | None = None,
    **reading: Unpack[Reading],
) -> pl.DataFrame:
    """Return every row of a file or frame with `q10`, `q50` and `q90` of its signatures.

    They are null for a row without words. `threshold` adds `p_threshold`, the chance of at least
    that many. `explain` adds `typical` and the multiples `x_wording`, `x_crowd`…, whose product is
    `q50`, and the words that count most: `words_up` and `words_down`. `page` names an HTML file
    that ranks the petitions and says why.
    """
    wording(lang or "en")
    if threshold is not None and threshold < 1:
        raise YeoronError(f"--threshold is a number of signatures, 1 or more, not {threshold}.")
    if page is not None:
        frame.check_page(
            page, [Path(petitions)] if isinstance(petitions, str | os.PathLike) else []
        )
    if not isinstance(model, PetitionModel):
        model = load_model(model)
    table = open_petitions(petitions, **reading)
    rows = table.petitions().with_columns(written_title=table.words("title"))
    readable = in_order(rows)
    korean = model.fitted_on["language"] == "ko"
    foreign = readable.height > 0 and mostly_korean(readable["title"]) != korean
    if foreign:
        readable = readable.filter(is_korean(readable["title"]) == korean)
    estimates = _estimates(model, readable, threshold)
    facts = model, table.platform(), estimates, foreign
    for caution in cautions(*facts, wording("en")):
        log.warning(caution)
    if page is not None:
        from yeoron.petitions.page import ranking_page

        frame.write_page(ranking_page(*facts, table.name, threshold, lang), page)
    wanted = [*QUANTILES, *["p_threshold"] * (threshold is not None)]
    if explain:
        words = weightiest_words(model, estimates).select(pl.all().list.join(", "))
        estimates = estimates.hstack(words)
        wanted += ["typical", *MULTIPLES, *words.columns]
    found = rows.select("key").join(estimates, "key", "inner", maintain_order="left")
    return add_columns(table.table, found[wanted], rows["key"].is_in(estimates["key"].implode()))


def _estimates(model: PetitionModel, rows: pl.DataFrame, threshold: int | None) -> pl.DataFrame:
    """The petitions with their estimates. One without a text is judged as all titles were."""
    written = pl.col("text").is_not_null() & ("text" in model.scorers)
    rows = rows.with_columns(
        scorer=pl.when(written).then(pl.lit("text")).otherwise(pl.lit("title"))
    )
    views = {"title": titles_only(rows), "text": rows.filter(written)}
    ranges = model.scorers["title"].ranges
    nothing = _in_signatures(np.empty((0, len(REASONS))), ranges, threshold)
    found = [rows.clear().with_columns(lone=False).hstack(nothing)]
    for name in rows["scorer"].unique().sort():
        scorer = model.scorers[name]
        for first, start, end in _slices(views[name]):
            # The scores of the rows just before a slice move its own.
            scored = max(first, start - MOST_EARLIER)
            read, part = views[name][first:end], views[name][scored:end]
            meaning = meaning_of(part["title"], model.encoder)
            evidence = evidence_of(
                read, model.cues, meaning, model.rater, scorer.background, scored - first
            )
            parts, lone = scorer.parts(evidence)
            ours = (part["scorer"] == name).to_numpy() & (np.arange(scored, end) >= start)
            for alone, ranges in ((False, scorer.ranges), (True, scorer.lone_ranges)):
                chosen = ours & (lone == alone)
                estimates = _in_signatures(parts[chosen], ranges, threshold)
                found.append(part.filter(chosen).with_columns(lone=alone).hstack(estimates))
    return pl.concat(found, how="vertical_relaxed")


def _slices(rows: pl.DataFrame) -> list[tuple[int, int, int]]:
    """Stretches of whole days, each with the earlier row from which its crowd is read."""
    days = rows["date"].to_physical().fill_null(-(2**31)).to_numpy()
    marks = np.arange(0, len(days), _SLICE)
    # Undated rows, which come first, have no crowd and may be cut anywhere.
    undated = marks < rows["date"].null_count()
    starts = np.unique(np.where(undated, marks, np.searchsorted(days, days[marks])))
    firsts = np.searchsorted(days, days[np.maximum(starts - _LEAD, 0)])
    firsts = np.minimum(starts, np.maximum(firsts, rows["date"].null_count()))
    return list(
        zip(firsts.tolist(), starts.tolist(), [*starts[1:].tolist(), len(days)], strict=True)
    )


def _in_signatures(parts: np.ndarray, ranges: Ranges, threshold: int | None) -> pl.DataFrame:
    scores = parts.sum(axis=1)
    counts = {name: ranges.quantile(scores, share) for name, share in QUANTILES.items()}
    typical = max(1, ranges.quantile(np.zeros(1), 0.5)[0])
    # The whole rise over a typical petition is shared out among the reasons by their parts.
    steady = np.where(np.abs(scores) < 1e-6, 1e-6, scores)
    slope = np.log(ranges.quantile(steady, 0.5).clip(min=1) / typical) / steady
    return pl.DataFrame(
        {
            "score": scores,
            **{name: count.round().astype(np.int64) for name, count in counts.items()},
            "p_threshold": ranges.chance(scores, threshold or 1).round(6),
            "typical": np.full(len(scores), round(typical)),
            **dict(zip(MULTIPLES, np.exp(parts * slope[:, None]).round(3).T, strict=True)),
        }
    )
