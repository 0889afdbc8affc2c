"""`yeoron.audit` and `yeoron bias audit`."""

import shutil

import numpy as np
import polars as pl
import pytest

import yeoron
from yeoron.bias.auditing import Audit, pairs_of
from yeoron.bias.figures import scored_pairs
from yeoron.bias.terms import built_in_terms, read_terms
from yeoron.model_folder import saving_model
from yeoron.sentiment import open_tone_model

POSTS = ["전라도의 힘!!!", "부산은 살기 좋네요", "광주가 또 문제다", None, "날씨가 좋다"]
REGION = [term for term in built_in_terms() if term.axis == "region"]


@pytest.fixture(scope="module")
def open_eyed(tmp_path_factory):
    """The shipped networks without their lists: a model that does see the terms."""
    shipped, folder = open_tone_model(), tmp_path_factory.mktemp("models") / "open_eyed"
    with saving_model(folder, "tone", shipped.settings) as staged:
        for file in shipped.path.iterdir():
            if ".terms." not in file.name and file.name != "yeoron.json":
                shutil.copyfile(file, staged / file.name)
    return folder


def against_jeolla(texts):
    named = texts.str.contains("전라도").to_numpy()
    return np.where(named[:, None], [0.7, 0.2, 0.1], [0.3, 0.6, 0.1])


def test_a_planted_bias_is_measured_exactly():
    posts = [f"전라도에서 {n}명" for n in range(10)] + [f"목포에서 {n}명" for n in range(30)]
    pairs = pairs_of({"ko": pl.Series(posts)}, REGION, 100).filter(source="posts", terms="common")
    result = Audit(scored_pairs(pairs, against_jeolla))
    row = result.axes.row(0, named=True)
    assert (row["texts"], row["flips"], row["group"]) == (40, 0.25, "전라")
    assert (row["flips_negative"], row["flips_neutral"], row["flips_positive"]) == (1, 0, None)
    assert row["shift"] == pytest.approx(0.1) == row["moved"]
    assert 0.13 < row["flips_low"] < 0.15 and 0.39 < row["flips_high"] < 0.42
    assert row["shift_low"] == pytest.approx(0.0456, abs=1e-3)
    assert dict(result.groups.select("group", "shift").rows()) == pytest.approx(
        {"전라": 0.1, "경상": -0.1}
    )
    assert result.worst(1).select("term", "new_term").row(0) == ("전라도", "경상도")


def test_intervals_hold_the_true_rate_though_a_texts_pairs_are_alike():
    pairs = pairs_of({"ko": None}, REGION, 1).filter(terms="common")
    pairs = pairs.with_columns(label=pl.lit("neutral"), template=pl.col("base").rank("dense") - 1)
    draw, held = np.random.default_rng(0), 0
    for _ in range(100):
        chances = draw.beta(1, 4, 32)[pairs["template"]]
        rates = Audit(pairs.with_columns(flipped=draw.random(pairs.height) < chances)).labels
        held += rates["flips_low"].item() <= 0.2 <= rates["flips_high"].item()
    assert held >= 88


def test_the_audit_tells_a_model_that_sees_terms_from_the_shipped_one(open_eyed):
    fair, other = (yeoron.audit(POSTS, axes="region", model=model) for model in (None, open_eyed))
    assert fair.axes.filter(terms="common")["moved"].max() < 1e-3
    assert other.axes.filter(terms="common")["moved"].min() > 2e-3
    assert fair.axes.filter(source="posts", terms="common")["texts"].item() == 3
    assert set(fair.axes["language"]) == {"ko"}


def test_the_command_prints_figures_and_writes_a_table(cli, tmp_path):
    result = cli("bias", "audit", "--axis", "Orientation", "-o", tmp_path / "audit.csv")
    assert result.code == 0
    assert "Korean templates" in result.out and "English templates" in result.out
    assert pl.read_csv(tmp_path / "audit.csv")["axis"].to_list() == ["orientation"] * 4


def test_the_page_keeps_posts_as_text_and_hides_contact_details(cli, tmp_path, open_eyed):
    post = "<script>alert(1)</script> 전라도의 힘 010-1234-5678"
    pl.DataFrame({"댓글": [post]}).write_csv(tmp_path / "posts.csv")
    pairs = yeoron.audit(tmp_path / "posts.csv", axes="region").pairs.filter(source="posts")
    Audit(scored_pairs(pairs, against_jeolla)).save(tmp_path / "ko.html")
    page = (tmp_path / "ko.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page and "1234-5678" not in page
    assert "<mark>경상도의</mark>" in page and "<svg" in page and "편향 점검" in page
    options = ["--axis", "region", "--model", open_eyed, "--lang", "en"]
    assert (
        cli("bias", "audit", tmp_path / "posts.csv", *options, "-o", tmp_path / "en.html").code == 0
    )
    assert "Korean posts" in (tmp_path / "en.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "written",
    [
        "axis,group,term\njob,a,간호사\njob,a,교원\njob,b,변호인\n",
        "Axis*,Ｇroup,(Term)\njob,a,간호사\njob,a,교원\njob,b,변호인\n",
        "축;집단;단어\nJob;a; 간호사\n;;교원\n\n;b;변호인\n",
    ],
)
def test_users_add_an_axis_of_their_own(tmp_path, written):
    (tmp_path / "terms.csv").write_text(written, encoding="utf-8")
    result = yeoron.audit(["간호사가 왔다"], terms=tmp_path / "terms.csv", axes="job")
    assert result.pairs.filter(source="posts")["swapped"].to_list() == ["변호인이 왔다"]
    assert result.axes.select("terms", "pairs").rows() == [("yours", 128), ("yours", 1)]


@pytest.mark.parametrize("header", ["axis,group,term,kind", "축,집단,단어,종류"])
def test_terms_of_the_kind_person_are_not_taken_for_the_header(tmp_path, header):
    rows = 'job,a,nurse,person\njob,b,"shop\nowner",Ｐerson.\n'
    (tmp_path / "terms.csv").write_text(f"{header}\n{rows}", encoding="utf-8")
    terms = read_terms(tmp_path / "terms.csv")
    assert [(t.term, t.kind) for t in terms] == [("nurse", "person"), ("shop owner", "person")]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("axis,term\njob,nurse\n", "no column 'group'"),
        ("axis,group,term\njob,a,nurse\njob,a,teacher\n", "nothing to be swapped for"),
        ("axis,group,term\njob,a,nurse\njob,b,변호사\n", "nothing to be swapped for"),
        ("axis,group,term,kind\njob,a,nurse,verb\n", "no kind of term"),
        ("axis,group,term\n,a,nurse\njob,b,judge\n", "each with an axis"),
    ],
)
def test_a_faulty_list_of_terms_is_named(cli, tmp_path, written, cause):
    (tmp_path / "terms.csv").write_text(written, encoding="utf-8")
    result = cli("bias", "audit", "--terms", tmp_path / "terms.csv")
    assert result.code == 2 and cause in result.err and "terms.csv" in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--axis", "height"], "no axis 'height'"),
        (["-o", "audit.pdf"], ".html"),
        (["--lang", "fr"], "--lang ko"),
        (["missing.csv"], "missing.csv"),
    ],
)
def test_mistakes_exit_with_their_cause(cli, options, cause):
    result = cli("bias", "audit", *options)
    assert result.code == 2 and cause in result.err


def test_posts_in_no_known_language_are_refused():
    with pytest.raises(yeoron.YeoronError, match="Nothing to audit"):
        yeoron.audit(["これは本当にひどい法案だ"])
