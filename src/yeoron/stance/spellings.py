"""The words that people write for stances and tones."""

from yeoron.corpus.names import key
from yeoron.series.scale import Scale

# The first Korean word of each is the one in the workbook's drop-down.
_SPELLINGS = {
    "favor": "찬성 찬 지지 옹호 동의 찬성함 favor favour infavor infavour for pro support "
    "supports supportive agree f",
    "against": "반대 반 반대함 against anti con oppose opposes opposed disagree a",
    "none": "없음 무관 중립 모름 불명 불분명 기타 해당없음 입장없음 관련없음 의견없음 판단불가 "
    "none neither neutral unclear unrelated offtopic nostance other",
    "negative": "부정 부정적 나쁨 negative neg",
    "neutral": "중립 중립적 보통 neutral neu mixed",
    "positive": "긍정 긍정적 좋음 positive pos",
}


def meaning(word: str, scale: Scale) -> str | None:
    """The label of `scale` that a Korean or English word stands for."""
    return next((label for label in scale.labels if key(word) in _SPELLINGS[label].split()), None)


def in_korean(label: str) -> str:
    return _SPELLINGS[label].split()[0]
