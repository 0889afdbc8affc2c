"""What the columns of a table of votes are called, and which of them are not behaviour."""

import re

from yeoron.corpus.names import DETAILS, VOTER, key


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Within a list, an earlier name wins.
PERSON = (*VOTER, *_names("signerid backerid pid 참여자id 응답자id 서명자id"), *DETAILS["author"])
ITEM = _names(
    "item itemid petition petitionid commentid statement statementid tid bill billid question "
    "questionid proposal proposalid motion target topic issue 항목 청원 청원번호 청원id 의안번호 "
    "의안 의안명 법안 법안명 법률안 안건 안건명 문항 질문 대상 주제 쟁점"
)
LESSER_ITEM = _names("id 청원제목 title 제목 번호")
"""These name the item only where a person has several rows."""
COUNT = _names("signatures signaturecount count counts n 서명수 동의수 참여수 건수 횟수")
RATING = _names("rating score stars 점수 평점 척도")
VOTE = _names("vote stance 투표 표결 표결결과 찬반 입장 answer response choice position 응답")
VALUE = (*VOTE, *COUNT, *RATING, "value", "votes", "값")
TITLE = _names("commentbody title 제목 청원제목 의안명 법안명 안건명 statement question text 내용")
TIME = _names("timestamp created createdat 타임스탬프 일시 투표일시")
PLACE = _names("region state country city 지역")
"""A place is a trait of a person, but may itself be the one who signs."""

_OWNER = r"(?:[a-z]{1,2}\d+|문\d+|\d+|respondent|participant|voter|user|is|your|응답자|참여자)?"
_TRAIT = (
    "age|ages|sex|gender|male|female|man|woman|men|women|birth|birthyear|yearofbirth|dateofbirth|"
    "born|yob|dob|generation|race|ethnicity|religion|income|education|region|state|country|city|"
    "zip|postcode|party|married|나이|연령|성별|성|남성|여성|남자|여자|남녀|출생|생년|생년월일|세대|"
    "지역|거주지|소득|학력|종교|정당|소속|소속정당|직업"
)
_FORM = (
    r"(?:group|band|range|bracket|code|cat|category|years|id|대|층|별|년도|연도|여부|구분|코드)*"
)
_PERSONAL = re.compile(
    rf"{_OWNER}만?(?:{_TRAIT}){_FORM}(?:male|female|[mf]|남|여|남성|여성|\d[\da-z]*|\d+[대세].*)?"
    rf"|{_OWNER}(?:whatisyour(?:{_TRAIT}).*|howoldareyou|areyoua?(?:male|female|man|woman)"
    rf"(?:or.*)?|(?:귀하|당신|본인)의?(?:{_TRAIT})[은는을를이가대].*|(?:귀하|당신)의?(?:{_TRAIT}))"
)
# Polis conversations ask who people are through statements, such as "I am a woman".
_SELF_DESCRIPTION = re.compile(
    r"(?:iam|im|iconsidermyself(?:tobe)?|iidentifyas|iwasborn(?:in|before|after))(?:not)?(?:an?)?"
    r"(?:(?:young|old|older|cis|trans|white|black)?(?:wo)?man|(?:fe)?male|nonbinary|mother|father|"
    r"(?:working|middle|upper)class|pensioner|retired|teenager|millennial|(?:baby)?boomer|"
    r"(?:aged?|over|under|between|olderthan|youngerthan|inmy)*\d+s?(?:(?:and|to)\d+)?"
    r"(?:years?(?:old|ofage)?)?(?:(?:or|and)(?:older|younger|over|under))?)"
    r"|(?:나는|난|저는|본인은)만?(?:여성|남성|여자|남자|청년|노인|\d+[대세살](?:이상|이하|미만)?)+"
    r"(?:이?다|입니다|이에요|예요|임)?"
)
_BOOKKEEPING = re.compile(
    r"(?:group|cluster|camp|segment|class|wave|batch|그룹|집단|군집|진영)(?:id|no|label|번호)?"
    r"|(?:n|num|total)(?:comments|votes|agrees?|disagrees?|pass|passes)"
    r"|x?id|uid|no|index|row|unnamed\d*|weight|total|sum|count|counted|votes|timestamp|date|time"
    r"|duration.*|progress|finished|consent|status|번호|연번|순번|합계|총계|가중치|타임스탬프"
)


def is_personal(name: str) -> bool:
    """Whether a name asks who someone is. `Lower the voting age` asks what they think."""
    return bool(
        _PERSONAL.fullmatch(key(name[:200])) or _SELF_DESCRIPTION.fullmatch(key(name[:200]))
    )


def is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(key(name)))
