"""How the readings of a text change as each of its words is left out, without reading it again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.petitions.grams import BUCKETS, Vocabulary, damped
from yeoron.petitions.interplay import Kernel
from yeoron.petitions.vectors import WordVectors
from yeoron.sentiment.distinct import distinct_texts

_WORD = r"[\pL\pN]{2,}"


def words_of(texts: pl.Series) -> pl.DataFrame:
    """For each `row` and lower-case `key`, the `word` as first spelled, and its `uses`."""
    found = texts.str.extract_all(_WORD).to_frame("word").with_row_index("row")
    found = found.explode("word").drop_nulls()
    groups = found.group_by("row", key=pl.col("word").str.to_lowercase(), maintain_order=True)
    return groups.agg(pl.first("word"), uses=pl.len())


def as_used_in(texts: pl.Series, words: pl.DataFrame) -> pl.DataFrame:
    """The same words, with their `uses` in other texts of the same rows."""
    found = words.select("row", "key").join(
        words_of(texts), ["row", "key"], "left", maintain_order="left"
    )
    return found.select("row", "key", pl.col("uses").fill_null(0))


def texts_without(texts: pl.Series, words: pl.DataFrame) -> pl.Series:
    """For each word, its text without it."""
    pieces = texts.str.extract_all(f"{_WORD}|(?s:.)").gather(words["row"])
    spread = words.select("key", piece=pieces).with_row_index().explode("piece")
    kept = pl.col("piece").filter(pl.col("piece").str.to_lowercase() != pl.col("key")).str.join()
    return spread.group_by("index", maintain_order=True).agg(kept)["piece"]


@dataclass(frozen=True)
class Omissions:
    rows: np.ndarray
    """Each word's text."""
    counts: csr_array
    """Each text's terms: grams, nouns or word pieces."""
    before: csr_array
    after: csr_array
    """For each word and each term in it, the text's damped count with the word and without."""

    @classmethod
    def of(
        cls, words: pl.DataFrame, texts: pl.Series, count: Callable[[pl.Series], csr_array]
    ) -> "Omissions":
        """`words` has their `uses` in these texts."""
        rows, uses = words["row"].to_numpy(), words["uses"].to_numpy()
        used = words["key"].set(pl.Series(uses == 0), "")
        keys, places = distinct_texts(pl.concat([pl.Series([""]), used]))
        # The piece that begins a word has a space before it.
        found = count(pl.concat([texts, " " + keys]))
        counts, held = found[: len(texts)], found[len(texts) :]
        # What the empty word has too, such as a text's end, stays when a word goes.
        held.data[np.isin(held.indices, held[:1].indices)] = 0
        held.eliminate_zeros()
        held = held[places[1:]]
        word, term = held.nonzero()
        totals = counts[rows[word], term] if held.nnz else held.data
        before, after = (
            csr_array((damped(n.clip(min=1)) * (n > 0), held.indices, held.indptr), held.shape)
            for n in (totals, totals - held.data * uses[word].astype(np.float32))
        )
        return cls(rows, counts, before, after)

    def by_grams(self, words: Vocabulary, weights: np.ndarray) -> np.ndarray:
        """What `words.rows(counts) @ weights` loses."""
        worth, size = np.zeros((2, BUCKETS))
        worth[words.buckets], size[words.buckets] = weights * words.rarity, words.rarity**2
        texts = self.counts.copy()
        texts.data = damped(texts.data)
        total, square = (texts @ worth)[self.rows], (texts.power(2) @ size)[self.rows]
        rest = total - self.before @ worth + self.after @ worth
        rest_square = square - self.before.power(2) @ size + self.after.power(2) @ size
        return total / np.sqrt(square.clip(min=1)) - rest / np.sqrt(rest_square.clip(min=1))

    def by_vectors(self, words: WordVectors, kernel: Kernel, weights: np.ndarray) -> np.ndarray:
        """What `kernel.nearness(words.points(texts)) @ weights` loses, by its slope."""
        sums, holds = words.sums(self.counts), np.diff(self.before.indptr) > 0
        rows, points = self.rows[holds], words.placed(sums)
        slopes = (kernel.nearness(points) * weights.astype(np.float32)) @ kernel.landmarks
        lost = csr_array((self.before - self.after)[holds] * words.weights)
        rest = sums[rows] - lost @ words.vectors
        rest[np.abs(rest) < 1e-3] = 0  # Rounding must not point the way for a text left empty.
        worth = np.zeros(len(self.rows))
        worth[holds] = np.einsum("ij,ij->i", slopes[rows], points[rows] - words.placed(rest))
        return worth
