import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score

import yeoron
from yeoron.corpus import read_table
from yeoron.geometry import unit
from yeoron.sentiment import open_tone_model
from yeoron.stance import assess, open_stance_model
from yeoron.training.export import exported_weights

P = ["p_favor", "p_against", "p_none"]
POSTS = pl.DataFrame(
    {
        "title": ["여당, 도서관 야간 개방 추진"] * 3 + ["프로야구 개막전 매진", None, None, None],
        "text": [
            "도서관 야간 개방 적극 찬성합니다. 응원합니다",
            "도서관 야간 개방 결사 반대한다. 세금 낭비 하지마라",
            "  ",
            "올해는 우리 팀 투수진이 볼만하겠네",
            "I love this, longer library hours are great",
            "これは日本語の文章です",
            "👍",
        ],
    }
)


def test_the_shipped_model_was_fitted_on_the_shipped_tone_model():
    assert open_stance_model().settings["tone_model"] == open_tone_model().version


def test_the_korean_encoder_keeps_rare_words_apart():
    """A new bill is named in words that training seldom met."""
    weights = exported_weights(open_stance_model().path / "korean.onnx", "body.model.")
    vectors = unit(weights["embeddings.word_embeddings.weight"].numpy())
    assert np.linalg.norm(vectors.mean(axis=0)) < 0.25


def test_reads_plain_stances_and_keeps_every_row(cli, tmp_path):
    POSTS.write_parquet(tmp_path / "in.parquet")
    out = tmp_path / "out.parquet"
    assert (
        cli("score", tmp_path / "in.parquet", "--target", "도서관 야간 개방", "-o", out).code == 0
    )
    scored = read_table(out)
    assert scored["stance"].to_list()[:4] == ["favor", "against", None, "none"]
    assert scored["stance"].is_null().equals(scored["label"].is_null())
    assert scored.columns == [*yeoron.score(POSTS).columns, "stance", *P]
    assert np.allclose(scored.drop_nulls("stance").select(P).sum_horizontal(), 1)


@pytest.mark.parametrize("title", ["", "{} 두고 공방"])
@pytest.mark.parametrize(
    "target",
    ["원전 확대", "일회용컵 금지", "대체복무제", "주세 인상", "한동훈 출마", "군 가산점 폐지"],
)
def test_believes_a_post_that_says_its_side_outright(target, title):
    said = [f"{target}에 전적으로 찬성해요", f"저는 {target} 강력히 반대합니다!!"]
    posts = pl.DataFrame({"text": said, "title": title.format(target)})
    assert yeoron.score(posts, target=target)["stance"].to_list() == ["favor", "against"]


def test_the_same_post_takes_opposite_sides_on_the_two_camps_causes():
    post = pl.DataFrame({"text": ["민주당이 나라를 말아먹는구나 좌파 독재 정권"]})
    leads = [
        yeoron.score(post, target=target).select(pl.col("p_favor") - pl.col("p_against")).item()
        for target in ("노란봉투법", "민주당 해산")
    ]
    assert leads[0] < 0 < leads[1]


def test_a_known_english_target_is_read_by_its_own_words():
    posts = ["Every unborn baby is a gift of God #prolife", "My body, my choice #prochoice"]
    assert yeoron.score(posts, target="Abortion")["stance"].to_list() == ["against", "favor"]
    assert yeoron.score(posts, target="abortion ban")["stance"].to_list() == ["favor", "against"]


def test_reports_quote_the_figure_of_the_test_targets(shared):
    test = pl.read_parquet(shared / "data/labelled/ko_politics_stance.parquet").filter(split="test")
    told = pl.concat(
        yeoron.score(rows.select("text", "title", truth="stance"), target=target)
        for (target,), rows in test.group_by("target")
    ).drop_nulls("stance")
    measured = 100 * f1_score(told["truth"], told["stance"], average="macro")
    quoted = {row["language"]: row["value"] for row in open_stance_model().settings["measured"]}
    assert quoted["korean"] == pytest.approx(measured, abs=0.7)


def test_an_angry_post_can_be_in_favor():
    post = {"title": ["특검, 김건희 구속영장 청구"], "text": ["김건희 당장 구속해라 역겨운 국짐당"]}
    row = yeoron.score(pl.DataFrame(post), target="김건희 구속").row(0, named=True)
    assert (row["label"], row["stance"]) == ("negative", "favor")


@pytest.mark.parametrize(
    ("target", "turned"),
    [("야간 개방", "야간 개방 철회"), ("library hours", "Ban on library hours")],
)
def test_a_reversed_target_swaps_the_sides(target, turned):
    posts = POSTS.head(2) if "개방" in target else POSTS.slice(4, 1)
    one, other = (yeoron.score(posts, target=name) for name in (target, turned))
    assert np.allclose(one.select(P), other.select("p_against", "p_favor", "p_none"))


def test_a_post_gets_the_same_answer_in_any_company():
    together = yeoron.score(POSTS, target="야간 개방").drop_nulls("stance")
    alone = [yeoron.score(post, target="야간 개방") for post in POSTS.iter_slices(1)]
    assert np.allclose(
        together.select(P), pl.concat(alone).drop_nulls("stance").select(P), atol=0.03
    )


def test_binary_tones_leave_stance_as_it_is():
    usual, binary = (yeoron.score(POSTS, target="개방", binary=flag) for flag in (False, True))
    assert usual.select(P).equals(binary.select(P))


def test_without_labels_the_interval_is_wide_and_names_no_leader(comments):
    found = assess(comments([0.4]).drop("stance"), target="공원 조성").stance
    assert found.basis == "unseen"
    assert found.lead["high"] - found.lead["low"] > 0.6
    assert found.ahead is None
    assert 30 <= found.labels_needed <= 100


def test_nothing_to_score_gives_the_columns_and_no_shares():
    assert yeoron.score([], target="x").columns[-4:] == ["stance", *P]
    assert assess(["", None], target="x").stance is None


@pytest.mark.parametrize("target", ["", " ?! ", "가" * 301])
def test_a_target_must_name_something(target):
    with pytest.raises(yeoron.YeoronError, match="--target must name"):
        yeoron.score(["좋다"], target=target)


def test_a_target_is_not_a_pattern():
    assert yeoron.score(["a (b"], target="(b [c* \\")["stance"].count() == 1
