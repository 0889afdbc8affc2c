"""Stance on the test splits: `python benchmarks/stance_quality.py PUBLIC_DATA`."""

from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import typer
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

import yeoron
from yeoron.stance import STANCE, assess


def f1(rows: pl.DataFrame, labels=STANCE.labels) -> float:
    """The mean F1 of those labels that occur."""
    labels = [label for label in labels if label in rows["truth"]]
    return 100 * f1_score(rows["truth"], rows["stance"], labels=labels, average="macro")


def regression(rows: pl.DataFrame, _: str, labels: pl.DataFrame) -> pl.DataFrame:
    """The baseline: character n-grams of the text and of the headline."""
    grams = {c: TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3)) for c in ("text", "title")}
    taught = hstack([vectorizer.fit_transform(labels[c]) for c, vectorizer in grams.items()])
    asked = hstack([vectorizer.transform(rows[c]) for c, vectorizer in grams.items()])
    model = LogisticRegression(C=10, class_weight="balanced").fit(taught, labels["stance"])
    return rows.select("target", truth="stance", stance=pl.Series(model.predict(asked).tolist()))


def predict(rows: pl.DataFrame, target: str, labels: pl.DataFrame | None = None) -> pl.DataFrame:
    scored = yeoron.score(rows.select("text", "title"), target=target, labels=labels)
    stance = scored["stance"].fill_null("none")
    return rows.select("target", truth="stance").with_columns(stance)


def report(name: str, draws: list[pl.DataFrame]) -> None:
    print(f"{name}: {np.mean([f1(rows) for rows in draws]):.1f}")
    for target in sorted(draws[0]["target"].unique()):
        print(f"  {np.mean([f1(rows.filter(target=target)) for rows in draws]):5.1f} {target}")


def korean(test: pl.DataFrame, draws: int) -> None:
    targets = {target: rows for (target,), rows in test.group_by("target", maintain_order=True)}
    report("No labels", [pl.concat(predict(rows, target) for target, rows in targets.items())])
    for target, rows in targets.items():
        period = assess(rows.select("text", "title"), target=target).stance.period
        told = (
            f"{label} {(rows['stance'] == label).mean():.0%} in {p['low']:.0%}-{p['high']:.0%}"
            for label, p in period.items()
        )
        print(f"  {target}: true {', '.join(told)}")

    def at_random(rows: pl.DataFrame, seed: int) -> pl.Series:
        return pl.Series(np.random.default_rng(seed).permutation(rows.height) < 100)

    def by_headline(rows: pl.DataFrame, seed: int) -> pl.Series:
        titles = rows["title"].unique().sort().shuffle(seed=seed)
        return rows["title"].is_in(titles.head(len(titles) // 2).implode())

    ways = {
        "100 random labels": at_random,
        "Labels from half the headlines, on the rest": by_headline,
    }
    for (name, choose), method in product(ways.items(), (predict, regression)):
        results = [
            pl.concat(
                method(rows.filter(~taught), target, rows.filter(taught).drop("label"))
                for target, rows in targets.items()
                for taught in [choose(rows, seed)]
            )
            for seed in range(draws)
        ]
        report(f"{name}, {method.__name__}", results)


def english(table: pl.DataFrame) -> None:
    table = table.rename({"label": "stance"}).with_columns(title=pl.lit(""))
    for name, taught in {"no labels": False, "the train split as labels": True}.items():
        results = pl.concat(
            predict(
                rows.filter(split="test"), target, rows.filter(split="train") if taught else None
            )
            for (target,), rows in table.group_by("target", maintain_order=True)
        )
        print(f"tweeteval_stance, {name}: {f1(results, STANCE.sides):.1f}")


def main(public: Path, draws: int = 5, only: str = "") -> None:
    if only != "english":
        table = pl.read_parquet(public / "labelled/ko_politics_stance.parquet")
        korean(table.filter(split="test"), draws)
    if only != "korean":
        english(pl.read_parquet(public / "labelled/tweeteval_stance.parquet"))


if __name__ == "__main__":
    typer.run(main)
