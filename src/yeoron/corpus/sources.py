"""The exports of well-known services, each described by its fields."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from yeoron.corpus.names import key


@dataclass(frozen=True)
class Source:
    """A field lists columns, or dotted paths into JSON. A row takes the first that it has."""

    name: str
    marks: str
    """The columns that tell this source from others; `a|b` means either."""
    text: str
    date: str
    id: str = ""
    author: str = ""
    title: str = ""
    source: str = ""
    likes: str = ""
    url: str = ""
    excluded: str = ""
    """A column in which the service marks rows as 중복 (duplicate) or 예외 (exception)."""
    title_opens_text: bool = False
    titled_rows_are_news: bool = False
    escapes_newlines: bool = False

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        roles = ("text", "date", "id", "author", "title", "source", "likes", "url", "excluded")
        return {role: getattr(self, role).split() for role in roles}

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(path for paths in self.fields.values() for path in paths if "." in path)


_X = {
    "text": "referenced_tweets.retweeted.note_tweet.text referenced_tweets.retweeted.text "
    "note_tweet.text text",
    "date": "created_at",
    "id": "id",
    "author": "author.username username author_id",
    "likes": "public_metrics.like_count like_count",
}

SOURCES = (
    Source(
        "BigKinds",
        marks="뉴스식별자|분석제외여부|통합분류1 일자 제목",
        text="본문",
        date="일자",
        id="뉴스식별자",
        author="기고자",
        title="제목",
        source="언론사",
        url="URL",
        excluded="분석제외여부",
        title_opens_text=True,
        titled_rows_are_news=True,
    ),
    Source(
        "Naver comments",
        marks="comment_no contents reg_time",
        text="contents",
        date="reg_time",
        id="comment_no",
        author="user_id_no maskedUserId userName",
        title="title",
        likes="sympathy_count",
    ),
    Source(
        "X API v2 (twarc)",
        marks="text __twarc.version|retweeted_user_id",
        escapes_newlines=True,
        **_X,  # type: ignore[arg-type]
    ),
    Source(
        "X API v2",
        marks="id text created_at edit_history_tweet_ids|public_metrics.like_count|"
        "referenced_tweets.retweeted.id|note_tweet.text|author.username|conversation_id",
        **_X,  # type: ignore[arg-type]
    ),
    Source(
        "Twitter API v1.1",
        marks="id_str|retweeted_status.id|user.screen_name created_at text|full_text",
        text="retweeted_status.extended_tweet.full_text retweeted_status.full_text "
        "retweeted_status.text extended_tweet.full_text full_text text",
        date="created_at",
        id="id_str id",
        author="user.screen_name screen_name user.id_str",
        likes="favorite_count",
    ),
    Source(
        "YouTube",
        marks="snippet.textOriginal|snippet.textDisplay snippet.publishedAt",
        text="snippet.textOriginal snippet.textDisplay",
        date="snippet.publishedAt",
        id="id",
        author="snippet.authorDisplayName",
        likes="snippet.likeCount",
    ),
    Source(
        "Reddit",
        marks="created_utc subreddit|parent_id|permalink body|selftext",
        text="body selftext",
        date="created_utc",
        id="id",
        author="author",
        title="title",
        source="subreddit",
        likes="score ups",
        title_opens_text=True,
    ),
    Source(
        "Bluesky",
        marks="record.text record.createdAt",
        text="record.text",
        date="record.createdAt",
        id="uri",
        author="author.handle author.did",
        likes="likeCount",
    ),
    Source(
        "Mastodon",
        marks="content created_at account.acct|account.username",
        text="reblog.content content",
        date="created_at",
        id="uri id",
        author="account.acct account.username",
        likes="favourites_count",
        url="url",
    ),
    Source(
        "Meltwater",
        marks="HitSentence Date",
        text="HitSentence OpeningText",
        date="Date",
        id="DocumentID",
        author="Influencer AuthorName",
        title="Headline Title",
        source="Source SourceName",
        likes="Likes",
        url="URL",
        title_opens_text=True,
        titled_rows_are_news=True,
    ),
)


def recognise(columns: Iterable[str]) -> Source | None:
    present = set(map(key, columns))
    for source in SOURCES:
        if all(present & set(map(key, mark.split("|"))) for mark in source.marks.split()):
            return source
    return None
