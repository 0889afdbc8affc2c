import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU

from yeoron.discourse.bleu import compare, tokens_of
from yeoron.discourse.campaigns import find_campaigns
from yeoron.discourse.candidates import candidate_pairs
from yeoron.discourse.similarity import encoder_version, open_similarity_model

MESSAGES = [
    "소급 적용은 명백한 위헌입니다 임대인도 국민이니 재산권을 침해하는 법을 즉각 철회하십시오",
    "The council must reverse these cuts to bus routes before winter leaves older people stranded",
]
REWORDED = [
    "심야 버스 노선을 줄이면 야간 노동자는 집에 갈 방법이 없습니다. 감축 계획을 취소하십시오.",
    "시청은 감축 계획 당장 취소하라. 심야 버스 노선 줄이면 야간 노동자들은 집에 어떻게 가나",
    "야간 노동자가 집에 갈 방법은 심야 버스뿐입니다. 노선 감축 계획을 시청이 취소해 주세요.",
    "집에 갈 방법이 없는 야간 노동자는 어쩌라고 심야 버스 노선을 줄이나요? 감축 계획을 취소하세요",
    "노선 감축 계획을 취소해야 합니다. 심야 버스를 줄이면 야간 노동자는 집에 갈 길이 없어요.",
]
sentences = st.lists(st.sampled_from(["the", "bill", "is", "bad", "법", "반", "대"]), max_size=25)


def unrelated(count, seed=0):
    rng = random.Random(seed)
    words = ["".join(chr(0xAC00 + 28 * rng.randrange(399)) for _ in range(3)) for _ in range(900)]
    return [" ".join(rng.choices(words, k=rng.randint(3, 20))) for _ in range(count)]


def edited(message, rng):
    words = message.split()
    words[rng.randrange(len(words))] = rng.choice(["정말", "really", "", "!!"])
    return " ".join(words) + rng.choice(["", ".", " ㅋㅋ", " #tag", " https://example.org/a"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(sentences, sentences, sentences)
def test_bleu_agrees_with_sacrebleu(first, second, shared):
    a, b = " ".join(first + shared), " ".join(shared + second)
    oracle = BLEU(tokenize="none", smooth_method="none")
    expected = min(oracle.corpus_score([x], [[y]]).score for x, y in ((a, b), (b, a)))
    assert 100 * compare(a, b).bleu == pytest.approx(expected, abs=1e-6)


def test_korean_is_compared_whatever_its_spacing():
    assert tokens_of("임대차 3법, OK?") == tokens_of("임대 차3 법 ok") == [*"임대차3법", "ok"]


def test_edited_copies_are_grouped_and_nothing_else_is():
    rng = random.Random(0)
    copies = [
        edited(message, rng)
        for message, size in zip(MESSAGES, (30, 12), strict=True)
        for _ in range(size)
    ]
    found = find_campaigns(pl.Series(copies + unrelated(3_000)))
    assert found.to_list() == [1] * 30 + [2] * 12 + [None] * 3_000


def test_reworded_copies_need_the_learned_similarity():
    texts = pl.Series(REWORDED + unrelated(200))
    assert find_campaigns(texts, reworded=False).count() == 0
    assert find_campaigns(texts).to_list() == [1] * 5 + [None] * 200


def test_the_similarity_was_trained_over_the_shipped_encoder():
    # If this fails, run: python -m yeoron.training.similarity ../shared/data
    assert open_similarity_model().settings["encoder"] == encoder_version()


def test_stock_phrases_and_small_groups_are_not_campaigns():
    stock = [
        "삼가 고인의 명복을 빕니다",
        "Thoughts and prayers",
        "ㅋㅋ" * 30,
        "👍",
        "반대합니다 " * 9,
    ]
    added_to = [f"삼가 고인의 명복을 빕니다 {words[:15]}" for words in unrelated(50)]
    tagged = [f"no {number} #one #two #three #four #five #six #seven #eight" for number in range(9)]
    texts = stock * 40 + added_to + tagged + MESSAGES * 4
    assert find_campaigns(pl.Series(texts)).count() == 0


def test_a_huge_campaign_costs_pairs_in_proportion_to_its_size():
    texts = pl.Series(f"{MESSAGES[0]} {number}" for number in range(2_000))
    assert candidate_pairs(texts).height < 100 * len(texts)
    assert find_campaigns(texts).to_list() == [1] * 2_000
