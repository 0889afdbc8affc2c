import subprocess
import sys

import numpy as np
import openpyxl
import polars as pl
import pytest

import yeoron
from yeoron.corpus import read_table
from yeoron.stance import assess, label, labelled_targets

TARGET = "공원 조성"
KOREAN = {"favor": "찬성", "against": "반대", "none": "없음"}


def filled(sample, posts):
    truth = posts.select("text", "stance")
    return sample.drop("stance").join(truth, "text", maintain_order="left")


def test_a_workbook_filled_in_part_in_korean_teaches_and_corrects(cli, tmp_path, comments):
    posts, book = comments([0.6, 0.6, 0.6]), tmp_path / "sample.xlsx"
    posts.drop("stance").write_csv(tmp_path / "posts.csv")
    command = ("label", tmp_path / "posts.csv", "--target", TARGET, "-n", 80, "-o", book)
    assert cli(*command).code == 0
    opened = openpyxl.load_workbook(book)
    assert opened.active.data_validations.dataValidation[0].formula1 == '"찬성,반대,없음"'
    truth = dict(posts.select("text", "stance").rows())
    for text, _, stance, *_ in list(opened.active.rows)[1:61]:
        stance.value = KOREAN[truth[text.value]]
    opened.save(book)

    saved = book.read_bytes()
    assert cli(*command).code == 2
    assert cli("score", tmp_path / "posts.csv", "--labels", book, "-o", book).code == 2
    assert book.read_bytes() == saved

    found = assess(posts.drop("stance"), target=TARGET, labels=book)
    assert (found.posts["stance"] == posts["stance"]).mean() > 0.9
    assert (found.stance.basis, found.stance.labels_sampled) == ("sample", 60)
    assert found.stance.period["favor"]["low"] < 0.6 < found.stance.period["favor"]["high"]
    assert found.stance.ahead == "favor"
    assert not found.stance.model_labelled


def test_the_sample_is_of_the_matching_comments_and_grows_from_the_top(comments):
    posts = comments([0.4, 0.4]).with_columns(
        kind=pl.when(pl.int_range(pl.len()) < 10).then(pl.lit("news")).otherwise(pl.lit("post"))
    )
    small, large = (label(posts, target=TARGET, n=n, match="바람개비") for n in (10, 500))
    assert small["text"].equals(large["text"].head(10))
    assert large["text"].n_unique() == 70
    assert small["weight"].sum() == 70
    assert small["stance"].count() == 0
    assert label(posts.drop("date"), n=5).columns[:3] == ["text", "title", "label"]


def test_only_a_random_sample_of_these_posts_corrects_shares(comments):
    posts = comments([0.4] * 4)
    sample = filled(label(posts, target=TARGET, n=100), posts)
    of_one_day = filled(label(posts.head(100), target=TARGET, n=50), posts)

    def basis(posts, labels):
        return assess(posts.drop("stance"), target=TARGET, labels=labels).stance.basis

    assert basis(posts.head(200), sample) == "sample"
    assert basis(posts, sample.drop("title").head(40)) == "sample"
    assert basis(posts, sample.select("text", "stance")) == "unseen"
    assert basis(posts, sample.head(5)) == "unseen"
    assert basis(posts, of_one_day) == "unseen"
    assert basis(comments([0.4] * 4, seed=1), sample) == "unseen"


def test_a_planted_shift_keeps_its_size(comments):
    posts = comments([0.2, 0.6], a_day=600, doubt=0.5)
    sample = filled(label(posts, target=TARGET, n=300), posts)
    found = assess(posts.drop("stance"), target=TARGET, labels=sample)
    days = found.posts.group_by("date").agg(pl.mean("adjusted_favor", "p_favor")).sort("date")
    assert days["p_favor"].diff()[1] < 0.32
    assert days["adjusted_favor"].diff()[1] == pytest.approx(0.4, abs=0.06)
    assert days["adjusted_favor"].mean() == pytest.approx(found.stance.period["favor"]["share"])


def test_tone_labels_adapt_and_correct_tone(comments):
    tones = {"favor": "긍정", "against": "Negative", "none": " neutral "}
    posts = comments([0.6, 0.6]).with_columns(label=pl.col("stance").replace(tones)).drop("stance")
    labels = posts.sample(80, seed=0).with_columns(weight=2.5)
    found = assess(posts.drop("label"), labels=labels)
    assert found.stance is None
    assert found.tone.period["positive"]["low"] < 0.6 < found.tone.period["positive"]["high"]
    assert (found.posts["label"] == "positive").mean() == pytest.approx(0.6, abs=0.1)
    binary = yeoron.score(posts.drop("label"), labels=labels, binary=True)
    assert binary["p_neutral"].max() == 0


def test_spelling_and_other_targets_change_nothing(comments):
    posts = comments([0.4], a_day=30)
    labels = posts.select("text", "stance", target=pl.lit(TARGET))
    spelled = {"favor": "In Favour.", "against": " 반 대", "none": "ＮＯＮＥ"}
    other = labels.with_columns(target=pl.lit("다른 법안"), stance=pl.lit("favor"))
    messy = pl.concat([other, labels.with_columns(pl.col("stance").replace(spelled))])
    one, two = (
        yeoron.score(["바람개비", "돌멩이"], target=TARGET, labels=table)
        for table in (labels, messy.rename({"stance": "Label"}))
    )
    assert np.allclose(one["p_favor"], two["p_favor"])
    assert labelled_targets(messy) == ["다른 법안", TARGET]


def test_the_same_words_may_take_opposite_sides_under_two_headlines():
    praise = [
        "맞는 말씀입니다",
        "옳은 말이다 응원합니다",
        "속이 시원하네요 잘한다",
        "정말 공감합니다",
    ]
    abuse = ["헛소리 그만해라", "한심한 소리 하네", "말도 안 되는 궤변이다", "입 좀 다물어라"]
    sides = {"시장, 조성 서두르자": ("favor", "against"), "의장, 조성 멈춰야": ("against", "favor")}
    posts = pl.DataFrame(
        {"title": title, "text": f"{text} {number}", "stance": stance, "taught": number < 8}
        for title, stances in sides.items()
        for texts, stance in zip((praise, abuse), stances, strict=True)
        for text in texts
        for number in range(10)
    )
    new = posts.filter(~pl.col("taught"))
    told = yeoron.score(new.drop("stance"), target=TARGET, labels=posts.filter("taught"))
    assert (told["stance"] == new["stance"]).mean() > 0.9


def test_one_label_is_kept_as_given():
    labels = pl.DataFrame({"text": ["정말 싫다"], "stance": ["찬성"]})
    assert yeoron.score(["정말 싫다"], target=TARGET, labels=labels)["p_favor"][0] == 1


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("text,stance\n좋다,아마도\n", "cannot tell what is meant by '아마도'"),
        ("text,stance\n좋다,\n", "no row with both a text and a label"),
        ("text,memo\n좋다,favor\n", "no column of labels"),
        ("text,stance,target\n좋다,favor,다른 법안\n", "stances on '다른 법안'"),
        ("text,stance,weight\n좋다,favor,-1\n", "numbers above 0"),
        ("text,stance,format_version\n좋다,favor,2\n", "newer yeoron"),
    ],
)
def test_bad_labels_get_one_message(cli, tmp_path, content, told):
    posts, labels = tmp_path / "posts.csv", tmp_path / "labels.csv"
    posts.write_text("text\n좋다\n", "utf-8")
    labels.write_text(content, "utf-8")
    result = cli("score", posts, "--target", TARGET, "--labels", labels, "-o", tmp_path / "o.csv")
    assert result.code == 2
    assert told in result.err
    assert "labels.csv" in result.err


def test_a_formula_in_a_post_stays_text(tmp_path):
    posts = pl.DataFrame({"text": ["=SUM(A1) 좋다", "@home 싫다"]})
    for name in ("s.xlsx", "s.csv"):
        label(posts, tmp_path / name, target=TARGET)
        assert set(read_table(tmp_path / name)["text"]) == set(posts["text"])
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "s.xlsx").active["A"]} == {
        "s"
    }


def test_adapting_needs_no_torch():
    code = (
        "import sys, polars as pl, yeoron;"
        "labels = pl.DataFrame({'text': ['굿'], 'stance': ['찬성']});"
        "yeoron.score(['좋다'], target='법', labels=labels);"
        "assert not {'torch', 'openai'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
