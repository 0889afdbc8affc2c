"""From evidence to the columns of a regression. Nothing here sees signatures."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from yeoron.geometry import unit
from yeoron.petitions.crowd import SPAN_OF_MEASURE
from yeoron.petitions.cues import NAMES
from yeoron.petitions.evidence import Evidence
from yeoron.petitions.freshness import Freshness
from yeoron.petitions.grams import Vocabulary
from yeoron.petitions.interplay import LANDMARKS, Kernel, profiles_of, spread_rows
from yeoron.petitions.judgement import Judgement
from yeoron.petitions.kinds import Kinds
from yeoron.petitions.neighbours import MOST_PRECEDENTS, Subjects
from yeoron.petitions.prior import prior_weights
from yeoron.petitions.stack import Stack

REASONS = ("wording", "precedent", "crowd", "style", "names", "category", "weekday", "interplay")
"""What a score is the sum of."""
# How far each kind of column may move a score, beside the whole text's grams at 1.
TITLE, _MEASURE, _CROWD, _PRIOR, _WEEKDAY, _CATEGORY = 0.5, 0.032, 0.06, 0.1, 0.14, 0.17
_MEANING, _KINDS, _INTERPLAY = 0.7, 0.15, 0.7
_FEWEST_IN_CATEGORY = 5
_MOST_CATEGORIES = 100


@dataclass(frozen=True)
class Columns:
    grams: Stack
    dense: Stack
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
    kinds: Kinds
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
    landmarks: np.ndarray
    """Some petitions' profiles. Nearness to them lets the measures interact."""
    judgement: Judgement | None = None
    freshness: Freshness | None = None

    @classmethod
    def of(cls, evidence: Evidence, korean: bool) -> "Design":
        words, title_words = Vocabulary.of(evidence.grams), Vocabulary.of(evidence.title_grams)
        buckets = np.append(words.buckets, title_words.buckets)
        prior = prior_weights(buckets) if korean else np.zeros((len(buckets), 0), np.int8)

        def grams(some: Evidence) -> tuple[csr_array, csr_array]:
            return words.rows(some.grams), title_words.rows(some.title_grams)

        raw = np.vstack([_raw(block, grams(block), prior) for block in evidence.blocks()])
        dated = evidence.crowd.sizes[:, 0] >= 0
        sample = raw[dated] if dated.any() else raw
        counts = evidence.petitions["category"].drop_nulls().value_counts()
        counts = counts.filter(pl.col("count") >= _FEWEST_IN_CATEGORY)
        counts = counts.sort("count", "category", descending=True).head(_MOST_CATEGORIES)
        weekdays = np.bincount(
            evidence.petitions["date"].dt.weekday().drop_nulls() - 1, minlength=7
        )
        spread = sample.std(axis=0, dtype=np.float64)
        design = cls(
            words,
            title_words,
            Subjects.of(_joined(grams(evidence[-MOST_PRECEDENTS:]))),
            Kinds.of(evidence.petitions, korean),
            prior,
            sample.mean(axis=0),
            np.where(spread > 1e-5, spread, np.inf).astype(np.float32),
            np.quantile(evidence.crowd.sizes[dated], 0.1, axis=0) if dated.any() else np.zeros(3),
            counts["category"].to_list(),
            counts["count"].to_numpy() / max(1, counts["count"].sum()),
            weekdays / max(1, weekdays.sum()),
            evidence.meaning.mean(axis=0),
            _MEANING,
            np.empty(0),
        )
        rows = spread_rows(len(raw), LANDMARKS)
        measures, crowd, prior_scores = design._standard(raw, design.presence(evidence))
        kinds = design.kinds.rows(evidence.petitions[rows])
        judgement = Judgement.of(evidence.rated[rows], crowd[rows]) if evidence.rated else None
        landmarks = profiles_of(measures[rows], crowd[rows], prior_scores[rows], kinds)
        design = replace(design, landmarks=landmarks, judgement=judgement)
        freshness = Freshness.of(evidence.turns, crowd, design._ratings(evidence))
        return replace(design, freshness=freshness)

    def presence(self, evidence: Evidence) -> np.ndarray:
        """How much of a usual crowd each petition has, that day and in each week, from 0 to 1."""
        sizes = evidence.crowd.sizes
        shares = np.where(sizes >= self.usual_crowd, 1, sizes / self.usual_crowd.clip(min=1))
        return shares.clip(0, 1).cumprod(axis=1)

    def columns(self, evidence: Evidence) -> Columns:
        grams, dense, reasons, places = zip(*map(self._block, evidence.blocks()), strict=True)
        days = evidence.petitions["date"].to_physical().cast(pl.Float64).to_numpy()
        return Columns(Stack(grams), Stack(dense), reasons[0], np.vstack(places), days)

    def _block(self, evidence: Evidence) -> tuple[csr_array, np.ndarray, np.ndarray, np.ndarray]:
        grams = self.words.rows(evidence.grams), self.title_words.rows(evidence.title_grams)
        raw, kinds = _raw(evidence, grams, self.prior), self.kinds.rows(evidence.petitions)
        presence, joined = self.presence(evidence), _joined(grams)
        measures, crowd, prior = self._standard(raw, presence)
        subjects = self.subjects.places(joined)
        interplay = Kernel(self.landmarks).columns(profiles_of(measures, crowd, prior, kinds))
        meaning = unit(evidence.meaning - self.mean_meaning)
        named = np.isin(evidence.measures.columns, NAMES)
        petitions = evidence.petitions
        weekdays = petitions["date"].dt.weekday() - 1
        places = {name: place for place, name in enumerate(self.categories)}
        categories = petitions["category"].replace_strict(
            places, default=None, return_dtype=pl.Int32
        )
        category = _choices(categories, self.category_shares)
        weekday = _choices(weekdays, self.weekday_shares)
        blocks = {
            "wording": [prior * _PRIOR, meaning * self.meaning_scale, kinds * _KINDS],
            "crowd": [crowd * _CROWD],
            "style": [measures[:, ~named] * _MEASURE],
            "names": [measures[:, named] * _MEASURE],
            "category": [category * _CATEGORY],
            "weekday": [weekday * _WEEKDAY],
            "interplay": [interplay * _INTERPLAY],
        }
        if self.judgement and evidence.rated:
            blocks["wording"].append(self.judgement.wording(evidence.rated))
            blocks["interplay"].append(self.judgement.interplay(evidence.rated, crowd))
        if self.freshness:
            turn = self.freshness.standard(evidence.turns) * presence[:, :1]
            ratings, choices = self._ratings(evidence), np.hstack([category, weekday])
            alone, mixed = self.freshness.columns(turn, crowd, ratings, subjects, choices)
            blocks["crowd"].append(alone)
            blocks["interplay"] += mixed
        widths = [sum(part.shape[1] for part in blocks.get(reason, [])) for reason in REASONS]
        dense = np.hstack([part for parts in blocks.values() for part in parts], dtype=np.float32)
        return joined, dense, np.repeat(range(len(REASONS)), widths), subjects

    def wording_weights(self, dense: np.ndarray) -> list[np.ndarray]:
        """The prior's, for the text's grams and the title's; the meaning's; the judgement's on."""
        sizes = [2 * self.prior.shape[1], len(self.mean_meaning), len(self.kinds.centre)]
        prior, meaning, _, rest = np.split(dense, np.cumsum(sizes))
        trusts = np.split(prior * _PRIOR / self.spread[len(self.spread) - sizes[0] :], 2)
        priors = np.split(self.prior, [len(self.words.buckets)])
        by_gram = [part @ trust for part, trust in zip(priors, trusts, strict=True)]
        return [*by_gram, meaning * self.meaning_scale, rest]

    def _ratings(self, evidence: Evidence) -> np.ndarray:
        if self.judgement and evidence.rated:
            return self.judgement.standard(evidence.rated)
        return np.empty((evidence.petitions.height, 0))

    def _standard(
        self, raw: np.ndarray, presence: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The measures, the crowd's and the prior's scores, in standard deviations."""
        standard = ((raw - self.centre) / self.spread).clip(-4, 4)
        end = raw.shape[1] - 2 * self.prior.shape[1]
        measures, crowd, prior = np.split(standard, [end - len(SPAN_OF_MEASURE), end], axis=1)
        crowd *= presence[:, SPAN_OF_MEASURE]
        return measures, crowd, prior


def _joined(grams: tuple[csr_array, csr_array]) -> csr_array:
    return hstack([grams[0], grams[1] * TITLE], format="csr")


def _raw(evidence: Evidence, grams: tuple[csr_array, csr_array], prior: np.ndarray) -> np.ndarray:
    for_words, for_title = np.split(prior.astype(np.float32), [grams[0].shape[1]])
    return np.hstack(
        [
            np.log1p(evidence.measures.to_numpy()),
            evidence.crowd.measures(),
            grams[0] @ for_words,
            grams[1] @ for_title,
        ],
        dtype=np.float32,
    )


def _choices(places: pl.Series, shares: np.ndarray) -> np.ndarray:
    """One column a choice. A missing choice is the average of the known, so it tells nothing."""
    chosen = places.fill_null(-1).to_numpy()[:, None] == np.arange(len(shares))
    return (chosen - shares) * places.is_not_null().to_numpy()[:, None]
