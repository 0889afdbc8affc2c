"""Every measure before debiasing, and after each method."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from yeoron.bias.vectors import measures
from yeoron.bias.vectors.lexicon import Lexicon
from yeoron.bias.vectors.plan import METHODS, Plan
from yeoron.bias.vectors.words import Words
from yeoron.geometry import unit

STAGES = ("before", *METHODS)
_COMMONEST = 30_000
_LEANING = 2_500
_FEWEST_LEANING = 25
_FEWEST_IN_SET = 3
_ASKED = 30
_ANALOGIES = 5


@dataclass(frozen=True)
class Comparison:
    """Each table has the columns `before`, `hard` and `leace`."""

    measures: pl.DataFrame
    """A row for each `measure` and, for WEAT, each `test`."""
    analogies: pl.DataFrame
    """As `start` is to `end`, `word` is to each stage's answer."""
    leanings: pl.DataFrame
    """Each measured `word`'s cosine with the first direction."""


def compare(matrix: np.ndarray, lexicon: Lexicon, words: Words, plan: Plan) -> Comparison:
    tests = {name: [lexicon.rows(sets[s]) for s in "xyab"] for name, sets in words.weat.items()}
    tests = {name: sets for name, sets in tests.items() if min(map(len, sets)) >= _FEWEST_IN_SET}
    measured = lexicon.rows(words.neutral)
    named = [measured, plan.pairs.ravel(), *(one for sets in tests.values() for one in sets)]
    rows = np.union1d(np.arange(min(len(matrix), _COMMONEST)), np.concatenate(named))
    at, before, names = rows.searchsorted, matrix[rows], lexicon.words.gather(rows)
    lean = before @ plan.subspace[:, 0]
    neutral = np.flatnonzero(plan.roles[rows] == 0)
    neutral = neutral[np.argsort(-lean[neutral], kind="stable")]
    measured = at(measured[plan.roles[measured] <= 1])  # A listed word is meant to lean.
    measured = measured if len(measured) else neutral[:: max(1, len(neutral) // 200)]
    measured = measured[np.argsort(-lean[measured], kind="stable")]
    leaning = min(_LEANING, len(neutral) // 10)
    watched = neutral[:: max(1, len(neutral) // 300)]
    questions = _questions(before, measured, at(plan.pairs))

    figures, answers, leanings = {}, {}, {}
    old_neighbours = measures.neighbours(before, watched)
    for stage in STAGES:
        now = before if stage == "before" else unit(plan.apply(stage, rows, before))
        found = {("direct_bias", ""): measures.direct_bias(now[measured], plan.subspace)}
        for test, sets in tests.items():
            parts = measures.weat(*(now[at(one)] for one in sets))
            found |= {(f"weat_{part}", test): value for part, value in parts.items()}
        if leaning >= _FEWEST_LEANING:
            told = measures.recovered(now[neutral[:leaning]], now[neutral[::-1][:leaning]])
            found |= {(name, ""): value for name, value in told.items()}
        kept = old_neighbours[:, :, None] == measures.neighbours(now, watched)[:, None]
        figures[stage] = found | {("neighbours_kept", ""): float(kept.any(axis=2).mean())}
        picks = [
            measures.analogy(now, word, now[end] - now[start]) for start, end, word in questions
        ]
        answers[stage] = names.gather(pl.Series(picks, dtype=pl.Int64))
        leanings[stage] = (now[measured] @ plan.subspace[:, 0]).astype(np.float64)
    asked = np.array(questions, int).reshape(-1, 3).T
    return Comparison(
        pl.DataFrame(list(figures["before"]), ["measure", "test"], orient="row").with_columns(
            pl.Series(stage, list(found.values())) for stage, found in figures.items()
        ),
        pl.DataFrame(
            dict(zip(("start", "end", "word"), map(names.gather, asked), strict=True)) | answers
        ),
        pl.DataFrame({"word": names.gather(measured), **leanings}),
    )


def _questions(before: np.ndarray, measured: np.ndarray, pairs: np.ndarray) -> list[tuple]:
    """Analogies that have an answer at first: from the words that lean most, then from pairs."""
    (first, second), few = pairs[0], min(_ASKED, len(measured) // 2)
    questions = []
    for start, end, words in (
        (first, second, measured[:few]),
        (second, first, measured[::-1][:few]),
        (second, first, pairs[1::2, 1]),
    ):
        way = before[end] - before[start]
        answered = (word for word in words if measures.analogy(before, word, way) is not None)
        questions += [(start, end, word) for word in islice(answered, _ANALOGIES)]
    return questions
