"""Cleaning posts' text, and telling those that hold no words of their writer."""

import html

import polars as pl

from yeoron.output import unguard

_INVISIBLE = r"[\p{Cc}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffd--\t\n\r]"
_ODD_SPACE = r"[\t\p{Zs}\u115f\u1160\u2800\u3164\uffa0--\x20]"
_NOT_COMPOSED = r"[\p{M}\u1100-\u11ff\u2126\u212a\u212b\uf900-\ufaff--\ufe0f]"
_UNTIDY = rf"[<&\r\u2028\u2029{_INVISIBLE}{_ODD_SPACE}{_NOT_COMPOSED}]"

_BLOCKS = "p|br|div|li|ul|ol|blockquote|h[1-6]|hr|pre|table|tbody|tr|td|th"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|code|del|sub|sup|strike|small|wbr"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]*))*\s*/?"""
_ENTITY = r"&(?:[a-zA-Z]{2,10}\d{0,2}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"

_POST = "(?:댓글|덧글|답글|게시글|게시물|글|메시지|트윗|내용|의견)"
_CAUSE = "(?:작성자|관리자|운영|사용자|신고|권리침해|정보통신망법)[가-힣 ]{0,30}"
_HIDDEN = "(?:삭제|블라인드|숨김|차단|게시 ?중단|비공개|가려진|비밀)(?: ?처리)?"
_NOTICES = (
    r"\[ ?(?:deleted|removed|unavailable)(?: by [a-z ]{1,30})? ?\]",
    "(?:this )?(?:comment|post|tweet|message) (?:was|has been|is) "
    "(?:deleted|removed|unavailable)(?: by [a-z ]{1,30})?",
    f"(?:{_CAUSE})?{_HIDDEN}(?: ?된)? ?{_POST}(?: ?입니다)?",
    f"(?:{_CAUSE}|(?:해당 |이 )?{_POST}[은이] ){_HIDDEN} ?되었습니다",
    "(?:클린봇|세이프봇)이 [가-힣 ]{0,30}댓글입니다",
    r"[\[(]삭제됨?[\])]",
)
_DELETED = rf"(?i)^[\[(]?(?:{'|'.join(_NOTICES)})\.?[\])]?$"
# What Excel leaves of a post that began with = or -.
_SPREADSHEET_ERRORS = ["#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#ERROR!"]


def clean(texts: pl.Series) -> pl.Series:
    """Plain, composed text without surrounding space, and null where nothing is left."""
    text = pl.col("text")
    texts = texts.alias("text")
    # Few posts need the slow steps.
    untidy = text.str.contains(_UNTIDY) | text.str.contains(r"^(?:[\s'#]|$)")
    untidy |= text.str.ends_with(" ") | text.str.ends_with("\n")
    places = texts.to_frame().lazy().select(untidy.arg_true()).collect().to_series()
    return texts.scatter(places, _tidy(texts.gather(places))) if len(places) else texts


def is_deleted(texts: pl.Expr) -> pl.Expr:
    """Whether a cleaned text is only a site's notice that the post is gone."""
    return texts.str.contains(_DELETED).fill_null(False)


def _tidy(texts: pl.Series) -> pl.Series:
    text = pl.col("text")
    texts = texts.to_frame().select(unguard(text).str.strip_chars()).to_series()
    odd = texts.str.contains(_UNTIDY).arg_true()
    if len(odd):
        texts.scatter(odd, _plain(texts.gather(odd)))
    return texts.set(texts.is_in(["", *_SPREADSHEET_ERRORS]).fill_null(False), None)


def _plain(texts: pl.Series) -> pl.Series:
    texts = texts.to_frame().select(_without_tags(pl.col("text"))).to_series()
    entities = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique().to_list()
    if entities:
        texts = texts.str.replace_many(entities, [html.unescape(entity) for entity in entities])
    texts = (
        texts.str.replace_all(rf"\x1b\[[\d;]*m|{_INVISIBLE}", "")
        .str.replace_all(r"\r\n?|[\u2028\u2029]", "\n")
        .str.replace_all(_ODD_SPACE, " ")
        .str.strip_chars()
    )
    decomposed = texts.str.contains(_NOT_COMPOSED).arg_true()
    return texts.scatter(decomposed, texts.gather(decomposed).str.normalize("NFC"))


def _without_tags(text: pl.Expr) -> pl.Expr:
    """Turn HTML into text, unless other tags show that the writer is talking about markup."""
    plain = text.str.replace_all(
        rf"(?i)(?:</?(?:{_BLOCKS}){_ATTRIBUTES}>\s*)+", "\n"
    ).str.replace_all(rf"(?i)</?(?:{_INLINE}){_ATTRIBUTES}>", "")
    typed_markup = plain.str.contains(r"(?i)</[a-z]+>|<script") | text.str.contains(
        r"(?i)<[^<>]* on[a-z]+="
    )
    return pl.when(typed_markup).then(text).otherwise(plain)
