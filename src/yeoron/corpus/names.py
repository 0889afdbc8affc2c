"""What people call their columns, in Korean and English."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import polars as pl


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_columns(table: pl.DataFrame, names: Iterable[str]) -> list[str]:
    """The columns with these names, in the names' order, whatever their case and punctuation."""
    columns = table.columns
    exact, loose = set(columns), {key(column) or column: column for column in reversed(columns)}
    found = (name if name in exact else loose.get(key(name)) for name in names)
    return [column for column in dict.fromkeys(found) if column is not None]


def find_column(table: pl.DataFrame, *names: str) -> str | None:
    """The column with the first of these names that the table has."""
    return next(iter(find_columns(table, names)), None)


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Within a list, an earlier name wins.
COMMENT = _names(
    "댓글내용 댓글본문 댓글텍스트 commenttext commentbody commentcontent commentcontents "
    "textoriginal 댓글 덧글 comment 코멘트 답글내용 replytext"
)
ARTICLE = _names("기사본문 기사내용 뉴스본문 뉴스내용 articletext articlebody article lead")
TEXT = (
    *_names("fulltext rawcontent tweettext"),
    *COMMENT,
    *_names(
        "text 텍스트 tweet 트윗 트윗내용 posttext postcontent postbody 글내용 게시글내용 "
        "게시물내용 본문 내용 본문내용 body content contents selftext 의견 의견내용 "
        "민원내용 민원요지 청원내용 청원요지 제안내용 신청내용 "
        "reviewtext review 리뷰 리뷰내용 후기 message 메시지 textdisplay document sentence 문장 "
        "comments post 게시글 글 원문 opinion feedback reply"
    ),
    *ARTICLE,
)
# These hold the post only where nothing above does.
LESSER_TEXT = _names("caption description snippet summary 요약 excerpt 답변 response")
BODY = (*_names("본문 내용 body content text"), *LESSER_TEXT)
TEXT_HINT = re.compile("내용|본문|댓글|의견|리뷰|text|comment|body|content|message|review|opinion")
NOT_TEXT = re.compile(
    "키워드|특성|태그|소개|프로필|주소|이름|성명|작성자|검색어|언론사|분류|답변내용|처리|"
    "keyword|phrases|tags$|bio$|profile|address|location|name$|query|^(user|author|account)"
)

DATE = _names(
    "댓글작성일 댓글작성일시 댓글작성시간 댓글날짜 댓글일시 commentdate commenttime "
    "createdutc createdat 작성일시 작성일 작성일자 작성날짜 등록일시 등록일 등록일자 게시일시 "
    "게시일 게시일자 publishedat regtime regdate postedat postdate pubdate publishdate "
    "publisheddate created datetime 일시 date 날짜 일자 발행일 보도일 접수일 timestamp 타임스탬프 "
    "published posted 작성시간 작성시각 time 시간 시각 day ds"
)
DATE_HINT = re.compile(
    "날짜|일자|일시|시간|시각|일$|(?<!candi)date|(?<!sen)time|stamp|epoch|created|"
    "published|posted|^utc|utc$|^ts$|dt$|^when$"
)
# When the post was fetched, or its writer joined, rather than when it was written.
NOT_DATE = re.compile(
    "수집|검색|크롤|추출|조회|가입|생년|기준|crawl|scrap|retriev|fetch|collect|export|download|"
    "search|joined|birth|^(user|author|account)"
)
# When the article appeared or the post was edited: right only where nothing is better.
LESSER_DATE = re.compile(
    "기사|뉴스|영상|수정|처리|답변|종료|article|news|video|parent|updat|edit|modif|index"
)
CLOCK = _names("time 시간 시각 작성시간 작성시각 등록시간 hour")

HEADLINE = _names("기사제목 뉴스제목 헤드라인 headline articletitle newstitle")
PRESS = _names("언론사 언론사명 신문사 매체 매체명 press publisher publication outlet newspaper")
SIGNS_OF_PRESS = (*PRESS, "originallink", "기자")
DETAILS = {
    "title": (
        *_names("title 제목 글제목 게시글제목 posttitle videotitle 영상제목 subject"),
        *HEADLINE,
    ),
    "author": _names(
        "author 댓글작성자 작성자 글쓴이 작성자명 작성자id 닉네임 username screenname "
        "userscreenname authorusername userusername authorname authordisplayname nickname nick "
        "writer user userid authorid useridno maskeduserid handle 아이디 사용자 유저 기고자 기자 "
        "기자명 이름 성명 name"
    ),
    "source": (*PRESS, *_names("source 출처 platform 플랫폼 site 사이트 subreddit 채널 게시판")),
    "likes": _names(
        "likes likecount like 좋아요 좋아요수 공감 공감수 추천 추천수 sympathycount favoritecount "
        "favorites likescount numlikes upvotes ups votes"
    ),
    "id": _names(
        "commentid commentno 댓글id 댓글번호 cid idstr tweetid statusid id postid postno 글번호 "
        "게시글번호 게시물번호 reviewid messageid 접수번호 번호 no"
    ),
    "rating": _names("rating stars star 별점 평점"),
    "url": _names("url link 링크 permalink 기사링크 기사url articleurl originallink"),
}
# Columns that change between two saves of one post.
VOLATILE = re.compile(
    "좋아요|싫어요|공감|추천|답글|댓글수|조회|순위|순번|연번|페이지|수집|검색|크롤|"
    r"like|count$|repl|retweet|view|share|vote|score|rank|page|index|unnamed|^column\d+$|"
    "crawl|scrap|retriev|fetch|collect|export|search|query|keyword|updat|^file$|^row$|^sheet$"
)

_TABLE = _names("uniqueid y n value label stance sentiment rating posts")
VOTER = _names(
    "participant participantid voter voterid respondent respondentid person personid member "
    "memberid signer backer constituency "
    "참여자 참가자 투표자 응답자 서명자 의원 의원명 선거구 지역구"
)
_VOTES = _names(
    "groupid nvotes nagree ndisagree ncomments vote item itemid petitionid signatures "
    "투표 표결 찬반 안건 의안 문항"
)
_PETITIONS = _names(
    "청원명 청원제목 청원의내용 청원의취지 동의수 청원동의수 동의자수 참여인원 청원시작 청원시작일 "
    "동의기간 청원기간 카테고리 분야 청원분야 category petition action background state status "
    "signaturecount signaturescount openedat"
)
_TERMS = _names("axis group term 축 집단 그룹 단어 용어")
KNOWN_ALONE = frozenset(TEXT + LESSER_TEXT + DATE + _TABLE + DETAILS["title"])
"""Names that make a header even of a row with one cell. Alone, 좋아요 or No is a post."""
KNOWN = KNOWN_ALONE.union(*DETAILS.values(), VOTER, _VOTES, _PETITIONS, _TERMS)
