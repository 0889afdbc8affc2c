"""Telling words that hold the attribute by definition (grandmother) from those that only lean."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from yeoron.bias.vectors.geometry import outside
from yeoron.geometry import unit
from yeoron.stance.regression import fit_weights

TAUGHT_ON = 50_000
"""Files list the commonest words first, and a list is least incomplete among those."""
FEWEST_EXAMPLES = 20
_CANDIDATES = 2_500
_BATCH = 20_000
_VECTOR_SAY = 3
_LIKELY = 0.3  # Below a half, since a list leaves out many words that belong in it.


class Vocabulary:
    """Words as the classifier sees them: whitened, since rare words crowd along a few axes."""

    def __init__(self, matrix: np.ndarray, keys: pl.Series, pairs: np.ndarray, size: int) -> None:
        self.keys, self._matrix = keys, matrix
        self._mean = matrix[:TAUGHT_ON].mean(axis=0)
        centred = matrix[:TAUGHT_ON] - self._mean
        sizes, axes = np.linalg.eigh(centred.T @ centred)
        self._whitening = axes / np.sqrt(sizes + 0.05 * sizes.mean())
        self._common = unit(centred @ self._whitening)
        differences = self[pairs[:, 0]] - self[pairs[:, 1]]
        self.subspace = np.linalg.svd(differences, full_matrices=False)[2][:size].T

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        if rows.max() < len(self._common):
            return self._common[rows]
        return unit((self._matrix[rows] - self._mean) @ self._whitening)


class Classifier:
    """Logistic regression on the words that lie near a listed one. The rest are neutral."""

    def __init__(self, words: Vocabulary, listed: np.ndarray, others: np.ndarray) -> None:
        self.words, self.listed = words, listed
        nearness = self._nearest(others, 1)[:, 0]
        near = np.argsort(-nearness, kind="stable")[:_CANDIDATES]
        self.least_nearness = nearness[near[-1]]
        rows = np.concatenate([listed, others[near]])
        self.known = rows
        self.pieces = _pieces(words.keys.gather(listed))["piece"].unique().sort()
        is_listed = np.arange(len(rows)) < len(listed)
        cues = self._cues(rows)
        self.centre, self.spread = cues.mean(axis=0), cues.std(axis=0) + 1e-6
        features = self._features(rows, cues)
        self.weights = fit_weights(features, np.eye(2)[is_listed.astype(int)], steps=100) @ [-1, 1]

    def finds(self, rows: np.ndarray) -> np.ndarray:
        found = np.zeros(len(rows))
        near = np.flatnonzero(self._nearest(rows, 1)[:, 0] >= self.least_nearness)
        for at in range(0, len(near), 2_000):
            part = rows[near[at : at + 2_000]]
            found[near[at : at + 2_000]] = expit(
                self._features(part, self._cues(part)) @ self.weights
            )
        return found > _LIKELY

    def _nearest(self, rows: np.ndarray, count: int) -> np.ndarray:
        """Each word's highest cosines with the listed words other than itself."""
        listed, found = self.words[self.listed], [np.zeros((0, count))]
        for part in (rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)):
            cosines = self.words[part] @ listed.T
            cosines[part[:, None] == self.listed] = -1
            found.append(cosines.max(1)[:, None] if count == 1 else -np.sort(-cosines)[:, :count])
        return np.vstack(found)

    def _cues(self, rows: np.ndarray) -> np.ndarray:
        vectors, known, subspace = self.words[rows], self.words[self.known], self.words.subspace
        lean = np.linalg.norm(vectors @ subspace, axis=1)
        nearest = self._nearest(rows, 5)
        # A definitional word has a counterpart: much the same word, across the direction.
        cosines = unit(outside(vectors, subspace)) @ unit(outside(known, subspace)).T
        cosines[rows[:, None] == self.known] = -1
        close = np.argpartition(cosines, -8, axis=1)[:, -8:]
        closeness = np.take_along_axis(cosines, close, 1)
        across = np.linalg.norm(unit(vectors[:, None] - known[close]) @ subspace, axis=2)
        weights = np.exp(10 * closeness)
        company = (weights * (close < len(self.listed))).sum(axis=1) / weights.sum(axis=1)
        margin = nearest[:, 0] - np.where(close < len(self.listed), 0, closeness).max(axis=1)
        counterpart = (across * closeness).max(axis=1)
        return np.column_stack(
            [lean, nearest[:, 0], nearest.mean(axis=1), company, margin, counterpart, across.max(1)]
        )

    def _features(self, rows: np.ndarray, cues: np.ndarray) -> csr_array:
        pieces = _pieces(self.words.keys.gather(rows))
        pieces = pieces.filter(pl.col("piece").is_in(self.pieces.implode()))
        places = pieces["row"].to_numpy(), self.pieces.search_sorted(pieces["piece"]).to_numpy()
        spelling = csr_array((np.ones(pieces.height), places), (len(rows), len(self.pieces)))
        dense = [np.full((len(rows), 1), 3.0), (cues - self.centre) / self.spread]
        dense.append(_VECTOR_SAY * self.words[rows])
        return hstack([np.hstack(dense), spelling], format="csr", dtype=np.float32)


def find_definitional(
    words: Vocabulary, listed: np.ndarray, unlisted: np.ndarray, folds: int
) -> tuple[np.ndarray, float]:
    """The unlisted rows that are definitional, and the F1 at finding held-out listed ones.

    Unlisted words are taught as neutral, so each is judged by a model that was not taught on it.
    """
    rng, common, rare = np.random.default_rng(0), unlisted[:TAUGHT_ON], unlisted[TAUGHT_ON:]
    parts = [np.array_split(rng.permutation(rows), folds) for rows in (listed, common)]
    right, found = 0, []
    for positive, negative in zip(*parts, strict=True):
        model = Classifier(words, np.setdiff1d(listed, positive), np.setdiff1d(common, negative))
        right += int(model.finds(positive).sum())
        found.append(negative[model.finds(negative)])
    f1 = 2 * right / (len(listed) + right + sum(map(len, found)))
    return np.concatenate([*found, rare[model.finds(rare)]]), f1


def _pieces(keys: pl.Series) -> pl.DataFrame:
    """Each word's openings and endings, such as -woman, -ess, 여- and -녀."""
    key = pl.col("key")
    stem = key.str.replace(r"(?:e?s|들?[은는이가을를의도과와])$", "")
    sizes = [pl.when(key.str.contains(r"\p{Hangul}")).then(n).otherwise(n + 2) for n in (1, 2, 3)]
    parts = [stem.str.tail(n) + "$" for n in sizes] + ["^" + key.str.head(n) for n in sizes]
    table = keys.to_frame("key").with_row_index("row")
    table = table.select("row", piece=pl.concat_list(*parts, key.str.split("_")).list.unique())
    return table.explode("piece").drop_nulls()
