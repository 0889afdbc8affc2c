"""What the stance model learns from. Nothing about the test targets gets through here."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from yeoron.corpus import texts_of
from yeoron.sentiment.model import model_input
from yeoron.training.merging import letters
from yeoron.training.tone.sources import digest

# The topics of the five test targets of `ko_politics_stance`.
TEST_TOPICS = (
    r"대법관|사법\s?개혁|재판\s?소원|4심|법원행정처|법\s?왜곡|보유세|종부세|재산세|공시가|"
    r"잠수함|핵잠|원잠|핵추진|재판\s?중지|국정안정법|재판\s?재개|새벽\s?(?:배송|택배)|심야\s?배송|"
    r"야간\s?노동"
)
# The model that is measured meets no article on these topics. Other articles' comments still use
# their words, so they are a little easier than a new bill. The keys are targets of the train split.
DEV_TOPICS = {
    "검찰청 폐지": "검찰청",
    "국가보안법 폐지": "국보법|국가보안법",
    "국민의힘 정당 해산": "해산",
    "노동신문 개방": "노동신문",
    "대통령 업무보고 생중계": "생중계",
    "반중 시위 규제": "반중|혐중",
    "부동산 대출·거래 규제(10·15 대책)": "10.15|대출 ?규제|토허|토지거래",
    "이혜훈 장관 지명": "이혜훈",
    "조희대 대법원장 사퇴": "조희대",
    "종묘 앞 고층 재개발": "종묘|세운",
    "주 4.5일제": r"4\.5일|주 ?4일",
    "중국인 무비자 입국": "무비자",
    "지역의사제·의대 증원": "지역의사|의대 ?증원",
    "청와대 복귀": "청와대",
    "쿠팡 제재": "쿠팡",
    "탈모 치료 건강보험 적용": "탈모",
    "통일교 특검": "통일교 ?특검",
    "한미 관세 협상 결과": "관세 ?협상",
    "허위조작정보 근절법": "허위.?조작|통신망법",
    "환율 방어에 국민연금 동원": "환율.*국민연금|국민연금.*환율",
}
_STANCES = {"F": "favor", "A": "against", "N": "none"}
_CAMPS = {"G": "government", "O": "opposition", "N": "neither"}
_COLUMNS = ["target", "title", "text", "stance"]
_TWEETEVAL = {
    "abortion": "legal abortion",
    "atheism": "atheism",
    "climate": "climate action",
    "feminist": "feminism",
    "hillary": "Hillary Clinton",
}


def as_read(table: pl.DataFrame) -> pl.DataFrame:
    """Texts and headlines as the model gets them."""
    return table.with_columns(
        text=model_input(texts_of(table.select("text"))),
        title=model_input(texts_of(table.select(text="title"))).fill_null(""),
    ).drop_nulls("text")


@dataclass
class Sources:
    public: Path
    """The folder that holds `labelled/` and `streams/`."""
    own: Path
    """The project's `data/` folder."""
    holds_out: bool = True
    """Whether the dev topics are set apart, or are training data like the rest."""

    @cached_property
    def causes(self) -> pl.DataFrame:
        """`target`, whose `cause` it is, and for most how commenters' `reception` would be."""
        table = pl.read_csv(self.own / "ko_stance_targets.csv")
        return table.filter(~pl.col("target").str.contains(TEST_TOPICS))

    @cached_property
    def korean(self) -> pl.DataFrame:
        """`target`, `title`, `text`, `stance`, `cause` and `split`; for most rows also `camp`,
        `voice`, and `place`, which is 1 for an article's main target.

        `split` is train, dev, or near for the other rows on a dev topic.
        """
        public = self.labelled("ko_politics_stance").filter(split="train")
        single = [public.select(_COLUMNS), self._own("ko_news_comments_stances").select(_COLUMNS)]
        causes = self.causes.drop("reception")
        rows = pl.concat(single).join(causes, "target", maintain_order="left")
        rows = as_read(self._without_tests(pl.concat([rows, self._paired], how="diagonal")))
        is_dev = (
            pl.col("target").is_in(list(DEV_TOPICS)) & pl.col("place").is_null() & self.holds_out
        )
        is_near = self.on_dev_topic("title") | self.on_dev_topic("target")
        split = pl.when(is_dev).then(pl.lit("dev")).when(is_near).then(pl.lit("near"))
        return rows.with_columns(split=split.otherwise(pl.lit("train")))

    @cached_property
    def stream(self) -> pl.DataFrame:
        """The comments, labelled or not, on no dev or test topic, and their `article`'s number."""
        comments = as_read(self._without_tests(self._comments))
        numbered = comments.with_columns(article=pl.col("title").rank("dense") - 1)
        return numbered.filter(~self.on_dev_topic("title"))

    def on_dev_topic(self, column: str) -> pl.Expr:
        public = self.labelled("ko_politics_stance")
        titles = as_read(public.filter(pl.col("target").is_in(list(DEV_TOPICS))))["title"]
        named = pl.col(column).str.contains("|".join(DEV_TOPICS.values()))
        return (named | pl.col(column).is_in(titles.implode())) & self.holds_out

    @cached_property
    def english(self) -> pl.DataFrame:
        tweets = self.labelled("tweeteval_stance").with_columns(
            pl.col("target").replace_strict(_TWEETEVAL)
        )
        both = pl.concat([tweets, self.labelled("vast").drop("seen")])
        tests = both.filter(split="test").select(letters("text")).to_series().implode()
        both = both.filter(~letters("text").is_in(tests))
        stance = pl.col("label").str.to_lowercase().replace("neutral", "none")
        both = both.with_columns(stance=stance, title=pl.lit(""))
        return as_read(both.select(_COLUMNS))

    def labelled(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.public / "labelled" / f"{name}.parquet")

    @cached_property
    def _comments(self) -> pl.DataFrame:
        stream = pl.read_parquet(self.public / "streams" / "ko_news_comments.parquet")
        comments = stream.drop_nulls("text").unique("text", keep="first", maintain_order=True)
        return comments.with_columns(digest(comments["text"]))

    def _own(self, name: str) -> pl.DataFrame:
        labels = pl.read_csv(self.own / f"{name}.csv", infer_schema=False)
        return labels.join(self._comments, "digest", maintain_order="left")

    @property
    def _paired(self) -> pl.DataFrame:
        """The comments that were labelled on two targets of their article."""
        targets = pl.read_csv(self.own / "ko_article_targets.csv", infer_schema=False)
        rows = self._own("ko_article_stances").join(targets, "article", maintain_order="left")
        stance = pl.when(place="1").then("stance_1").otherwise("stance_2")
        rows = rows.filter(~pl.col("target").str.contains(TEST_TOPICS).any().over("title"))
        return rows.select(
            "target", "title", "text", "cause", "voice", pl.col("place").cast(pl.Int8),
            stance=stance.replace_strict(_STANCES), camp=pl.col("camp").replace_strict(_CAMPS),
        )  # fmt: skip

    def _without_tests(self, table: pl.DataFrame) -> pl.DataFrame:
        stances, tones = (
            self.labelled(name).filter(split="test").select(letters("text"), letters("title"))
            for name in ("ko_politics_stance", "ko_politics_tone")
        )
        texts = pl.concat([stances["text"], tones["text"]]).implode()
        is_test = letters("text").is_in(texts) | letters("title").is_in(stances["title"].implode())
        on_topic = pl.any_horizontal(pl.col("text", "title").str.contains(TEST_TOPICS))
        return table.filter(~is_test & ~on_topic)
