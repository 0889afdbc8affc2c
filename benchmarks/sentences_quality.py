"""Segment tones on SPOT: the shipped model, word lists, and networks trained on ratings alone.

    python benchmarks/sentences_quality.py ../shared/data [--train WORK_FOLDER]

`--train` adds MILNET and HierNet, which takes 15 minutes; models already in the folder are kept.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import vaderSentiment
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import yeoron
from yeoron.sentiment.classes import TONES
from yeoron.training.merging import letters

SETS = [("yelp", "sentence"), ("yelp", "edu"), ("imdb", "sentence"), ("imdb", "edu")]
FOLDS = 10
REVIEWS = {"yelp": 5_000, "imdb": 4_000}
LONGEST = 1_200
# This base has seen no label of tone, as the shipped encoder has.
E5 = {"base": "intfloat/e5-small-v2"}
DESIGNS = {
    "MILNET, frozen e5-small": {"architecture": "milnet", **E5},
    "HierNet, frozen e5-small": {"architecture": "hiernet", **E5},
}


def best_thresholds(truth: np.ndarray, polarity: np.ndarray) -> tuple[float, float]:
    """The pair of cuts with the highest macro-F1."""
    cuts = np.unique(np.quantile(polarity, np.linspace(0, 1, 201)))
    cuts = np.r_[-np.inf, (cuts[1:] + cuts[:-1]) / 2, np.inf]
    below = (polarity < cuts[:, None]) @ np.eye(3)[truth]
    chosen, total = below.sum(axis=1), below[-1]
    negative = 2 * below[:, 0] / (chosen + total[0])
    positive = 2 * (total[2] - below[:, 2]) / (len(truth) - chosen + total[2])
    neutral = 2 * (below[:, 1] - below[:, 1, None]) / (abs(chosen - chosen[:, None]) + total[1])
    sums = np.triu(negative[:, None] + neutral + positive)
    low, high = np.unravel_index(sums.argmax(), sums.shape)
    return cuts[low], cuts[high]


def cross_validated_f1(segments: pl.DataFrame, polarity: np.ndarray) -> float:
    """Each review's segments are labelled by thresholds chosen on the other folds' reviews."""
    truth = segments["label"].cast(pl.Enum(TONES)).to_physical().to_numpy()
    fold, chosen = segments["doc_id"].rank("dense").to_numpy() % FOLDS, np.empty(len(truth), int)
    for number in range(FOLDS):
        held = fold == number
        chosen[held] = np.digitize(polarity[held], best_thresholds(truth[~held], polarity[~held]))
    right = np.bincount(truth[chosen == truth], minlength=3)
    return 100 * np.mean(2 * right / (np.bincount(truth) + np.bincount(chosen, minlength=3)))


def report(name: str, spot: pl.DataFrame, polarity: np.ndarray) -> None:
    scores = []
    for corpus, level in SETS:
        own = ((spot["corpus"] == corpus) & (spot["level"] == level)).to_numpy()
        scores.append(cross_validated_f1(spot.filter(own), polarity[own]))
    print(f"| {name} |", *(f"{score:.1f} |" for score in [*scores, np.mean(scores)]), flush=True)


def read_spot(spot: pl.DataFrame, **scorer: object) -> pl.DataFrame:
    """SPOT's own segments, one a line, so that each is read within its review."""
    reviews = spot.group_by("corpus", "level", "doc_id", maintain_order=True).agg(
        pl.col("text").str.replace_all(r"\s+", " ").str.join("\n")
    )
    found = yeoron.sentences(reviews["text"], unit="line", **scorer)
    assert found.height == spot.height
    return found.fill_null(0.0)


def rated_reviews(labelled: Path, name: str, spot: pl.DataFrame) -> pl.DataFrame:
    """As many training reviews of each rating, less any that holds a sentence of SPOT's."""
    table = pl.read_parquet(labelled / f"{name}.parquet").filter(
        pl.col("split") == "train", pl.col("text").str.len_chars() <= LONGEST
    )
    table = table.sample(fraction=1, shuffle=True, seed=0)
    each = REVIEWS[name] // table["rating"].n_unique()
    table = table.filter(pl.int_range(pl.len()).over("rating") < each)
    tested = spot.select(letters("text")).filter(pl.col("text").str.len_chars() > 40)["text"]
    return table.filter(~letters("text").str.contains_any(tested.to_list())).select(
        "text", "rating"
    )


def korean_lexicon(data: Path) -> None:
    """No Korean set labels segments, so KNU's list is measured on short reviews."""
    test = pl.read_parquet(data / "labelled" / "nsmc_test.parquet").sample(3_000, seed=0)
    for name, scorer in {"KNU": {"lexicon": data / "lexicons/knu.parquet"}, "shipped": {}}.items():
        labels = yeoron.score(test["text"], **scorer)["label"].fill_null("neutral")
        sided = labels != "neutral"
        right = (labels == test["label"]).filter(sided).mean()
        print(f"NSMC, {name}: takes a side on {sided.mean():.1%}, and is right on {right:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--train", type=Path, metavar="WORK_FOLDER")
    options = parser.parse_args()
    labelled = options.data / "labelled"
    spot = pl.read_parquet(labelled / "spot.parquet").sort("corpus", "level", "doc_id", "position")

    print("| macro-F1 | Yelp sentences | Yelp clauses | IMDB sentences | IMDB clauses | mean |")
    print("|---" * 6 + "|")
    vader = SentimentIntensityAnalyzer()
    report("VADER", spot, np.array([vader.polarity_scores(t)["compound"] for t in spot["text"]]))
    words = Path(vaderSentiment.__file__).with_name("vader_lexicon.txt")
    report(
        "`--lexicon`, VADER's words", spot, read_spot(spot, lexicon=words)["polarity"].to_numpy()
    )
    report("the shipped model", spot, read_spot(spot)["polarity"].to_numpy())
    for name, design in DESIGNS.items() if options.train else ():
        model = options.train / name.lower().replace(", ", "-").replace(" ", "-")
        if not model.exists():
            files = [rated_reviews(labelled, corpus, spot) for corpus in REVIEWS]
            yeoron.train(files, model, classes=5, **design)
        found = read_spot(spot, model=model)
        report(name, spot, found["polarity"].to_numpy())
        report(f"{name}, ungated", spot, found["ungated"].to_numpy())
        paper = found["ungated"] * found["attention"]
        report(f"{name}, times attention as in the paper", spot, paper.to_numpy())
    korean_lexicon(options.data)


if __name__ == "__main__":
    main()
