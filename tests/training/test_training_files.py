"""What `yeoron train` makes of people's files, and how it fails."""

import json

import polars as pl
import pytest

import yeoron
from yeoron.training import loop

QUICK = ["--architecture", "mean"]
TONES = ("negative", "neutral", "positive")


def relabel(table, **spellings):
    return table.with_columns(pl.col("label").replace_strict(spellings))


def test_files_with_different_labels_merge_into_one_corpus(cli, tmp_path, posts):
    relabel(posts(120), negative=0, positive=1).write_csv(tmp_path / "a.csv")
    korean = relabel(posts(120, TONES, 1), negative="부정", neutral="중립", positive="긍정")
    korean.write_excel(tmp_path / "b.xlsx")
    stars = relabel(posts(120, TONES, 2), negative=2, neutral=6, positive=10)
    stars.rename({"label": "평점"}).write_parquet(tmp_path / "c.parquet")
    files = [tmp_path / name for name in ("a.csv", "b.xlsx", "c.parquet")]

    result = cli("train", *files, "-o", tmp_path / "model", *QUICK)

    for mapping in ("0 → negative (60)", "중립 → neutral (40)", "10 → very positive (40)"):
        assert mapping in result.err
    assert yeoron.evaluate(posts(150, TONES, 3), model=tmp_path / "model")["macro-F1"] > 0.9
    card = (tmp_path / "model" / "CARD.md").read_text(encoding="utf-8")
    assert "b.xlsx" in card
    assert str(tmp_path) not in card


def test_five_classes_give_stars_and_tones(tmp_path, posts):
    words = pl.Series(["one", "two", "three", "four", "five"] * 60)
    table = pl.DataFrame({"text": posts(300)["text"] + " " + words, "stars": [1, 2, 3, 4, 5] * 60})
    yeoron.train(table, tmp_path / "model", classes=5, architecture="mean", learning_rate=0.02)
    scored = yeoron.score(words[:5], model=tmp_path / "model")
    assert scored["stars"].to_list() == [1, 2, 3, 4, 5]
    assert scored["label"].to_list() == ["negative", *TONES, "positive"]


def test_test_rows_and_their_repeats_are_never_trained_on(tmp_path, posts):
    secret = posts(40, seed=5).with_columns(text="zebra " + pl.col("text"))
    leaked = secret.with_columns(
        text=pl.col("text").str.to_uppercase() + "!", split=pl.lit("train")
    )
    table = pl.concat(
        [
            posts(200).with_columns(split=pl.lit("train")),
            leaked,
            secret.with_columns(split=pl.lit("Test")),
        ]
    )
    result = yeoron.train(table, tmp_path / "model", architecture="mean")
    assert result.confusion.sum() == 40
    assert "zebra" not in (tmp_path / "model" / "all.tokenizer.json").read_text(encoding="utf-8")


def test_an_interrupted_run_resumes_to_the_same_model(cli, labelled_file, tmp_path, monkeypatch):
    save = loop._save

    def save_then_stop(path, model, optimizer, best, record):
        save(path, model, optimizer, best, record)
        if record.step > 60:
            raise KeyboardInterrupt

    assert cli("train", labelled_file, "-o", tmp_path / "unbroken", *QUICK).code == 0
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_save", save_then_stop)
        assert cli("train", labelled_file, "-o", tmp_path / "resumed", *QUICK).code != 0
    assert not (tmp_path / "resumed").exists()

    assert "Resuming at step" in cli("train", labelled_file, "-o", tmp_path / "resumed", *QUICK).err
    first, second = (
        yeoron.score(labelled_file, model=tmp_path / m) for m in ("unbroken", "resumed")
    )
    assert first["p_positive"].to_list() == pytest.approx(second["p_positive"].to_list())
    assert not list(tmp_path.glob(".*"))


def test_training_stops_early_on_labels_that_mean_nothing(cli, tmp_path, posts):
    posts(400).with_columns(pl.col("label").shuffle(0)).write_csv(tmp_path / "noise.csv")
    result = cli("train", tmp_path / "noise.csv", "-o", tmp_path / "m", "--epochs", 24, *QUICK)
    assert 5 <= result.err.count("dev loss") < 12


def test_the_default_starts_from_the_shipped_model(tmp_path, posts):
    """It then knows words that the user's few rows never had."""
    yeoron.train(posts(60), tmp_path / "model", epochs=1)
    texts = ["I love this, thank you so much", "what a disgusting liar", "정말 좋아요"]
    scored = yeoron.score(texts, model=tmp_path / "model")
    assert scored["label"].to_list() == ["positive", "negative", None]
    assert scored["p_neutral"].to_list() == [0, 0, None]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda table: table.head(8), [], "too few rows"),
        (lambda table: table.filter(label="positive"), [], "only one class"),
        (lambda table: relabel(table, negative="meh", positive="yay"), [], "unknown labels"),
        (lambda table: relabel(table, negative=1, positive=2), [], "cannot tell what scale"),
        (lambda table: table.drop("label"), [], "--label-column"),
        (lambda table: table, ["--classes", 5], "no five-step scale"),
        (lambda table: table, ["--classes", 3], "too few rows are neutral"),
        (lambda table: table, ["--architecture", "rnn", "--pooling", "max"], "takes no"),
        (lambda table: table, ["--architecture", "rnn", "--vectors", "none.vec"], "word vectors"),
        (lambda table: table, ["--base", "./no/such/folder"], "cannot be loaded"),
        (lambda table: table, ["--steps", 5], "does not apply"),
    ],
)
def test_a_mistake_gets_one_clear_message(cli, tmp_path, posts, change, options, message):
    change(posts(100)).write_csv(tmp_path / "labelled.csv")
    result = cli("train", tmp_path / "labelled.csv", "-o", tmp_path / "model", *options)
    assert result.code == 2
    assert message in result.err
    assert not (tmp_path / "model").exists()


def test_a_folder_of_other_files_is_not_replaced(cli, labelled_file, tmp_path):
    result = cli("train", labelled_file, "-o", tmp_path, *QUICK)
    assert (result.code, labelled_file.exists()) == (2, True)


def test_a_damaged_or_newer_model_is_refused(cli, labelled_file, tmp_path):
    model = tmp_path / "model"
    cli("train", labelled_file, "-o", model, *QUICK)
    score = ["score", labelled_file, "--model", model, "-o", tmp_path / "scored.csv"]
    for file in [model / "all.onnx", model / "all.tokenizer.json", model / "yeoron.json"]:
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        result = cli(*score)
        assert (result.code, "is damaged" in result.err) == (2, True)
        file.write_bytes(whole)
    manifest = json.loads((model / "yeoron.json").read_bytes())
    (model / "yeoron.json").write_text(json.dumps({**manifest, "format_version": 99}))
    result = cli(*score)
    assert (result.code, "newer yeoron" in result.err) == (2, True)
