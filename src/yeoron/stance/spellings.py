"""The words that people write for stances and tones."""

from yeoron.corpus.names import key
from yeoron.sentiment.classes import TONES, fold_label
from yeoron.sentiment.labelled import level_of
from yeoron.series.scale import TONE, Scale

# The first Korean word of each is the one in the workbook's drop-down.
_SPELLINGS = {
    "favor": "찬성 찬 지지 옹호 동의 찬성함 favor favour infavor infavour for pro support "
    "supports supportive agree f",
    "against": "반대 반 반대함 against anti con oppose opposes opposed disagree a",
    "none": "없음 무관 중립 모름 불명 불분명 기타 해당없음 입장없음 관련없음 의견없음 판단불가 "
    "none neither neutral unclear unrelated offtopic nostance other",
}
_TONES_IN_KOREAN = {"negative": "부정", "neutral": "중립", "positive": "긍정"}


def meaning(word: str, scale: Scale) -> str | None:
    """The label of `scale` that a Korean or English word stands for."""
    if scale == TONE:
        return fold_label(level_of(key(word)) or "", TONES)
    return next((label for label, words in _SPELLINGS.items() if key(word) in words.split()), None)


def in_korean(label: str) -> str:
    return _TONES_IN_KOREAN.get(label) or _SPELLINGS[label].split()[0]
