"""The tone of each sentence or clause, and how much it counts in its text."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.corpus import find_column, read_numbered, texts_of
from yeoron.corpus.frames import is_frame
from yeoron.corpus.names import DETAILS
from yeoron.corpus.ratings import parse_ratings
from yeoron.device import using_device
from yeoron.progress import progress
from yeoron.sentiment.classes import TONES, fold
from yeoron.sentiment.lexicon import Lexicon, load_scorer
from yeoron.sentiment.mixing import opinion, shares_within
from yeoron.sentiment.model import ToneModel, chunks_of, model_input
from yeoron.sentiment.parts import DocumentPart
from yeoron.sentiment.scoring import as_table, readable_by
from yeoron.sentiment.segments import Unit, split, unit_named

NEUTRAL_WITHIN = 0.12
"""MILNET and HierNet never see a segment's label, so theirs comes from its polarity."""
MOST_RATINGS = 11


def sentences(
    posts: Any,
    *,
    unit: str = "sentence",
    model: str | Path | None = None,
    lexicon: Any = None,
    text_column: str | None = None,
    device: str | None = None,
) -> pl.DataFrame:
    """Return one row a segment: `row`, `position`, `text`, `label`, `polarity` and `attention`.

    `posts` is a file, a Polars or pandas frame, or a list of texts; `row` numbers them as
    `yeoron.read` does, and `position` counts from 0. `unit` is "sentence", "clause" or "line".
    `polarity` runs from -1 to 1, and `attention` sums to 1 in each text. MILNET and HierNet also
    give `ungated`, the polarity before attention scales it, and rated posts keep their `rating`.
    `lexicon` is a file, frame or mapping of words and their polarity, in place of a model.
    """
    chosen, scorer = unit_named(unit), load_scorer(model, lexicon)
    is_file = isinstance(posts, str | Path)
    table, rows = read_numbered(posts if is_file or is_frame(posts) else as_table(posts))
    name = posts if is_file else "the table"
    texts = texts_of(table, text_column, name=name) if table.height else pl.Series(dtype=pl.String)
    with using_device(device):
        segments = read_segments(scorer, texts, readable_by(scorer, texts), chosen)
    owners = segments["number"]
    segments = segments.select(
        rows.gather(owners).cast(pl.Int64).alias("row"),
        pl.int_range(pl.len()).over("number").alias("position"),
        pl.exclude("number", "start", "end"),
    )
    rated = find_column(table, *DETAILS["rating"])
    if rated and (ratings := parse_ratings(table[rated])).count():
        return segments.with_columns(rating=ratings.gather(owners))
    return segments


def read_segments(
    scorer: ToneModel | Lexicon, texts: pl.Series, readable: pl.Series, unit: Unit = "sentence"
) -> pl.DataFrame:
    """What `split` gives, with the scores of the segments of `readable` texts."""
    chunks = []
    with progress("Reading", len(texts)) as advance:
        for rows in chunks_of(texts.fill_null("")):
            segments = split(texts[rows], unit).with_columns(pl.col("number") + rows.start)
            scored = segments.filter(readable.gather(segments["number"]))
            scores = scored.select("number", "start").hstack(_scores(scorer, texts, scored))
            chunks.append(segments.join(scores, ["number", "start"], "left", maintain_order="left"))
            advance(rows.stop - rows.start)
    return pl.concat(chunks)


def _scores(scorer: ToneModel | Lexicon, texts: pl.Series, segments: pl.DataFrame) -> pl.DataFrame:
    numbers, counts = np.unique(segments["number"].to_numpy(), return_counts=True)
    steps = np.linspace(-1, 1, len(scorer.labels))
    if isinstance(scorer, ToneModel) and scorer.weighs_segments:
        answers, gates = _weighed(scorer, texts.gather(numbers), segments["text"], counts)
        ungated = answers @ steps
        # Attention before it is shared out, or a long text could hold no strong segment.
        polarity, attention = ungated * np.sqrt(gates), shares_within(gates, counts)
        tones = 1 + np.sign(polarity).astype(int) * (np.abs(polarity) > NEUTRAL_WITHIN)
        columns = {"polarity": polarity, "attention": attention, "ungated": ungated}
    else:
        answers = scorer.probabilities(segments["text"])
        tones = fold(answers, scorer.labels, TONES).argmax(axis=1)
        attention = shares_within(opinion(answers, scorer.labels), counts)
        columns = {"polarity": answers @ steps, "attention": attention}
    return pl.DataFrame({"label": pl.Series(TONES).gather(tones), **columns})


def _weighed(
    model: ToneModel, texts: pl.Series, segments: pl.Series, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A text's segments stay together, with the part that reads the text."""
    found = np.empty((len(segments), len(model.labels) + 1))
    owners, cleaned = np.arange(len(counts)).repeat(counts), model_input(segments)
    for part, rows in model.route(texts):
        assert isinstance(part, DocumentPart)
        places = np.flatnonzero(np.isin(owners, rows))
        found[places] = part.read_segments(cleaned.gather(places), counts[rows])
    return found[:, :-1], found[:, -1]


def rating_steps(ratings: pl.Series) -> pl.Series:
    """The ratings, rounded where there are more of them than a chart has room for."""
    if ratings.drop_nulls().n_unique() <= MOST_RATINGS:
        return ratings
    step = 10 ** np.ceil(np.log10(np.ptp(ratings.drop_nulls().to_numpy()) / (MOST_RATINGS - 1)))
    return ((ratings / step).round() * step).round(9)


def tones_by_rating(segments: pl.DataFrame) -> pl.DataFrame:
    """For each `rating`: its `texts` and `segments`, and the share of segments in each tone."""
    if "rating" not in segments.columns:
        return pl.DataFrame()
    return (
        segments.with_columns(rating_steps(segments["rating"]))
        .drop_nulls(["rating", "label"])
        .group_by("rating")
        .agg(
            texts=(pl.col("position") == 0).sum(),
            segments=pl.len(),
            **{tone: (pl.col("label") == tone).mean() for tone in TONES},
        )
        .sort("rating")
    )
