"""Every design goes from training through export to scoring, and learns what chance cannot."""

import random
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import transformers

import yeoron
from yeoron.training.vocabulary import learn_tokenizer


def accuracy(model, table):
    return (yeoron.score(table["text"], model=model)["label"] == table["label"]).mean()


def assert_padding_changes_nothing(model, table):
    together = yeoron.score(table["text"], model=model)["p_positive"]
    alone = [yeoron.score([text], model=model)["p_positive"][0] for text in table["text"][:4]]
    assert np.allclose(together[:4], alone, atol=0.02)


@pytest.mark.parametrize(
    "options",
    [
        ["--base", "scratch", "--pooling", "cls"],
        ["--base", "scratch", "--pooling", "mean"],
        ["--base", "scratch", "--pooling", "max"],
        ["--architecture", "mean"],
        ["--architecture", "rnn"],
    ],
    ids=" ".join,
)
def test_a_design_learns(cli, labelled_file, tmp_path, posts, options):
    result = cli("train", labelled_file, "-o", tmp_path / "model", "--epochs", 5, *options)
    assert result.code == 0, result.err
    unseen = posts(100, seed=1)
    assert accuracy(tmp_path / "model", unseen) > 0.9
    assert_padding_changes_nothing(tmp_path / "model", unseen)


@pytest.mark.parametrize("family", ["bert", "roberta", "electra", "distilbert", "gpt2"])
def test_a_transformers_folder_is_a_base(cli, labelled_file, tmp_path, posts, family):
    tokenizer = learn_tokenizer(posts(240)["text"], 300)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=32,
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "base")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(
        tmp_path / "base"
    )
    options = ["--base", tmp_path / "base", "--epochs", 6, "--pooling", "mean"]
    result = cli("train", labelled_file, "-o", tmp_path / "model", *options)
    assert result.code == 0, result.err
    unseen = posts(100, seed=1)
    assert accuracy(tmp_path / "model", unseen) > 0.9
    assert_padding_changes_nothing(tmp_path / "model", unseen)
    assert yeoron.score(["vote " * 500], model=tmp_path / "model")["label"].count() == 1


def test_only_the_recurrent_network_learns_word_order(tmp_path, posts):
    draw = random.Random(0)
    table = posts(700).select(
        "label",
        text=pl.Series(
            [
                " ".join(draw.choices(["bill", "law", "tax", "vote", "city"], k=5))
                for _ in range(700)
            ]
        )
        + pl.when(label="positive")
        .then(pl.lit(" not bad , good"))
        .otherwise(pl.lit(" not good , bad")),
    )
    scores = {}
    for architecture in ("mean", "rnn"):
        yeoron.train(table[:500], tmp_path / architecture, architecture=architecture, epochs=5)
        scores[architecture] = accuracy(tmp_path / architecture, table[500:])
    assert scores["mean"] < 0.65
    assert scores["rnn"] > 0.95


@pytest.mark.parametrize(("architecture", "header"), [("mean", "4 4\n"), ("rnn", "")])
def test_word_vectors_carry_tone_to_unseen_words(tmp_path, posts, architecture, header):
    vectors = {
        "awful": "-1 -1 1 0",
        "dire": "-1 -1 1 0",
        "wonderful": "1 1 0 -1",
        "Superb": "1 1 0 -1",
    }
    file = tmp_path / "vectors.txt"
    file.write_text(header + "".join(f"{word} {row}\n" for word, row in vectors.items()))
    table = posts(240).with_columns(
        pl.col("text")
        .str.replace("terrible|shameful", "awful")
        .str.replace("excellent|brilliant", "wonderful")
    )
    yeoron.train(table, tmp_path / "model", architecture=architecture, vectors=file, epochs=20)
    scored = yeoron.score(["dire", "superb"], model=tmp_path / "model")
    assert scored["label"].to_list() == ["negative", "positive"]


@pytest.mark.parametrize("objective", ["masked", "structural", "causal"])
def test_an_objective_lowers_its_loss_and_leaves_a_base(
    cli, labelled_file, tmp_path, posts, objective
):
    texts = "First of all " + posts(300, seed=2)["text"] + ". Then it ends with a " + "last word."
    pl.DataFrame({"text": texts}).write_parquet(tmp_path / "posts.parquet")
    before, after = yeoron.adapt(
        tmp_path / "posts.parquet", tmp_path / "base", objective=objective, base="scratch", epochs=2
    )
    assert after < 0.7 * before
    options = ["--base", tmp_path / "base", "--epochs", 6]
    result = cli("train", labelled_file, "-o", tmp_path / "model", *options)
    assert result.code == 0, result.err
    assert accuracy(tmp_path / "model", posts(100, seed=1)) > 0.9


def test_scoring_with_a_trained_model_needs_no_torch(labelled_file, tmp_path):
    yeoron.train(labelled_file, tmp_path / "model", architecture="mean")
    program = (
        "import sys, yeoron; scored = yeoron.score(['a brilliant plan'], model=sys.argv[1]); "
        "print(scored['label'][0], 'torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program, tmp_path / "model"], capture_output=True)
    assert run.stdout.split() == [b"positive", b"False"], run.stderr
