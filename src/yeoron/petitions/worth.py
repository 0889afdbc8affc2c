"""What the wording's part of a petition's score would lose without each word.

The kinds are left out: they seldom change which words lead, and their patterns span words.
"""

import numpy as np
import polars as pl

from yeoron.geometry import unit
from yeoron.petitions.design import REASONS, TITLE, Design
from yeoron.petitions.grams import count_grams
from yeoron.petitions.interplay import Kernel
from yeoron.petitions.judgement import Judgement
from yeoron.petitions.model import PetitionModel, TitleEncoder
from yeoron.petitions.omissions import Omissions, as_used_in, texts_without
from yeoron.petitions.openings import openings
from yeoron.petitions.rater import Rater
from yeoron.petitions.table import whole_texts


def worth_of(words: pl.DataFrame, petitions: pl.DataFrame, model: PetitionModel) -> np.ndarray:
    """`words` are as `words_of` gives them, and the petitions have the same `scorer`."""
    scorer = model.scorers[petitions["scorer"][0]]
    design, dense = scorer.design, scorer.weights.dense[:, REASONS.index("wording")]
    text_prior, title_prior, of_meaning, of_judgement = design.wording_weights(dense)
    of_text, of_title = np.split(scorer.weights.grams, [len(design.words.buckets)])
    grams = Omissions.of(words, whole_texts(petitions), count_grams)
    titles, rater = petitions["title"], model.rater
    title_words = as_used_in(titles, words)
    title_grams = Omissions.of(title_words, titles, count_grams)
    worth = grams.by_grams(design.words, of_text + text_prior)
    worth += title_grams.by_grams(design.title_words, TITLE * of_title + title_prior)
    if model.encoder:
        worth += _by_encoder(title_words, titles, model.encoder, design, of_meaning)
    if design.judgement and rater:
        worth += _by_rater(
            words, title_words, petitions, grams, rater, design.judgement, of_judgement
        )
    return worth


def _by_encoder(
    words: pl.DataFrame,
    titles: pl.Series,
    encoder: TitleEncoder,
    design: Design,
    weights: np.ndarray,
) -> np.ndarray:
    titled = words["uses"].to_numpy() > 0
    own, worth = words.filter(titled), np.zeros(words.height)
    meaning = encoder.meaning(pl.concat([titles, texts_without(titles, own)]))
    scores = unit(meaning - design.mean_meaning) @ weights
    worth[titled] = scores[own["row"].to_numpy()] - scores[len(titles) :]
    return worth


def _by_rater(
    words: pl.DataFrame,
    title_words: pl.DataFrame,
    petitions: pl.DataFrame,
    grams: Omissions,
    rater: Rater,
    judgement: Judgement,
    weights: np.ndarray,
) -> np.ndarray:
    of_ratings, of_subject, of_title_subject = judgement.wording_weights(weights)
    trust, trust_in_opening = np.split(of_ratings, [rater.by_gram.shape[1]])
    nouns = Omissions.of(words, whole_texts(petitions), rater.nouns.count)
    title_nouns = Omissions.of(title_words, petitions["title"], rater.nouns.count)
    worth = grams.by_grams(rater.words, (rater.by_gram * rater.steps) @ trust)
    both = Kernel(np.vstack([rater.landmarks, judgement.subjects]))
    worth += nouns.by_vectors(rater.nouns, both, np.append(rater.by_landmark @ trust, of_subject))
    worth += title_nouns.by_vectors(rater.nouns, Kernel(judgement.title_subjects), of_title_subject)
    if opening := rater.opening:
        texts = openings(petitions)
        pieces = Omissions.of(as_used_in(texts, words), texts, opening.pieces.count)
        kernel = Kernel(opening.landmarks.astype(np.float32))
        worth += pieces.by_vectors(opening.pieces, kernel, opening.by_landmark @ trust_in_opening)
    return worth
