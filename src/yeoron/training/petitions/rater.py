"""Regressions from a petition's words to a language model's ratings. No signatures are read."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.linalg import solve
from scipy.sparse import diags_array

from yeoron.petitions.crowd import crowd_of
from yeoron.petitions.cues import counted_factors, form, shipped_cues
from yeoron.petitions.grams import Vocabulary, count_grams
from yeoron.petitions.interplay import Kernel, spread_rows
from yeoron.petitions.openings import OpeningRater, openings
from yeoron.petitions.rater import SCALES, Rater, identities
from yeoron.petitions.ridge import Ridge
from yeoron.petitions.stack import Stack
from yeoron.petitions.table import titles_only, whole_texts
from yeoron.petitions.vectors import WordVectors
from yeoron.training.rounding import in_int8

LANDMARKS = 1_024
FEWEST_USES = 4
COUNTS = {"text": 1.0, "title": 0.5}
"""What a row of each source counts for."""
REGRESSIONS = [(["text", "title"], 3.0), (["title"], 2.0)]
"""The sources and penalty of each. The second is free of the events of early 2020."""
PERIODS = 6
OPENING_LANDMARKS, OPENING_PENALTY = 2_048, 0.5
_SAY_OF_SUBJECT = 1.3


def learn_rater(rated: pl.DataFrame, nouns: WordVectors, pieces: WordVectors) -> Rater:
    """`rated` has petitions in order of day, with their `source` and `SCALES`."""
    texts, source = whole_texts(rated), rated["source"].to_numpy()
    counts, subjects = count_grams(texts), nouns.points(texts)
    words, own = Vocabulary.of(counts, FEWEST_USES), np.flatnonzero(source == "text")
    kernel = Kernel(subjects[own[spread_rows(len(own), LANDMARKS)]])
    # A fit reads these for itself, so the words must get no credit for them.
    crowd = crowd_of(counts[own], rated["date"][own].to_physical().to_numpy()).measures()
    style = counted_factors(rated[own], shipped_cues()).hstack(form(rated[own])).to_numpy()
    known = np.zeros((rated.height, crowd.shape[1] + style.shape[1]))
    known[own] = np.hstack([0.1 * _standard(crowd), 0.05 * _standard(np.log1p(style))])
    levels = 3 * (source[:, None] == np.array(list(COUNTS)))

    say = np.sqrt(rated["source"].replace_strict(COUNTS).to_numpy(), dtype=np.float32)
    dense = np.hstack([_SAY_OF_SUBJECT * kernel.columns(subjects), known, levels], dtype=np.float32)
    dense, grams = dense * say[:, None], diags_array(say) @ words.rows(counts)
    ratings = say[:, None] * rated.select(SCALES).to_numpy()

    fit_opening = _opening_fitter(rated[own], pieces, known[own])

    def fit(allowed: np.ndarray) -> Rater:
        fits = []
        for sources, penalty in REGRESSIONS:
            rows = np.isin(source, sources) & allowed
            ridge = Ridge(Stack([grams[rows]]), Stack([dense[rows]]), penalty)
            fits += [ridge.weights(scale) for scale in ratings[rows].T]
        by_gram, by_column = (np.column_stack(part) for part in zip(*fits, strict=True))
        by_landmark = _SAY_OF_SUBJECT * kernel.whitening @ by_column[: len(kernel.landmarks)]
        whole, steps = in_int8(by_gram)
        nobody = np.empty(0, np.int64), np.empty((0, len(fits)))
        opening = fit_opening(allowed[own])
        return Rater(nouns, words, whole, steps, kernel.landmarks, by_landmark, *nobody, opening)

    return _with_left_out(fit, rated)


def _opening_fitter(
    rated: pl.DataFrame, pieces: WordVectors, known: np.ndarray
) -> Callable[[np.ndarray], OpeningRater]:
    points, ratings = pieces.points(openings(rated)), rated.select(SCALES).to_numpy()
    landmarks = points[spread_rows(len(points), OPENING_LANDMARKS)].astype(np.float16)
    kernel = Kernel(landmarks.astype(np.float32))
    columns = np.hstack([kernel.columns(points), known, np.full((len(points), 1), 3)])

    def fit(allowed: np.ndarray) -> OpeningRater:
        rows = columns[allowed]
        products = rows.T @ rows + OPENING_PENALTY * np.eye(rows.shape[1])
        weights = solve(products, rows.T @ ratings[allowed], assume_a="pos")
        by_landmark = (kernel.whitening @ weights[: len(landmarks)]).astype(np.float32)
        return OpeningRater(pieces, landmarks, by_landmark, np.empty((0, len(SCALES))))

    return fit


def _with_left_out(fit: Callable[[np.ndarray], Rater], rated: pl.DataFrame) -> Rater:
    """Whole periods are left out in turn, since petitions on one event give each other away."""
    rated = rated.with_columns(period=(pl.int_range(pl.len()) * PERIODS // pl.len()).over("source"))
    views = pl.concat([rated, titles_only(rated.drop_nulls("text"))], how="vertical_relaxed")
    names, first = np.unique(identities(views), return_index=True)
    views, rater = views[first], fit(np.ones(rated.height, bool))
    grams = count_grams(whole_texts(views))
    usual = rater.rate(views, grams).ratings
    left_out = np.empty(usual.shape, np.float16)
    for period in range(PERIODS):
        found = fit((rated["period"] != period).to_numpy()).rate(views, grams).ratings
        own = (views["period"] == period).to_numpy()
        left_out[own] = found[own] + (usual - found)[~own].mean(axis=0)
    left_out, of_opening = np.split(left_out, [-len(SCALES)], axis=1)
    opening = rater.opening and replace(rater.opening, left_out=of_opening)
    return replace(rater, learned=names, left_out=left_out, opening=opening)


def _standard(values: np.ndarray) -> np.ndarray:
    return ((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)).clip(-4, 4)
