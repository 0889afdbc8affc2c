"""Which posts the models can read. A post is turned away only on clear evidence."""

import polars as pl

_LINKS_AND_TAGS = r"https?://\S+|www\.\S+|[@#][A-Za-z0-9_.]+"
_OTHER_LETTER = r"[\p{L}--\p{Latin}--\p{Hangul}--\p{Common}--\p{Lm}]"
_KANA = r"[\p{Hiragana}\p{Katakana}--\p{Lm}]"

# Frequent words that are rare in English text, so "die", "son" and "per" are left out.
_FOREIGN_WORDS = """
que qué el los las del una por para pero como muy más está están esta este esto es se su sus
nos porque cuando todo todos sobre gobierno ley también tiene ser sí lo al en de un la y sin con
nada mala nuevo nueva hace puede gracias
le les des du une est et pas qui dans sur avec ce cette sont nous vous je il ils elle mais au aux
très ça c'est n'est être été fait leur ont à ne loi pour tout suis contre gouvernement merci
der das und ist nicht ein eine einen ich sie wir zu von mit auf für auch sich dem sind aber oder
wird dass noch nur wie sehr bei nach wenn dieses diese kein keine im zum zur über mehr schon
che di della delle non sono è più gli questo questa anche nel alla dei ci perché
não uma com mais você muito isso são foi essa esse ao dos da os tem é em
het een niet dat voor zijn ook maar naar wel deze geen ik
yang dan tidak ini itu untuk dengan saya akan dari ada sudah sangat
bir bu ve için çok değil ama nie się jest że och att är inte det på ikke jag
không của và là có được người này
"""
_BORROWED = (
    "de facto|de jure|en route|en masse|per se|et al|et tu|c'est la vie|[aà] la|la la|que sera|"
    "du jour|non[- ]stop|non-|con man|con artist|con job|est[.]"
)
_ENGLISH_WORDS = """
the and of to is are was were be been that this it for with you not have has had they we he she
but from at by or what who will would can if my your our their his just about all how why when
there more than out up on in i it's don't i'm as its after new says
"""


def is_korean(texts: pl.Series) -> pl.Series:
    """True where a text has Hangul."""
    return texts.str.contains(r"\p{Hangul}").fill_null(False)


def mostly_korean(texts: pl.Series) -> bool:
    return is_korean(texts).sum() * 2 > len(texts)


def is_supported(texts: pl.Series) -> pl.Series:
    """True for Korean, English, and texts without letters, such as emoji alone."""
    supported = texts.is_not_null()
    # Two letters in a row, because faces such as (ツ) borrow single ones.
    scripts = texts.str.contains(_OTHER_LETTER + r"\p{M}*" + _OTHER_LETTER).arg_true()
    if len(scripts):
        supported.scatter(scripts, ~_in_other_script(texts.gather(scripts)))
    latin = (supported & ~is_korean(texts)).arg_true()
    if len(latin):
        padded = [f" {word} " for word in _FOREIGN_WORDS.split()]
        latin = latin.filter(
            texts.gather(latin).str.contains_any(padded, ascii_case_insensitive=True)
        )
        supported.scatter(latin, ~_in_other_latin_language(texts.gather(latin)))
    return supported


def _in_other_script(texts: pl.Series) -> pl.Series:
    count = texts.str.replace_all(_LINKS_AND_TAGS, "").str.count_matches
    kana, han, hangul = count(_KANA), count(r"\p{Han}"), count(r"\p{Hangul}")
    # A syllable says as much as three letters. Beside Hangul and without kana, Han is Hanja.
    other = count(_OTHER_LETTER) + 2 * (kana + han)
    own = count(r"\p{Latin}") + hangul * (3 + 21 * (kana == 0).cast(pl.UInt32) * (han > 0))
    return (other > own) & ~((hangul > 0) & (other <= 6))


def _in_other_latin_language(texts: pl.Series) -> pl.Series:
    plain = texts.str.replace_all(_LINKS_AND_TAGS, "").str.replace_all("’", "'")
    # Names such as Le Pen and Des Moines are at home in any language.
    common = plain.str.replace_all(rf"\s\p{{Lu}}\p{{Ll}}+|(?i:{_BORROWED})", " ")
    accented = common.str.contains(r"[\p{Latin}&&\p{Ll}--a-z]|[¿¡]")
    foreign = _count_words(common, _FOREIGN_WORDS) + accented
    enough = foreign * 8 >= plain.str.count_matches(r"\S+").clip(upper_bound=48)
    return enough & (foreign >= 2 + 2 * _count_words(plain, _ENGLISH_WORDS))


def _count_words(texts: pl.Series, wanted: str) -> pl.Series:
    words = texts.str.to_lowercase().str.extract_all(r"[\p{L}']+").list.unique()
    return words.list.eval(pl.element().is_in(wanted.split())).list.sum()
