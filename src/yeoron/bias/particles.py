"""Korean particles take one form after a consonant and another after a vowel: 남성이, 남자가."""

import re

_FIRST_SYLLABLE, _SYLLABLES, _FINALS, _RIEUL = 0xAC00, 11172, 28, 8
# How letters and digits end when read aloud: L, R, 1, 7 and 8 in ㄹ; the rest in another consonant.
_SPOKEN_FINALS = {**dict.fromkeys("LR178", _RIEUL), **dict.fromkeys("MN036", 1)}

# After a consonant, and after a vowel. These two groups differ in whether more may follow.
_CLOSING = {
    "이": "가",
    "은": "는",
    "을": "를",
    "아": "야",
    "이다": "다",
    "이고": "고",
    "이지": "지",
}
_CLOSING |= {
    "이" + end: end for end in ("나", "야", "네", "냐", "니", "면", "며", "여", "요", "죠", "란")
}
_OPEN = {"과": "와", "으로": "로", "이었": "였", "이에요": "예요"}
_OPEN |= {
    "이" + end: end
    for end in (
        "랑",
        "라",
        "든",
        "나마",
        "잖",
        "지만",
        "니까",
        "구나",
        "면서",
        "다고",
        "다가",
        "냐고",
        "네요",
    )
}
_AFTER_CONSONANT = {vowel: consonant for consonant, vowel in (_CLOSING | _OPEN).items()}
_AFTER_VOWEL = _CLOSING | _OPEN


def _either(forms: dict[str, str]) -> str:
    return "|".join(sorted({*forms, *forms.values()}, key=len, reverse=True))


_PARTICLE = re.compile(rf"(?:{_either(_CLOSING)})(?![가-힣])|{_either(_OPEN)}")


def _final(word: str) -> int:
    """The last consonant's number in the syllable table, and 0 after a vowel."""
    place = ord(word[-1]) - _FIRST_SYLLABLE
    return place % _FINALS if 0 <= place < _SYLLABLES else _SPOKEN_FINALS.get(word[-1].upper(), 0)


def attach(word: str, rest: str) -> str:
    """Join a word to the rest of its sentence, fitting the particle that the rest opens with."""
    if not (found := _PARTICLE.match(rest)):
        return word + rest
    particle, final = found[0], _final(word)
    if final and not (final == _RIEUL and particle in ("으로", "로")):
        fitted = particle if particle in _AFTER_VOWEL else _AFTER_CONSONANT[particle]
    else:
        fitted = _AFTER_VOWEL.get(particle, particle)
    return word + fitted + rest[found.end() :]
