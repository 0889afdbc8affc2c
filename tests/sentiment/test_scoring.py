"""The shipped model, through `yeoron.score` and `yeoron score`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yeoron
from yeoron.model_folder import SHIPPED
from yeoron.sentiment import embed

PROBABILITIES = ["p_negative", "p_neutral", "p_positive"]
PLAIN = {
    "의원님 정말 감사합니다. 끝까지 응원하겠습니다": "positive",
    "이런 엉터리 법을 만들다니 정말 한심하고 화가 난다": "negative",
    "국회, 내일 본회의서 예산안 논의 예정": "neutral",
    "What a wonderful result, thank you all so much!": "positive",
    "This bill is a disgrace and they should be ashamed": "negative",
    "The committee meets on Tuesday at 10am": "neutral",
}


def test_plain_posts_get_their_tone():
    scored = yeoron.score(list(PLAIN))
    assert dict(scored.select("text", "label").rows()) == PLAIN


def test_every_row_comes_back_in_order_with_nulls_where_it_cannot_be_scored():
    texts = ["최악이다", "", None, "これは本当にひどい法案だ", "최악이다", "   ", "😡😡"]
    scored = yeoron.score(pd.DataFrame({"id": range(7), "댓글": texts}))
    assert scored["id"].to_list() == list(range(7))
    assert scored["label"].to_list() == ["negative", None, None, None, "negative", None, "negative"]
    assert scored["p_neutral"].is_null().to_list() == scored["label"].is_null().to_list()


def test_one_hangul_syllable_does_not_make_a_foreign_post_korean():
    posts = [
        "これは本当にひどい法案だと思います 헐",
        "Это ужасный закон 헐",
        "李 대통령 정말 최악이다",
    ]
    assert yeoron.score(posts)["label"].to_list() == [None, None, "negative"]


def test_states_are_alike_alone_and_together_and_apart_by_language():
    texts = pl.Series([*PLAIN, *PLAIN, "The committee meets again. " * 60])
    states = embed(texts)
    assert np.allclose(
        states, np.vstack([embed(texts[row : row + 1]) for row in range(13)]), atol=0.05
    )
    assert np.array_equal(states[:6], states[6:12])
    assert states[0] @ states[1] != 0 == states[0] @ states[3]


@pytest.mark.parametrize("texts", [[], [None], [""]])
def test_nothing_to_score_is_no_error(texts):
    scored = yeoron.score(texts)
    assert (scored.height, scored["label"].count()) == (len(texts), 0)


def test_binary_takes_the_likelier_of_negative_and_positive():
    three, two = yeoron.score(list(PLAIN)), yeoron.score(list(PLAIN), binary=True)
    expected = three["p_positive"] / (three["p_positive"] + three["p_negative"])
    assert np.allclose(two["p_positive"], expected)
    assert two["label"].to_list() == ["positive" if p > 0.5 else "negative" for p in expected]


def test_the_users_own_labels_are_kept(cli, tmp_path):
    pl.DataFrame({"text": ["최고예요 감사합니다"], "Label": ["mine"]}).write_csv(
        tmp_path / "in.csv"
    )
    assert cli("score", tmp_path / "in.csv", "-o", tmp_path / "out.xlsx").code == 0
    written = pl.read_excel(tmp_path / "out.xlsx")
    assert written.select("Label_input", "label").row(0) == ("mine", "positive")


def test_links_and_account_names_change_nothing():
    scored = yeoron.score(["@lovely_joy see this https://a.example/great", "@hate_u see this"])
    assert scored["p_positive"].n_unique() == 1


WORDS = [word for text in PLAIN for word in text.split()] + ["ㅋㅋㅋ", "😂", "\0", "!?", "李"]
POSTS = st.lists(st.sampled_from(WORDS), max_size=150).map(" ".join) | st.text(max_size=30)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(POSTS, min_size=2, max_size=6))
def test_a_post_gets_the_same_answer_in_any_company(texts):
    together = yeoron.score(texts).select(PROBABILITIES).to_numpy()
    alone = np.vstack([yeoron.score([text]).select(PROBABILITIES).to_numpy() for text in texts])
    assert np.allclose(together, alone, atol=0.01, equal_nan=True)
    assert np.allclose(together[~np.isnan(together[:, 0])].sum(axis=1), 1)


def test_the_shipped_model_is_within_its_size():
    assert sum(file.stat().st_size for file in (SHIPPED / "tone").iterdir()) <= 30_000_000


@pytest.mark.parametrize(
    ("name", "kind", "metric", "least"),
    [
        ("nsmc_test", None, "accuracy", 0.89),
        ("kodoli", None, "macro-F1", 0.75),
        ("ko_politics_tone", "comment", "macro-F1", 0.66),
        ("ko_politics_tone", "headline", "macro-F1", 0.58),
        ("tweeteval_sentiment", None, "macro-recall", 0.66),
    ],
)
def test_quality_on_public_test_splits(shared, name, kind, metric, least):
    table = pl.read_parquet(shared / "data" / "labelled" / f"{name}.parquet")
    result = yeoron.evaluate(table.filter(kind=kind) if kind else table)
    assert result[metric] >= least
    assert kind != "comment" or result["calibration error"] <= 0.05


def test_mean_probabilities_come_near_the_shares_of_random_political_comments(shared):
    table = pl.read_parquet(shared / "data" / "labelled" / "ko_politics_tone.parquet")
    drawn = table.filter(split="test", kind="comment", sample="random")
    assert yeoron.evaluate(drawn)["calibration error"] <= 0.05
    labelled = (drawn["label"] == "negative").mean()
    assert yeoron.score(drawn["text"])["p_negative"].mean() == pytest.approx(labelled, abs=0.06)
