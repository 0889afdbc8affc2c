"""Debiasing on the lists of Bolukbasi et al. and Caliskan et al., which the product does not ship.

python benchmarks/vectors.py quality ../shared/data
python benchmarks/vectors.py speed [--words 200000]
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import torch
from concept_erasure import LeaceEraser
from gensim.models import KeyedVectors
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

import yeoron
from yeoron.bias.vectors.files import Vectors, read_vectors, write_vectors
from yeoron.bias.vectors.leace import fit_eraser
from yeoron.geometry import unit


def quality(options):
    folder = options.data / "bias"
    file = folder / "w2v_gnews_small.parquet"
    lists = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    sets, tests = lists["weat"]["sets"], lists["weat"]["tests"]
    weat = {n: {s.lower(): sets[tests[n][s]] for s in "XYAB"} for n in ("weat7", "weat8")}
    seeds, pairs = lists["gender_specific_seed"], lists["definitional_pairs"]
    own = {"pairs": pairs, "definitional": seeds, "neutral": lists["professions"], "weat": weat}
    old = read_vectors(file)
    row = {word: number for number, word in enumerate(old.words)}

    result = yeoron.debias(file, words={"pairs": pairs, "definitional": seeds}, folds=10)
    listed = result.words["role"].is_in(["listed", "equalized"]).to_numpy()
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    peer = cross_val_predict(LinearSVC(), old.matrix, listed, cv=folds, method="decision_function")
    best = max(f1_score(listed, peer > cut) for cut in np.linspace(-0.8, 0, 17))
    print(
        f"F1 over ten folds, on {listed.sum()} listed words: {result.f1:.3f}; linear SVM "
        f"{f1_score(listed, peer > 0):.3f}, or {best:.3f} at its best threshold"
    )

    result = yeoron.debias(file, words=own | {"equalize": lists["equalize_pairs"]})
    new = result.vectors.matrix
    neutral = new[(result.words["role"] == "neutralized").to_numpy()]
    both = [[row[a], row[b]] for a, b in pairs + lists["equalize_pairs"] if a in row and b in row]
    one, other = new[np.array(both).T]
    uneven = np.abs(2 * neutral @ (one - other).T - (one**2).sum(1) + (other**2).sum(1)).max()
    print(
        f"{len(neutral):,} neutralized words: largest cosine with the direction "
        f"{np.abs(neutral @ result.subspace).max():.1e}, largest difference in squared distance "
        f"to the words of {len(both)} pairs {uneven:.1e}"
    )
    with pl.Config(tbl_rows=30, float_precision=3):
        print(result.measures)
    jobs = [row[job] for job, *_ in lists["professions"] if job in row and job not in seeds]
    before, after = (
        np.abs(unit(matrix[jobs]) @ result.subspace).mean()
        for matrix in (old.matrix, yeoron.debias(file).vectors.matrix)
    )
    print(f"Built-in lists, on the paper's direction and occupations: {before:.3f} to {after:.3f}")

    x = unit(old.matrix).astype(np.float64)
    z = x @ result.subspace
    for name, settings in (("no shrinkage", {"shrinkage": False}), ("its defaults", {})):
        theirs = LeaceEraser.fit(torch.tensor(x), torch.tensor(z), **settings)(torch.tensor(x))
        gap = np.abs(fit_eraser(x, z)(x) - theirs.numpy()).max()
        print(f"LEACE against concept-erasure with {name}: largest difference {gap:.1e}")


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def speed(options):
    real = read_vectors(options.data / "bias" / "w2v_gnews_small.parquet")
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for count in (options.words // 10, options.words):
            rows = np.arange(count) % len(real.words)
            words = [real.words[r] + "_" * (n // len(real.words)) for n, r in enumerate(rows)]
            noise = 0.03 * rng.standard_normal((count, 300), np.float32)
            write_vectors(Vectors(words, real.matrix[rows] + noise), f"{folder}/in.bin")
            whole = seconds(yeoron.debias, f"{folder}/in.bin", f"{folder}/out.bin")
            print(f"{count:,} words: debias, from file to file, {whole:.1f} s")
        text, theirs = f"{folder}/real.vec", KeyedVectors(300)
        theirs.add_vectors(real.words, real.matrix)
        for name, ours, peer in (
            ("write", (write_vectors, real, text), (theirs.save_word2vec_format, text)),
            ("read", (read_vectors, text), (KeyedVectors.load_word2vec_format, text)),
        ):
            print(f"{name} text: {seconds(*ours):.2f} s, gensim {seconds(*peer):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=["quality", "speed"])
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--words", type=int, default=200_000)
    options = parser.parse_args()
    {"quality": quality, "speed": speed}[options.part](options)
