"""Hiding what could identify a writer, in text that others will see."""

import polars as pl

MASK = "•••"
_DASH = r"[\s.)\-‐‑–—－]{0,3}"
# In this order: an address holds what looks like a handle, and a link may hold any of the rest.
_PERSONAL = {
    r"(?i)(?:https?://|www\.|(?-u:\b)(?:[a-z0-9-]+\.)+[a-z]{2,6}/)[!-~]+": f"[{MASK}]",
    r"[\w.%+-]+[@＠][\w-]+(?:\.[A-Za-z0-9-]+)+": f"{MASK}@{MASK}",
    r"[@＠]\w(?:[\w.-]*\w)?": f"@{MASK}",
    r"(?-u:\b)u/[A-Za-z0-9_-]{3,}": f"u/{MASK}",
    r"[A-Za-z0-9_-]{2,}\*{3,}": MASK,  # How portals show a commenter's name.
    r"\d{6}\s?-\s?[1-8]\d{6}": MASK,  # A resident registration number.
    rf"\+\d{{1,3}}(?:{_DASH}\(?\d){{7,12}}": MASK,
    rf"(^|[^\d,.]|\D[,.])\(?[0０]\d{{1,4}}{_DASH}\d{{3,4}}{_DASH}\d{{3,4}}": f"${{1}}{MASK}",
    r"(?-u:\b)0\d{4}\s\d{6}|\(?(?-u:\b)\d{3}[\s.)-]{1,2}\d{3}[\s.-]\d{4}": MASK,
    r"(?-u:\b)(?:1[568]\d\d|[2-9]\d{2,3})-[3-9]\d{3}(?-u:\b)": MASK,
}

# Such posts are counted and shown like any other, but not chosen to speak for a group.
ABUSE = (
    r"[씨시][발팔바]|ㅅㅂ|ㅂㅅ|[병븅등]신|새[끼키]|[쉐색섀][끼기히]|지랄|좆|존나|놈|년들|똥|미친|"
    r"[이저그친간]년|대가리|아가리|주둥|쓰레기|찢|짱[깨개꼴]|쪽.?[바발]|빨갱|좌빨|틀딱|[12]찍|"
    r"개[돼들소]|죄명|두창|국짐|[처쳐]먹|"
    r"(?i-u:fuck|shit|wank|bitch|bastard|nigg|\b(?:cunt|twat|scum|retard|moron|idiot|arse|prick))"
)


def masked(text: pl.Expr) -> pl.Expr:
    """The text with links, handles, e-mail addresses and phone and registration numbers hidden."""
    for pattern, replacement in _PERSONAL.items():
        text = text.str.replace_all(pattern, replacement)
    return text
