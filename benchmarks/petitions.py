"""Petitions: quality beside scikit-learn's TF-IDF, and time as the table grows.

python benchmarks/petitions.py popularity | similar | growth [--largest ROWS]

Times are processor seconds, so they add up over cores and other work disturbs them little.
"""

import argparse
import logging
import resource
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from yeoron import petitions

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "petitions"
KNOWN = ["id", "title", "text", "date", "category"]


def timed(job, *arguments, **options):
    start = time.process_time()
    return job(*arguments, **options), time.process_time() - start


def closed(name):
    """A set's closed petitions with text, and the day on which its test begins."""
    table = pl.read_parquet(DATA / f"{name}.parquet").drop_nulls("text").sort("date", "id")
    if name == "ko_2020":
        return table.filter(pl.col("status") != "청원진행중"), date(2020, 7, 1)
    table = table.filter(status="closed") if name == "uk" else table
    return table, table["date"][int(0.7 * table.height)]


def whole(table):
    return (table["title"] + " " + table["text"].fill_null("")).to_list()


def peer_grams():
    return TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)


def report(name, scores, signatures, more=""):
    top = signatures >= np.quantile(signatures, 0.9)
    correlation, auc = spearmanr(scores, signatures)[0], roc_auc_score(top, scores)
    print(f"  {name:34} Spearman {correlation:.3f}  AUC {auc:.3f}  {more}", flush=True)


def popularity(_):
    for name, open_days in (("ko_2020", 30), ("uk", 184), ("us_we_the_people", 30)):
        table, day = closed(name)
        train, test = table.filter(pl.col("date") < day), table.filter(pl.col("date") >= day)
        truth = test["signatures"].to_numpy()
        print(f"{name}: {train.height:,} before {day}, {test.height:,} from then")

        def judge(label, found, more="", truth=truth):
            held = np.mean((found["q10"].to_numpy() <= truth) & (truth <= found["q90"].to_numpy()))
            report(label, found["q50"], truth, f"range held {held:.1%}  {more}")

        grams = peer_grams()
        start = time.process_time()
        ridge = Ridge(2).fit(grams.fit_transform(whole(train)), np.log1p(train["signatures"]))
        fitted = time.process_time()
        scores = ridge.predict(grams.transform(whole(test)))
        times = f"fit {fitted - start:.1f} s, predict {time.process_time() - fitted:.1f} s"
        report("ridge on n-grams", scores, truth, times)

        options = {"page": False, "open_days": open_days}
        model, fitting = timed(petitions.fit, train, **options)
        threshold = int(train["signatures"].quantile(0.9))
        found, predicting = timed(petitions.predict, test[KNOWN], model, threshold=threshold)
        judge("yeoron", found, f"fit {fitting:.1f} s, predict {predicting:.1f} s")
        chance, passed = found["p_threshold"].to_numpy(), truth >= threshold
        print(f"    {threshold:,} signatures: {chance.sum():.0f} expected, {passed.sum()} reached")
        for fifth in np.array_split(np.argsort(chance), 5):
            print(f"      chance {chance[fifth].mean():.1%}, reached {passed[fifth].mean():.1%}")
        judge("  without their numbers", petitions.predict(test.drop("id"), model))
        judge("  as drafts, without a day", petitions.predict(test.drop("date"), model))
        judge("  from titles alone", petitions.predict(test.drop("text"), model))
        plain = petitions.fit(train.drop("category"), **options)
        judge("  without categories", petitions.predict(test, plain))
        unnumbered = petitions.fit(train.drop("id"), **options)
        judge("  fitted without numbers too", petitions.predict(test.drop("id"), unnumbered))
        final = petitions.fit(train.filter(pl.col("date") < day - timedelta(open_days)), **options)
        judge("  from those closed by then", petitions.predict(test, final))


def similar(_):
    """Each title looks for its own text among all the texts, which do not repeat their title."""
    for name in ("ko_2020", "uk"):
        table = pl.read_parquet(DATA / f"{name}.parquet").drop_nulls("text")
        table = table.filter(
            ~pl.col("text").str.contains(pl.col("title").str.head(12), literal=True)
        )
        asked = np.arange(table.height - 500, table.height)
        index = petitions.index(table.select(title=None, text="text"))
        found = petitions.similar(index, drafts=table[asked].select("title"))
        place = pl.int_range(1, pl.len() + 1).over("draft")
        places = found.with_columns(place=place).filter(pl.col("row") == pl.col("draft") + asked[0])
        grams = peer_grams()
        texts = grams.fit_transform(table["text"].to_list())
        cosines = (grams.transform(table["title"][asked].to_list()) @ texts.T).toarray()
        peer = (cosines > cosines[np.arange(500), asked][:, None]).sum(axis=1) + 1
        for label, ranks in (("yeoron", places["place"].to_numpy()), ("TF-IDF cosine", peer)):
            first, ten = (ranks == 1).sum() / 500, (ranks <= 10).sum() / 500
            print(f"{name} ({table.height:,}) {label:14} first {first:.1%}, in ten {ten:.1%}")

    titles = pl.read_parquet(DATA / "ko_titles.parquet")
    drafts = whole(closed("ko_2020")[0].tail(30))
    index, indexing = timed(petitions.index, titles)
    ours = [timed(petitions.similar, index, draft)[1] for draft in drafts]
    grams = peer_grams()
    matrix, peer_indexing = timed(lambda: grams.fit_transform(titles["title"].to_list()))
    peer = [
        timed(lambda d: np.argsort(-(matrix @ grams.transform([d]).toarray()[0]))[:10], draft)[1]
        for draft in drafts
    ]
    for label, built, times in (("yeoron", indexing, ours), ("TF-IDF cosine", peer_indexing, peer)):
        print(
            f"{titles.height:,} titles, {label:14} index {built:.1f} s, a whole draft "
            f"{np.median(times) * 1000:.0f} ms (slowest {max(times) * 1000:.0f})"
        )


def growth(largest):
    """Real titles, each with half of two real texts, opening at the Blue House's 35 a day."""
    real = closed("ko_2020")[0]
    for rows in (size for size in (100, 1_000, 10_000, 100_000) if size <= largest):
        first, second = (real.sample(rows, with_replacement=True, seed=seed) for seed in (0, 1))
        table = first.with_columns(
            text=first["text"].str.head(300) + " " + second["text"].str.tail(300),
            id=pl.int_range(rows),
            date=pl.date(2000, 1, 1) + pl.duration(days=pl.int_range(rows) // 35),
        )
        with tempfile.TemporaryDirectory() as folder:
            model, fitting = timed(petitions.fit, table, Path(folder) / "model", page=False)
        later = table.with_columns(pl.col("id") + rows, pl.col("date") + timedelta(rows // 35 + 1))
        predicting = timed(petitions.predict, later, model)[1]
        index, indexing = timed(petitions.index, table)
        query = np.median([timed(petitions.similar, index, row=row)[1] for row in range(1, 10)])
        print(
            f"{rows:7,} rows: fit {fitting:.2f} s, predict {predicting:.2f} s, "
            f"index {indexing:.2f} s, similar {query * 1000:.0f} ms, "
            f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB",
            flush=True,
        )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (popularity, similar, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--largest", type=int, default=10_000)
    arguments = parser.parse_args()
    logging.getLogger("yeoron").setLevel(logging.ERROR)
    jobs[arguments.job](arguments.largest)
