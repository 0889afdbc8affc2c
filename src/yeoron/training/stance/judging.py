"""Fits all that stands between the Korean encoder and a stance."""

import numpy as np
import polars as pl
from scipy.cluster.vq import kmeans2
from scipy.optimize import brentq

from yeoron.sentiment.model import softmax
from yeoron.series.scale import STANCE
from yeoron.stance.cues import standard
from yeoron.stance.korean import Korean, Observed, decide
from yeoron.stance.questions import ASKED, CAMPS, lead, name_digest, with_known_cause
from yeoron.stance.regression import fit_weights
from yeoron.training.stance import trained
from yeoron.training.stance.asking import learn_asking
from yeoron.training.stance.deciding import learn_decision
from yeoron.training.stance.errors import lead_errors
from yeoron.training.stance.trained import FOLDS, Trained, places_in

SUBJECTS = 60
LISTED_FOLDS = 2
SECOND_TARGETS_COUNT, COLLECTED_COUNT = 0.2, 3.0
"""People collect posts on their target, as was done for the singly labelled ones. An article's
side issue is the rarer case."""
RECEPTIONS = {"for": [0.5, 0.1, 0.4], "against": [0.07, 0.53, 0.4], "split": [0.27, 0.33, 0.4]}
"""The stances that a listed target's reception stands for."""


def learn_judging(
    reader: Korean, seen: Observed, examples: pl.DataFrame, labelled: pl.DataFrame
) -> Trained:
    questions = examples[np.unique(seen.question, return_index=True)[1]]
    # A fold is a set of subjects, since targets on one subject give each other away.
    states = seen.questions["target_state"].toarray()
    folds = kmeans2(states, SUBJECTS, minit="++", seed=0)[1] % FOLDS
    allowed = (questions["split"] == "train").to_numpy()
    asking, chances = learn_asking(seen.questions, truths(questions, labelled), folds, allowed)
    chances, is_train = chances[seen.question], (examples["split"] == "train").to_numpy()

    camps = places_in(examples["camp"], CAMPS)
    evidence = np.pad(reader.camp_evidence(seen, chances), [(0, 0), (0, 1)], constant_values=1)
    known = (camps >= 0) & is_train
    reader.weights["camps"] = fit_weights(evidence[known], np.eye(3)[camps[known]])

    cues = reader.cues(seen, chances)
    answers = places_in(examples["stance"], STANCE.labels)
    scaling = trained.scaling_of(cues.to_numpy()[answers >= 0])
    values = standard(scaling, cues.to_numpy())
    # Users name both new targets and listed ones, so the decision meets both kinds.
    listed = known_causes(questions)
    told_cause = with_known_cause(chances, examples["target"], listed)
    is_listed = trained.fold_of(examples["target"]) < LISTED_FOLDS
    lessons = np.where(
        is_listed[:, None], standard(scaling, reader.cues(seen, told_cause).to_numpy()), values
    )
    place = pl.col("place")
    collected = pl.when("real", place.is_null()).then(COLLECTED_COUNT).otherwise(1.0)
    counts = pl.when(place == 2).then(SECOND_TARGETS_COUNT).otherwise(collected)
    importance = examples.select(counts).to_series().to_numpy()

    def fit(allowed: np.ndarray) -> dict[str, np.ndarray]:
        own = allowed & (answers >= 0)
        return learn_decision(lessons[own], seen.states[own], answers[own], importance[own])

    decision = fit(is_train)
    logits = decide(decision, values, seen.states)
    for left_out in (is_train & (folds[seen.question] == fold) for fold in range(FOLDS)):
        logits[left_out] = decide(
            fit(is_train & ~left_out), values[left_out], seen.states[left_out]
        )

    column = cues.columns.index("cause")
    main = examples.select(pl.col("real") & (place == 1)).to_series().fill_null(False)
    main = main.to_numpy() & is_train
    evening = even_out(examples.filter(main), logits[main], values[main, column])
    weights = reader.weights | asking | scaling | decision | listed
    weights["decision"][column] += evening
    logits += values[:, [column]] * evening
    told = trained.with_answers(examples, softmax(logits), values, seen.states)
    # The targets with a `place` set the evening, so only the others can measure the errors.
    return Trained(weights, told.filter("real", place.is_null(), pl.col("split") != "near"))


def even_out(rows: pl.DataFrame, logits: np.ndarray, cause: np.ndarray) -> np.ndarray:
    """What to add to the weights of `cause`, so that the model errs alike on both camps' causes.

    Unsure of a cause, the model hedges. As most commenters oppose the government, that flatters it.
    """
    way = np.array([-0.5, 0.5, 0.0])

    def gap(size: float) -> float:
        said = lead(softmax(logits + size * cause[:, None] * way))
        errors = lead_errors(rows, said).group_by("cause").agg(pl.col("error").mean())
        by_cause = dict(errors.rows())
        return by_cause["government"] - by_cause["opposition"]

    return (brentq(gap, -3, 3) * way).astype(np.float32)


def known_causes(questions: pl.DataFrame) -> dict[str, np.ndarray]:
    told = questions.drop_nulls("cause")
    told = told.with_columns(name=pl.Series([name_digest(target) for target in told["target"]]))
    shares = (
        told.sort("name")
        .group_by("name", maintain_order=True)
        .agg((pl.col("cause") == camp).mean().alias(camp) for camp in CAMPS)
    )
    return {
        "known_targets": shares["name"].to_numpy(),
        "known_causes": shares.select(CAMPS).to_numpy(),
    }


def truths(questions: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
    """What `learn_asking` takes."""

    def shares(column: str, names: tuple[str, ...], *by: str) -> pl.DataFrame:
        groups = labelled.drop_nulls(column).group_by(by)
        found = groups.agg(*((pl.col(column) == n).mean().alias(n) for n in names), pl.len())
        return questions.select(by).join(found, by, "left", maintain_order="left")

    stances = shares("stance", STANCE.labels, "target", "title")
    reception = stances.select(STANCE.labels).to_numpy(writable=True)
    for word, guessed in RECEPTIONS.items():
        reception[questions["reception"].eq_missing(word).to_numpy()] = guessed

    def chances(asked: str) -> np.ndarray:
        places = places_in(questions[asked], ASKED[asked])
        return np.where(places[:, None] < 0, np.nan, np.eye(3)[places.clip(0)])

    return questions.select(
        cause=chances("cause"),
        voice=chances("voice"),
        audience=shares("camp", CAMPS, "title").select(CAMPS).to_numpy(),
        reception=reception,
        cause_counts=(3 / pl.len().over("target")).clip(0, 1),
        voice_counts=1.0,
        audience_counts=4 / pl.len().over("title"),
        reception_counts=(4 / pl.len().over("target")).clip(0, 1)
        * (stances["len"].fill_null(12).clip(0, 20) / 8),
    )
