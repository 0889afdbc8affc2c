"""Both recommenders against ranking by popularity, on votes and signatures that they never saw.

    python benchmarks/recommending.py ../shared/data [--repeats 10]
    python benchmarks/recommending.py --simulated

A fifth of the cells are hidden at random, and `recommend` gets the rest. NDCG@10 asks whether the
hidden items that a person backed top their list of everything unseen. `pairs` takes two of a
person's hidden items, and asks how often the one that they backed more is ranked higher.
Popularity is an item's total of agreements or signatures. Its mean vote, or mean log count, is a
second baseline.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from simulated_votes import conversation, signatures

from yeoron.discourse.recommending import recommend
from yeoron.discourse.recommending.checking import hold_out, ndcg
from yeoron.discourse.votes import read_votes


def pairs(scores, hidden):
    found = np.full(len(scores), np.nan)
    for person, row in enumerate(scores):
        at = slice(*hidden.indptr[person : person + 2])
        values, ranked = hidden.data[at], row[hidden.indices[at]]
        if (more := values[:, None] > values).any():
            found[person] = (np.sign(ranked[:, None] - ranked)[more].mean() + 1) / 2
    return found


def measure(votes, seed):
    """By ranker, each person's two figures."""
    known, hidden = hold_out(votes, np.random.default_rng(seed))
    values, shape = known.matrix.data, known.matrix.shape
    level = np.log1p(values) if votes.kind == "counts" else values
    total, mean = known.by_item(values.clip(0)), known.by_item(level) / (known.by_item() + 1)
    scores = {"popularity": np.tile(total, (shape[0], 1)), "mean": np.tile(mean, (shape[0], 1))}
    for by in ("items", "people"):
        rows = recommend(known, by=by, n=shape[1])
        person = rows["person"].cast(pl.Enum(votes.people)).to_physical().to_numpy()
        item = rows["item"].cast(pl.Enum(votes.items["item"])).to_physical().to_numpy()
        scores[by] = np.full(shape, -1e9)
        scores[by][person, item] = -rows["rank"].to_numpy()
    asked = np.flatnonzero(((hidden > 0).sum(axis=1) > 0) & (known.cast > 0))
    figures = {name: np.full((shape[0], 2), np.nan) for name in scores}
    for name, all_scores in scores.items():
        figures[name][asked, 0] = ndcg(all_scores[asked], known.matrix[asked], hidden[asked])
        figures[name][asked, 1] = pairs(all_scores[asked], hidden[asked])
    return figures


def report(name, votes, repeats):
    runs = [measure(votes, 1 + seed) for seed in range(repeats)]
    for column, metric in enumerate(("NDCG@10", "pairs")):
        each = {
            ranker: np.ma.masked_invalid([run[ranker][:, column] for run in runs])
            .mean(0)
            .compressed()
            for ranker in runs[0]
        }
        for baseline in ("popularity", "mean") if len(each["mean"]) else ():
            line = f"{name:20} {metric:8} {baseline:10} {each[baseline].mean():.3f}"
            for by in ("items", "people"):
                margin = each[by] - each[baseline]
                reach = 1.96 * margin.std() / len(margin) ** 0.5
                line += f"  {by} {margin.mean():+.3f} ± {reach:.3f}"
            print(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--simulated", action="store_true")
    options = parser.parse_args()
    if options.simulated:
        tables = {
            "votes": conversation(200, 50, 3, 0)[0],
            "few votes": conversation(300, 30, 2, 1, apart=0.7, seen=0.28)[0],
            "signatures": signatures(2_000, 300, 5, 2)[0],
        }
    else:
        files = sorted(options.data.glob("polis/*/participants-votes.csv"))
        tables = {file.parent.name: file for file in files}
        tables["uk_constituencies"] = options.data / "petitions" / "uk_constituencies.parquet"
    for name, table in tables.items():
        report(name, read_votes(table), options.repeats)
