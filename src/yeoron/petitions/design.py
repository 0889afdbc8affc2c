"""From evidence to the columns of a regression. Nothing here sees signatures."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from yeoron.petitions.cues import NAMES
from yeoron.petitions.evidence import Evidence
from yeoron.petitions.grams import Vocabulary
from yeoron.petitions.neighbours import Subjects
from yeoron.petitions.prior import prior_weights

REASONS = ("wording", "precedent", "crowd", "style", "names", "category", "weekday", "interplay")
"""What a score is the sum of."""
# How far each kind of column may move a score, beside the whole text's grams at 1.
TITLE, _MEASURE, _CROWD, _PRIOR, _WEEKDAY, _CATEGORY = 0.5, 0.032, 0.07, 0.1, 0.14, 0.17
_KOREAN_MEANING, _ENGLISH_MEANING, _INTERPLAY = 0.3, 0.7, 0.45
_WAVES = 256
_FEWEST_IN_CATEGORY = 5
_MOST_CATEGORIES = 100


@dataclass(frozen=True)
class Columns:
    grams: csr_array
    dense: np.ndarray
    reasons: np.ndarray
    """For each dense column, its place in `REASONS`."""
    places: np.ndarray
    """Among the subjects."""
    days: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Columns":
        return Columns(
            self.grams[rows], self.dense[rows], self.reasons, self.places[rows], self.days[rows]
        )


@dataclass(frozen=True)
class Design:
    words: Vocabulary
    title_words: Vocabulary
    subjects: Subjects
    prior: np.ndarray
    """For each gram column, its weights on earlier Korean petitions."""
    centre: np.ndarray
    spread: np.ndarray
    usual_crowd: np.ndarray
    """Sizes that nine petitions in ten reach. With fewer, the table is taken to be a part."""
    categories: list[str]
    category_shares: np.ndarray
    weekday_shares: np.ndarray
    mean_meaning: np.ndarray
    meaning_scale: float
    waves: np.ndarray
    """Random frequencies, whose sines and cosines let the measures interact."""

    @classmethod
    def of(cls, evidence: Evidence, korean: bool) -> "Design":
        words, title_words = Vocabulary.of(evidence.grams), Vocabulary.of(evidence.title_grams)
        buckets = np.append(words.buckets, title_words.buckets)
        prior = prior_weights(buckets) if korean else np.zeros((len(buckets), 0), np.int8)
        grams = words.rows(evidence.grams), title_words.rows(evidence.title_grams)
        raw = _raw(evidence, grams, prior)
        dated = evidence.crowd.sizes[:, 0] >= 0
        sample = raw[dated] if dated.any() else raw
        counts = evidence.petitions["category"].drop_nulls().value_counts()
        counts = counts.filter(pl.col("count") >= _FEWEST_IN_CATEGORY)
        counts = counts.sort("count", "category", descending=True).head(_MOST_CATEGORIES)
        weekdays = np.bincount(
            evidence.petitions["date"].dt.weekday().drop_nulls() - 1, minlength=7
        )
        spread = sample.std(axis=0, dtype=np.float64)
        return cls(
            words,
            title_words,
            Subjects.of(_joined(grams)),
            prior,
            sample.mean(axis=0),
            np.where(spread > 1e-5, spread, np.inf).astype(np.float32),
            np.quantile(evidence.crowd.sizes[dated], 0.1, axis=0) if dated.any() else np.zeros(2),
            counts["category"].to_list(),
            counts["count"].to_numpy() / max(1, counts["count"].sum()),
            weekdays / max(1, weekdays.sum()),
            evidence.meaning.mean(axis=0),
            _KOREAN_MEANING if korean else _ENGLISH_MEANING,
            np.random.default_rng(0).normal(0, 1.2, (raw.shape[1], _WAVES)).astype(np.float32),
        )

    def presence(self, evidence: Evidence) -> np.ndarray:
        """How much of a usual crowd each petition has, that day and in the week, from 0 to 1."""
        sizes = evidence.crowd.sizes
        shares = np.where(sizes >= self.usual_crowd, 1, sizes / self.usual_crowd.clip(min=1))
        return shares.clip(0, 1).cumprod(axis=1)

    def columns(self, evidence: Evidence) -> Columns:
        grams = self.words.rows(evidence.grams), self.title_words.rows(evidence.title_grams)
        standard = ((_raw(evidence, grams, self.prior) - self.centre) / self.spread).clip(-4, 4)
        measures, crowd, prior = np.split(standard, evidence.measures.width + np.array([0, 9]), 1)
        crowd *= self.presence(evidence).repeat([3, 6], axis=1)
        mixed = np.hstack([measures / 2, crowd, prior])
        phases = mixed @ self.waves / np.sqrt(mixed.shape[1] - 0.75 * measures.shape[1])
        meaning = evidence.meaning - self.mean_meaning
        meaning /= np.linalg.norm(meaning, axis=1, keepdims=True).clip(1e-9)
        named = np.isin(evidence.measures.columns, NAMES)
        petitions = evidence.petitions
        places = {name: place for place, name in enumerate(self.categories)}
        categories = petitions["category"].replace_strict(
            places, default=None, return_dtype=pl.Int32
        )
        blocks = {
            "wording": np.hstack([prior * _PRIOR, meaning * self.meaning_scale]),
            "precedent": crowd[:, :0],
            "crowd": crowd * _CROWD,
            "style": measures[:, ~named] * _MEASURE,
            "names": measures[:, named] * _MEASURE,
            "category": _choices(categories, self.category_shares) * _CATEGORY,
            "weekday": _choices(petitions["date"].dt.weekday() - 1, self.weekday_shares) * _WEEKDAY,
            "interplay": np.hstack([np.sin(phases), np.cos(phases)]) * _INTERPLAY / _WAVES**0.5,
        }
        joined = _joined(grams)
        return Columns(
            joined,
            np.hstack([blocks[reason] for reason in REASONS], dtype=np.float32),
            np.repeat(range(len(REASONS)), [blocks[reason].shape[1] for reason in REASONS]),
            self.subjects.places(joined),
            petitions["date"].to_physical().cast(pl.Float64).to_numpy(),
        )

    def prior_worth(self, dense_weights: np.ndarray) -> list[np.ndarray]:
        """The weights of the prior's columns, restated for the text's and the title's grams."""
        size = 2 * self.prior.shape[1]
        trust = dense_weights[:size] * _PRIOR / self.spread[len(self.spread) - size :]
        priors = np.split(self.prior, [len(self.words.buckets)])
        return [prior @ part for prior, part in zip(priors, np.split(trust, 2), strict=True)]


def _joined(grams: tuple[csr_array, csr_array]) -> csr_array:
    return hstack([grams[0], grams[1] * TITLE], format="csr")


def _raw(evidence: Evidence, grams: tuple[csr_array, csr_array], prior: np.ndarray) -> np.ndarray:
    for_words, for_title = np.split(prior.astype(np.float32), [grams[0].shape[1]])
    return np.hstack(
        [
            np.log1p(evidence.measures.to_numpy()),
            evidence.crowd.likeness.reshape(-1, 9),
            grams[0] @ for_words,
            grams[1] @ for_title,
        ],
        dtype=np.float32,
    )


def _choices(places: pl.Series, shares: np.ndarray) -> np.ndarray:
    """One column a choice. A missing choice is the average of the known, so it tells nothing."""
    chosen = places.fill_null(-1).to_numpy()[:, None] == np.arange(len(shares))
    return (chosen - shares) * places.is_not_null().to_numpy()[:, None]
