"""Learns from a user's labels how the shipped model errs on their posts."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy.linalg import solve_triangular
from scipy.sparse import csr_array, hstack

from yeoron.geometry import unit_rows
from yeoron.sentiment.distinct import distinct_texts
from yeoron.sentiment.model import softmax
from yeoron.stance.grams import character_grams, rarity, word_grams
from yeoron.stance.posts import main_language
from yeoron.stance.regression import fit_weights
from yeoron.threads import one_algebra_thread

FOLDS = 10
_BUCKETS = 262_139
_FEW = 1_500
_MOST_ARTICLES = 200
# How far each kind of evidence may move the answer, chosen on targets left out of training.
SAY = {
    "constant": 1.0, "logits": 0.17, "cues": 0.2, "states": 0.6,
    "characters": 1.6, "words": 0.5, "headline": 1.6, "headline_words": 1.6,
}  # fmt: skip
# The English encoder knows more of what a post means.
ENGLISH_SAY = SAY | {"states": 2.7, "characters": 2.6, "words": 1.5}


@dataclass(frozen=True)
class Evidence:
    """What the shipped model makes of some posts."""

    posts: pl.DataFrame
    logits: np.ndarray
    cues: np.ndarray
    """A few telling numbers a post, each of about unit size."""
    states: np.ndarray
    """The encoder's states, of unit length."""
    trust: float = 1.0
    """How much of `logits` stands once there are labels."""
    say: dict[str, float] = field(default_factory=dict)
    """Where it differs from `SAY`."""

    def probabilities(self) -> np.ndarray:
        return softmax(self.logits)


Read = Callable[[pl.DataFrame], Evidence]


class Adapter:
    """One model for each fold of the labels, fitted without that fold.

    So every label has a model that never saw it, which an honest correction of shares needs.
    """

    @one_algebra_thread()
    def __init__(self, labelled: Evidence, answers: np.ndarray) -> None:
        is_korean = main_language(labelled.posts["text"]) == "korean"
        self._say = SAY | labelled.say if is_korean else ENGLISH_SAY
        self._rarity = {name: rarity(marks) for name, marks in _marks(labelled.posts).items()}
        self._centre = labelled.states.mean(axis=0)
        self._spread = max(0.1, np.sqrt(labelled.states.var(axis=0).sum()))
        counts = labelled.posts.filter(pl.col("title") != "")["title"].value_counts()
        counts = counts.filter(pl.col("count") > 1).sort("count", "title", descending=True)
        self._articles = counts["title"].head(_MOST_ARTICLES)
        features = self._features(labelled)
        self._used = np.unique(features.indices)
        features, truth = features[:, self._used], np.eye(labelled.logits.shape[1])[answers]
        self.fold = np.random.default_rng(0).permutation(len(answers)) % FOLDS
        start, inputs = labelled.logits * labelled.trust, features
        if is_few := len(answers) <= _FEW:
            # The same problem with one column a label, which is far quicker to solve.
            likeness = (features @ features.T).toarray().astype(np.float64)
            inputs = np.linalg.cholesky(likeness + 1e-3 * np.eye(len(answers))).astype(np.float32)
        folds = (np.flatnonzero(self.fold != fold) for fold in range(FOLDS))
        weights = np.hstack([fit_weights(inputs[rows], truth[rows], start[rows]) for rows in folds])
        self._weights = features.T @ solve_triangular(inputs.T, weights) if is_few else weights

    def by_fold(self, evidence: Evidence) -> np.ndarray:
        """Probabilities, shaped (posts, folds, labels)."""
        moves = self._features(evidence)[:, self._used] @ self._weights
        logits = evidence.trust * evidence.logits[:, None] + moves.reshape(len(moves), FOLDS, -1)
        return softmax(logits).astype(np.float32)

    def _features(self, evidence: Evidence) -> csr_array:
        logits = evidence.logits.clip(evidence.logits.max(axis=1, keepdims=True) - 8)
        blocks = {
            "constant": np.ones((len(logits), 1)),
            "logits": logits - logits.mean(axis=1, keepdims=True),
            "cues": evidence.cues,
            "states": (evidence.states - self._centre) / self._spread,
        }
        if "states_by_article" in self._say and len(self._articles):
            blocks["states_by_article"] = self._by_article(
                evidence.posts["title"], blocks["states"]
            )
        for name, marks in _marks(evidence.posts).items():
            blocks[name] = unit_rows(marks, self._rarity[name])
        scaled = [csr_array(block, dtype=np.float32) * self._say[n] for n, block in blocks.items()]
        return hstack(scaled, format="csr")

    def _by_article(self, titles: pl.Series, states: np.ndarray) -> csr_array:
        """Each article gets columns of its own, since "well said" is for whoever it quotes."""
        count, width = len(self._articles), states.shape[1]
        places = titles.replace_strict(self._articles, range(count), default=-1).to_numpy()
        own = csr_array(states * (places >= 0)[:, None])
        columns = own.indices + np.repeat(places, np.diff(own.indptr)) * width
        return csr_array((own.data, columns, own.indptr), (len(states), count * width))


def _marks(posts: pl.DataFrame) -> dict[str, csr_array]:
    titles, which = distinct_texts(posts["title"])
    return {
        "characters": character_grams(posts["text"], _BUCKETS),
        "words": word_grams(posts["text"], _BUCKETS),
        "headline": word_grams(titles.hash().cast(pl.String), _BUCKETS)[which],
        "headline_words": character_grams(titles, _BUCKETS)[which],
    }
