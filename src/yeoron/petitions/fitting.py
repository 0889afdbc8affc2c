"""Learning from closed petitions how many signatures a new one will draw."""

from datetime import date
from pathlib import Path, PurePath
from typing import Any, Unpack

import polars as pl

from yeoron.corpus.language import mostly_korean
from yeoron.errors import YeoronError
from yeoron.model_folder import check_destination
from yeoron.petitions import names
from yeoron.petitions.cues import shipped_cues
from yeoron.petitions.evidence import evidence_of
from yeoron.petitions.model import PetitionModel, TitleEncoder, meaning_of
from yeoron.petitions.rater import Rater, shipped_rater
from yeoron.petitions.scorer import Scorer
from yeoron.petitions.summary import wording
from yeoron.petitions.table import PetitionTable, Reading, in_order, open_petitions, titles_only
from yeoron.petitions.turns import numbered_in_hindsight
from yeoron.progress import log
from yeoron.sentiment.model import open_tone_model
from yeoron.threads import one_algebra_thread

FEWEST = 30
_MOST_CHARACTERS = 40_000_000
"""Of the latest petitions. It bounds a fit's memory."""
_OPEN_DAYS = {"uk_parliament": 184}


@one_algebra_thread()
def fit(
    petitions: Any,
    output: str | Path | None = None,
    *,
    platform: str | None = None,
    open_days: int | None = None,
    page: bool = True,
    lang: str | None = None,
    **reading: Unpack[Reading],
) -> PetitionModel:
    """Fit a model on a file or frame of `title`, `text`, `date` and `signatures`.

    It is saved to the folder `output`, if given. `platform` names where the petitions come from.
    `open_days` is how long they gather signatures, for a table without closing days. `page=False`
    skips the study of the factors and its page, which take most of the time.
    """
    wording(lang or "en")
    if output is not None:
        check_destination(output)
    if open_days is not None and not 0 <= open_days <= 3_650:
        raise YeoronError(f"--open-days is from 0 to 3,650, not {open_days}.")
    table = open_petitions(petitions, **reading)
    platform = platform or table.platform()
    if open_days is None:
        open_days = _OPEN_DAYS.get(platform or "", 30)
    closed, left_out = _closed(table, open_days)
    if numbered_in_hindsight(closed):
        log.info(f"{table.name}: the petitions' numbers follow their signatures, so are not read.")
        closed = closed.with_columns(serial=pl.lit(None, pl.Float64))
    korean, cues = mostly_korean(closed["title"]), shipped_cues()
    encoder, rater = _readers(korean)
    meaning = meaning_of(closed["title"], encoder)

    # Titles and texts are learned apart, so that no regression sees whether a text is missing.
    evidence = evidence_of(titles_only(closed), cues, meaning, rater)
    scorers = {"title": Scorer.of(evidence, korean)}
    written = closed["text"].is_not_null()
    if written.sum() >= max(FEWEST, closed.height / 20):
        evidence = evidence_of(closed.filter(written), cues, meaning[written.to_numpy()], rater)
        scorers["text"] = Scorer.of(evidence, korean)
    study = None
    if page:
        from yeoron.petitions.study import study_of

        study = study_of(evidence)
    days = closed["date"].cast(pl.String)
    fitted_on = {
        "file": PurePath(table.name).name,
        "platform": platform,
        "language": "ko" if korean else "en",
        "petitions": closed.height,
        "with_text": written.sum(),
        "left_out": left_out,
        "first_day": days.min(),
        "last_day": days.max(),
        "open_days": None if table.days("closes").count() else open_days,
        "signatures": [closed["signatures"].quantile(share) for share in (0, 0.5, 0.9, 1)],
    }
    model = PetitionModel(fitted_on, scorers, cues, encoder, rater, study)
    if output is not None:
        model.save(output, lang)
    return model


def _readers(korean: bool) -> tuple[TitleEncoder | None, Rater | None]:
    """Beside the rater's subjects, the Korean encoder adds nothing but time."""
    return (None, shipped_rater()) if korean else (TitleEncoder(open_tone_model(), "english"), None)


def _closed(table: PetitionTable, open_days: int) -> tuple[pl.DataFrame, dict[str, int]]:
    """The petitions with final counts, in order, and how many rows were left out for what."""
    table.require("signatures")
    rows = table.petitions().with_columns(
        table.signatures(), table.statuses(), table.days("closes")
    )
    status = pl.col("status")
    causes = {
        "no_words": pl.col("title").is_null(),
        "no_count": pl.col("signatures").is_null(),
        "never_opened": status.str.contains(names.NEVER_OPENED),
        "open": status.str.contains(names.OPEN) | (pl.col("closes") > date.today()),
    }
    cause = pl.coalesce(pl.when(test).then(pl.lit(name)) for name, test in causes.items())
    rows = rows.with_columns(cause=cause)
    left_out = dict(rows["cause"].drop_nulls().value_counts().sort("cause").rows())
    final = rows.filter(pl.col("cause").is_null()).with_columns(
        pl.col("signatures").max().over("key"),
        pl.col("closes").fill_null(pl.col("date") + pl.duration(days=open_days)),
    )
    distinct = in_order(final)
    size = pl.col("title").str.len_chars() + pl.col("text").str.len_chars().fill_null(0)
    closed = distinct.filter(size.cast(pl.Int64).cum_sum(reverse=True) <= _MOST_CHARACTERS)
    left_out |= {"copy": final.height - distinct.height, "old": distinct.height - closed.height}
    left_out = {cause: count for cause, count in left_out.items() if count}

    say = wording("en")
    told = ", ".join(say(f"left_out.{cause}", count=count) for cause, count in left_out.items())
    if closed.height < FEWEST:
        raise YeoronError(
            f"{table.name}: {closed.height} closed petitions with signatures"
            f"{told and f' (left out: {told})'}, and a model needs {FEWEST}. Export more of them."
        )
    if closed["signatures"].n_unique() == 1:
        raise YeoronError(
            f"{table.name}: every petition has the same count in column "
            f"{table.columns['signatures']!r}. Name the right one with --signatures-column."
        )
    if told:
        log.info(f"Left out: {told}.")
    if not closed["date"].count():
        log.warning(f"{table.name}: no opening days were found. --date-column names them.")
    return closed, left_out
