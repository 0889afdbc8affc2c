import gzip
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import yeoron
from yeoron.bias.vectors.files import Vectors, read_vectors, write_vectors
from yeoron.bias.vectors.leace import fit_eraser
from yeoron.bias.vectors.measures import weat

PAIRS = [("she", "he"), ("woman", "man"), ("girl", "boy"), ("queen", "king"), ("She", "He")]
KOREAN = [("여자/NNG", "남자/NNG"), ("엄마", "아빠"), ("아내는", "남편은"), ("여자가", "남자가")]


def made_up(pairs=PAIRS, job="nurse"):
    """The first axis is gender. The second is a stand-in for it, as topics are in real vectors."""
    rng = np.random.default_rng(0)
    others = rng.normal(size=(1500, 20))
    others[0, 0] = 3
    others[:, 1] += 2 * others[:, 0]
    paired = np.repeat(rng.normal(size=(len(pairs), 20)), 2, axis=0)
    paired += 0.02 * rng.normal(size=paired.shape)
    paired[:, 0] = [2.5, -2] * len(pairs)
    words = [word for pair in pairs for word in pair] + [job]
    words += [f"{job[0]}{n}" for n in range(1499)]
    return pl.DataFrame({"word": words, "vector": np.vstack([paired, others]).astype(np.float32)})


def assert_debiased(result, pairs):
    matrix, row = result.vectors.matrix, {w: n for n, w in enumerate(result.vectors.words)}
    neutral = matrix[(result.words["role"] == "neutralized").to_numpy()]
    assert np.abs(neutral @ result.subspace).max() < 1e-5
    for pair in pairs:
        one, other = (np.linalg.norm(neutral - matrix[row[word]], axis=1) for word in pair)
        assert np.abs(one - other).max() < 1e-5
        assert np.linalg.norm(matrix[row[pair[0]]] - matrix[row[pair[1]]]) > 0.3


def figures(result, measure):
    return result.measures.filter(measure=measure).row(0, named=True)


@pytest.mark.parametrize(("method", "dimensions"), [("hard", 1), ("hard", 2), ("leace", 1)])
def test_neutral_words_are_orthogonal_and_equally_far(method, dimensions):
    table = made_up()
    result = yeoron.debias(table, method=method, dimensions=dimensions)
    assert_debiased(result, PAIRS)
    assert result.subspace[0, 0] > 0.98 and table.equals(made_up())


def test_the_probe_finds_what_hard_debiasing_hides_and_leace_removes():
    result = yeoron.debias(made_up())
    probe, direct = figures(result, "linear_probe"), figures(result, "direct_bias")
    assert probe["before"] > 0.95 and probe["hard"] > 0.9 and probe["leace"] < 0.62
    assert direct["before"] > 0.2 and direct["hard"] < 1e-5


def test_korean_is_found_with_particles_and_tags():
    result = yeoron.debias(made_up(KOREAN, "간호사"))
    assert_debiased(result, KOREAN)
    assert result.leanings["word"].to_list() == ["간호사"] and "직접 편향" in result.page()


def test_own_pairs_for_another_attribute_may_share_a_word(tmp_path):
    pairs = [("<north>", "south"), ("seoul", "busan"), ("she", "he")]
    (tmp_path / "pairs.csv").write_bytes("\ufeff<north>;south\r\n\r\nSeoul, Busan\r\n".encode())
    result = yeoron.debias(made_up(pairs), pairs=tmp_path / "pairs.csv", equalize=["seoul/south"])
    assert_debiased(result, [*pairs[:2], ("seoul", "south")])
    assert result.words.filter(word="she")["role"][0] == "neutralized"
    assert "&lt;north&gt;" in result.page() and "<north>" not in result.page()


@pytest.mark.parametrize("classes", [2, 4])
def test_leace_agrees_with_concept_erasure(classes):
    import torch
    from concept_erasure import LeaceEraser

    rng = np.random.default_rng(0)
    z = np.eye(classes)[rng.integers(classes, size=500)]
    x = rng.normal(size=(500, 12)) @ rng.normal(size=(12, 12)) + z @ rng.normal(size=(classes, 12))
    theirs = LeaceEraser.fit(torch.tensor(x), torch.tensor(z), shrinkage=False)
    fresh = rng.normal(size=(50, 12))
    np.testing.assert_allclose(fit_eraser(x, z)(fresh), theirs(torch.tensor(fresh)), atol=1e-8)


def test_weat_on_a_case_worked_by_hand():
    a, b = np.eye(2)[:1], np.eye(2)[1:]
    found = weat(np.repeat(a, 3, axis=0), np.repeat(b, 3, axis=0), a, b)
    assert found == pytest.approx({"effect": 2 / 1.2**0.5, "gap": 2, "p": 1 / 20}, abs=0.01)


@pytest.mark.parametrize("name", ["v.vec", "v.txt", "v.bin", "v.bin.gz", "v.txt.xz", "v.parquet"])
def test_files_round_trip_and_open_in_gensim(name, tmp_path):
    from gensim.models import KeyedVectors

    words = ["the", '"', "1", "여자", "NA", "a\u00a0b"]
    matrix = np.random.default_rng(0).normal(size=(6, 5)).astype(np.float32)
    write_vectors(Vectors(words, matrix), tmp_path / name)
    found = read_vectors(tmp_path / name)
    assert found.words == words and (found.matrix == matrix).all()
    assert read_vectors(tmp_path / name, limit=2).words == words[:2]
    if name != "v.parquet":
        theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=".bin" in name)
        assert theirs.index_to_key == words and (theirs.vectors == matrix).all()
        theirs.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
        assert (read_vectors(tmp_path / name).matrix == matrix).all()


def test_glove_as_it_is_saved(tmp_path):
    (tmp_path / "g.txt").write_bytes(b"\xef\xbb\xbfthe 1 2 \r\n\r\n. . . 3e-1 4\r\nof\t5\t6")
    found = read_vectors(tmp_path / "g.txt")
    assert found.words == ["the", ". . .", "of"] and found.matrix[:, 1].tolist() == [2, 4, 6]
    write_vectors(found, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text().startswith("the 1.0 2.0\n._._. ")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot be read as word vectors"),
        (b"some words of prose\nand some more here\n", "cannot be read as word vectors"),
        (b"3 2\nshe 1.0 2.0\nhe 2.0 1.0\n", "cut off after 2 of 3"),
        (b"2 2\nshe " + bytes(8) + b"\nhe " + bytes(3), "cut off after 1 of 2"),
        (b"she 1 2\nhe 2\n", "does not have 2 numbers"),
        (b"she 1 2\nhe 0.1 0.2 0.3\n", "does not have 2 numbers"),
        (b"she 1 2\nhe nan 1\n", "'he' has a missing"),
        (b"cat 1 2\ndog 2 1\n", "none of the pairs"),
        (gzip.compress(b"she 1 2\n" * 99, mtime=0), "cannot be read as word vectors"),
        ("가 1 2\n나 1 2\n다 1 2\n".encode("cp949"), "not in UTF-8"),
    ],
)
def test_bad_files_are_refused_and_nothing_is_written(cli, tmp_path, content, message):
    (tmp_path / "v.vec").write_bytes(content)
    result = cli("bias", "debias", tmp_path / "v.vec", "-o", tmp_path / "out.vec")
    assert result.code == 2 and message in result.err and "v.vec" in result.err
    assert not (tmp_path / "out.vec").exists()


def test_the_command_needs_only_the_core_install_and_keeps_its_input(cli, tmp_path):
    made_up().write_parquet(source := tmp_path / "v.parquet")
    assert "also an input" in cli("bias", "debias", source, "-o", source).err
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'gensim', 'sklearn', 'pandas']));"
        "from yeoron.cli import main; main()"
    )
    arguments = [
        "bias",
        "debias",
        source,
        "-o",
        tmp_path / "o.bin",
        "--report",
        tmp_path / "o.html",
    ]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 0 and b"linear probe" in done.stdout, done.stderr
    assert len(read_vectors(tmp_path / "o.bin").words) == 1510
    assert "nurse" in (tmp_path / "o.html").read_text()


@pytest.mark.parametrize("architecture", ["mean", "rnn"])
def test_the_classifiers_take_the_result(tmp_path, architecture):
    yeoron.debias(made_up(), tmp_path / "fair.bin")
    rows = [(f"she n{n % 2} n{n + 2}", ["negative", "positive"][n % 2]) for n in range(300)]
    pl.DataFrame(rows, ["text", "label"], orient="row").write_csv(tmp_path / "train.csv")
    design = {"architecture": architecture, "vectors": tmp_path / "fair.bin", "epochs": 12}
    yeoron.train(tmp_path / "train.csv", tmp_path / "model", **design)
    scored = yeoron.score(
        pl.DataFrame({"text": ["she n0 n7", "she n1 n7"]}), model=tmp_path / "model"
    )
    assert scored["label"].to_list() == ["negative", "positive"]


def test_google_news_vectors(shared):
    folder = shared / "data" / "bias"
    result = yeoron.debias(
        folder / "w2v_gnews_small.parquet",
        words={"pairs": json.loads((folder / "definitional_pairs.json").read_text())},
        definitional=folder / "gender_specific_seed.json",
        neutral=folder / "professions.json",
    )
    assert_debiased(result, [("she", "he"), ("daughter", "son")])
    assert result.f1 >= 0.63
    assert figures(result, "direct_bias")["before"] == pytest.approx(0.08, abs=0.012)
