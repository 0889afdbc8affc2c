"""What the Blue House, the National Assembly and the UK Parliament call their columns."""

from yeoron.corpus import names

# Within a list, an earlier name wins.
_COLUMNS = {
    "title": "title 청원제목 청원명 제목 petitsj action petitiontitle petition subject",
    "text": "text 청원내용 청원의내용 petitcn 내용 본문 content contents body background "
    "petitiontext description",
    "purpose": "청원의취지 청원취지 취지 petitobjet",
    "details": "additionaldetails",
    "date": "openedat opened opendate dateopened 청원동의시작일 동의시작일 agrebeginde 청원시작 "
    "청원시작일 시작일 공개일 begin start startdate sdays date 동의기간 청원기간 기간",
    "closes": "closedat closed closes dateclosed closingdate deadline 청원동의종료일 동의종료일 "
    "agreendde 청원마감 청원마감일 마감일 청원만료일 청원종료일 종료일 end enddate edays",
    "signatures": "signatures signaturecount signaturescount 동의수 청원동의수 동의자수 동의인원 "
    "agreco 참여인원 참여자수 청원인원 청원수 서명수 서명자수 numagree votes count 동의",
    "category": "category 카테고리 청원분야 분야 분류 petitrealmnm department departments",
    "status": "status state 청원상태 진행상태 상태 진행상황 청원결과 resultcodenm",
    "id": "id petitionid petitionidx petitid 청원번호 번호",
    "url": "url link 링크 linksself",
}
COLUMNS = {role: tuple(words.split()) for role, words in _COLUMNS.items()}
COLUMNS["text"] += names.TEXT
COLUMNS["date"] += names.DATE

# Statuses without their spaces, in lower case.
OPEN = r"^(?:open|(?:청원|동의|서명)?진행중?)$"
NEVER_OPENED = (
    r"^(?:rejected|hidden|pending|validated|sponsored|flagged|비공개|불수리|(?:청원)?철회)$"
)

PLATFORMS = {
    "national_assembly": r"petitions\.assembly\.go\.kr|동의수|agreco|동의기간|동의만료",
    "blue_house": r"president\.go\.kr|참여인원|numagree|청원종료(?:\s|$)|청원진행중",
    "uk_parliament": r"petition\.parliament\.uk|attributesaction|signaturescount|\srejected",
}
"""Signs of each, in a table's column names, statuses and links."""
