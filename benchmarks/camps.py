"""Camps against Polis's own groups and against planted ones, beside PCA with k-means.

python benchmarks/camps.py polis ../shared/data
python benchmarks/camps.py simulated [--repeats 4]
python benchmarks/camps.py shuffled ../shared/data [--repeats 20]
python benchmarks/camps.py speed [--people 100000]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from simulated_votes import conversation, signatures
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

from yeoron.discourse.camps import find_camps
from yeoron.discourse.votes import read_votes

MEASURED = (
    "import sys, atexit; from yeoron.cli import main; atexit.register(lambda: print("
    "[l for l in open('/proc/self/status') if 'VmHWM' in l][0].split()[1])); main(sys.argv[1:])"
)


def peer(votes, counted):
    """Empty cells as zero, two components, and the best silhouette from two to five groups."""
    points = PCA(2, random_state=0).fit_transform(votes.matrix[counted].toarray())
    tries = [KMeans(k, n_init=10, random_state=0).fit_predict(points) for k in range(2, 6)]
    return max(tries, key=lambda c: silhouette_score(points, c, sample_size=5000, random_state=0))


def polis(options):
    for file in sorted(options.data.glob("polis/*/participants-votes.csv")):
        table = pl.read_csv(file, infer_schema=False)
        for titles in (file.with_name("comments.csv"), None):
            votes = read_votes(table.drop("group-id"), items=titles)
            found = find_camps(votes)
            answers = table.select(person="participant", answer="group-id")
            both = found.members.join(answers, "person", "left", maintain_order="left")
            grouped = both["answer"].is_not_null().to_numpy()
            both = both.filter(grouped)
            print(
                f"{file.parent.name}, {'with' if titles else 'no'} statements: "
                f"{both.height} of {answers['answer'].count()} grouped people, "
                f"{found.record['camps']} camps ({found.record['verdict']}), "
                f"ARI {adjusted_rand_score(both['answer'], both['camp'].fill_null('')):.3f}, "
                f"peer {adjusted_rand_score(both['answer'], peer(votes, grouped)):.3f}"
            )


def simulated(options):
    print("table       camps    ARI   peer  right number  peer")
    for name, make, size in (("votes", conversation, 50), ("signatures", signatures, 200)):
        for camps in (2, 3, 4, 6):
            rows = []
            for seed in range(options.seed, options.seed + options.repeats):
                table, truth = make(600, size, camps, seed)
                votes = read_votes(table)
                members = find_camps(votes).members
                counted = members["counted"].to_numpy()
                truth = truth[members["person"].cast(int)][counted]
                found = members["camp"].fill_null("").to_numpy()[counted], peer(votes, counted)
                rows.append([adjusted_rand_score(truth, one) for one in found])
                rows[-1] += [len(set(one)) == camps for one in found]
            print(
                "{:11} {:5} {:6.2f} {:6.2f} {:13.0%} {:5.0%}".format(name, camps, *np.mean(rows, 0))
            )


def shuffled(options):
    tables = {}
    for file in sorted(options.data.glob("polis/*/participants-votes.csv")):
        tables[file.parent.name] = pl.read_csv(file).select("^[0-9]+$").cast(float).to_numpy()
    rng = np.random.default_rng(options.seed)
    for name, cells in tables.items():
        for way, axis in (("within items", 0), ("within people", 1), ("all cells", None)):
            frames = (pl.DataFrame(rng.permuted(cells, axis=axis)) for _ in range(options.repeats))
            found = sum(find_camps(f, min_votes=5).record["camps"] > 0 for f in frames)
            print(f"{name}, {way}: camps in {found} of {options.repeats}")
    tables = (signatures(600, 200, 1, seed)[0] for seed in range(options.repeats))
    found = sum(find_camps(table).record["camps"] > 0 for table in tables)
    print(f"signatures that follow popularity alone: camps in {found} of {options.repeats}")


def speed(options):
    with tempfile.TemporaryDirectory() as folder:
        for people in (options.people // 10, options.people):
            file = Path(folder, "votes.csv")
            long = conversation(people, 100, 3, 0, seen=0.3)[0]
            long.pivot("item", index="participant", values="vote").write_csv(file)
            for command in (
                ["camps", "-o", f"{folder}/out"],
                *(["recommend", "--by", by, "-o", f"{folder}/r.csv"] for by in ("items", "people")),
            ):
                start = time.perf_counter()
                run = [sys.executable, "-c", MEASURED, *command, file]
                out = subprocess.run(run, capture_output=True, text=True, check=True).stdout
                print(
                    f"{people:,} people, {long.height:,} votes, {' '.join(command[:-2])}: "
                    f"{time.perf_counter() - start:.1f} s, {int(out.split()[-1]) / 1024:.0f} MB"
                )
            votes = read_votes(file)
            for name, run in (("ours", find_camps), ("peer", lambda v: peer(v, v.cast >= 7))):
                start = time.perf_counter()
                run(votes)
                print(f"  grouping alone, {name}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parts = {part.__name__: part for part in (polis, simulated, shuffled, speed)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--people", type=int, default=100_000)
    options = parser.parse_args()
    parts[options.part](options)
