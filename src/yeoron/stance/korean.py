"""Korean stance: who wrote a post and what it is about, set against whose cause the target is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.geometry import unit
from yeoron.sentiment.distinct import distinct_texts, once_each
from yeoron.sentiment.encoder import Encoder
from yeoron.sentiment.model import softmax
from yeoron.stance.cues import linear, plain_cues, standard
from yeoron.stance.grams import gram_rows
from yeoron.stance.questions import (
    ASKED,
    TRAITS,
    lead,
    named_cues,
    question_features,
    traits,
    with_known_cause,
)
from yeoron.stance.topics import nearness, topic_grams

CAMP_BUCKETS = 524_287
_PARTS = ("target", "title", "text")


@dataclass(frozen=True)
class Observed:
    cues: pl.DataFrame
    states: np.ndarray
    """The posts' states."""
    questions: dict[str, csr_array]
    """The features of each distinct target with its headline."""
    question: np.ndarray
    """Each row's place among those."""


class Korean:
    def __init__(
        self, words: dict[str, Any], weights: dict[str, np.ndarray], encoder: Encoder
    ) -> None:
        self.words, self.weights, self._encoder = words, weights, encoder
        self._topics = weights["topics"] * weights["topic_steps"]
        self._camp_words = weights["camp_words"] * weights["camp_word_steps"]

    def read(self, rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Logits, and the cues and states behind them."""
        seen = self.observe(rows)
        logits = sum(block @ self.weights[f"asked.{n}"] for n, block in seen.questions.items())
        chances = softmax(np.reshape(logits, (-1, len(ASKED), 3)))[seen.question]
        chances = with_known_cause(chances, rows["target"], self.weights)
        values = standard(self.weights, self.cues(seen, chances).to_numpy())
        return decide(self.weights, values, seen.states), values, seen.states

    def observe(self, rows: pl.DataFrame) -> Observed:
        """All that needs no answer to `ASKED`. `rows` has `target`, `title`, `text` and `tones`."""
        states = {part: once_each(rows[part], self._states) for part in _PARTS}
        grams = {part: gram_rows(rows[part], CAMP_BUCKETS) for part in _PARTS}
        topics = {part: linear(state, self.weights["topic"]) for part, state in states.items()}
        usage = {
            part: once_each(rows[part], lambda texts: topic_grams(texts) @ self._topics)
            for part in _PARTS
        }
        cues = plain_cues(self.words, rows).with_columns(
            *named_cues(self.words, rows),
            **{f"{part}_words": 2 * marks @ self._camp_words for part, marks in grams.items()},
            **nearness("topic", topics),
            **nearness("usage", usage),
            echo=grams["text"].multiply(grams["title"]).sum(axis=1),
        )
        question = distinct_texts(rows["target"] + "\n" + rows["title"])[1]
        first = np.unique(question, return_index=True)[1]
        features = question_features(
            cues.hstack(rows.select("target", "title"))[first],
            *(unit(states[part][first]) for part in ("target", "title")),
        )
        return Observed(cues, states["text"], features, question)

    def camp_evidence(self, seen: Observed, chances: np.ndarray) -> np.ndarray:
        by_words = seen.cues["text_words"].to_numpy()
        by_state = linear(seen.states, self.weights["camp"])
        return np.column_stack([by_state, by_words, np.abs(by_words), np.log(chances[:, 2])])

    def cues(self, seen: Observed, chances: np.ndarray) -> pl.DataFrame:
        """`chances` holds each row's answers to `ASKED`. A camp above 0 is the government's."""
        causes, voices, reception = chances[:, 0], chances[:, 1], np.log(chances[:, 3])
        camps = softmax(linear(self.camp_evidence(seen, chances), self.weights["camps"]))
        asked = traits(causes, voices, seen.cues["hostile"].to_numpy())
        reactions = linear(seen.states, self.weights["reactions"]).reshape(len(asked), 2, -1)
        camp, cause, way = pl.col("camp"), pl.col("cause"), 1 - 2 * pl.col("hostile")
        return (
            seen.cues.drop("target_words", "title_words", "text_words")
            .with_columns(
                **dict(zip(TRAITS[1:4], asked.T[1:4], strict=True)),
                **{f"side_{trait}": reactions[:, 0, place] for place, trait in enumerate(TRAITS)},
                side=(reactions[:, 0] * asked).sum(axis=1),
                takes_side=(reactions[:, 1] * asked).sum(axis=1),
                welcome=lead(reception),
                stir=reception[:, :2].mean(axis=1) - reception[:, 2],
                no_voice=voices[:, 2],
                camp=lead(camps),
                no_camp=camps[:, 2],
            )
            .with_columns(
                camp_for_cause=camp * cause,
                camp_for_speaker=camp * pl.col("title_names"),
                mentioned_for_cause=pl.col("text_names") * cause,
                speaker_for_cause=pl.col("title_names") * cause,
                names_target=pl.col("text_names") * pl.col("target_names") * way,
                outright=(pl.col("assent") - pl.col("dissent")) * pl.col("text_all"),
            )
            .cast(pl.Float32)
        )

    def _states(self, texts: pl.Series) -> np.ndarray:
        return self._encoder.run(texts, "pooled")


def decide(weights: dict[str, np.ndarray], values: np.ndarray, states: np.ndarray) -> np.ndarray:
    hidden = linear(np.hstack([values, states]), weights["hidden"]).clip(0)
    return linear(np.hstack([values, hidden]), weights["decision"])
