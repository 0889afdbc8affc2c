"""What the stance model learns from. Nothing about the test targets gets through here."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from yeoron.corpus import texts_of
from yeoron.sentiment.model import model_input
from yeoron.training.tone.sources import digest

# The topics of the five test targets of `ko_politics_stance`.
TEST_TOPICS = (
    r"대법관|사법\s?개혁|재판\s?소원|4심|법원행정처|법\s?왜곡|보유세|종부세|재산세|공시가|"
    r"잠수함|핵잠|원잠|핵추진|재판\s?중지|국정안정법|재판\s?재개|새벽\s?(?:배송|택배)|심야\s?배송|"
    r"야간\s?노동"
)
SIGNS = {"government": 1, "opposition": -1, "neither": 0}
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

    @cached_property
    def causes(self) -> pl.DataFrame:
        """`target`, `cause`, and its `sign`."""
        table = pl.read_csv(self.own / "ko_stance_targets.csv")
        return table.with_columns(sign=pl.col("cause").replace_strict(SIGNS))

    @cached_property
    def korean(self) -> pl.DataFrame:
        public = self.labelled("ko_politics_stance").filter(split="train")
        labels = pl.read_csv(self.own / "ko_news_comments_stances.csv", infer_schema=False)
        comments = self._comments.with_columns(digest(self._comments["text"]))
        own = labels.join(comments, "digest", maintain_order="left")
        both = pl.concat([public.select(_COLUMNS), own.select(_COLUMNS)])
        both = as_read(self._without_tests(both))
        both = both.join(self.causes, "target", maintain_order="left")
        return both.with_columns(teaches_words=True)

    @cached_property
    def stream(self) -> pl.DataFrame:
        """Comments with no stance label."""
        comments = as_read(self._without_tests(self._comments))
        return comments.join(self.korean, "text", "anti", maintain_order="left")

    @cached_property
    def english(self) -> pl.DataFrame:
        tweets = self.labelled("tweeteval_stance").with_columns(
            pl.col("target").replace_strict(_TWEETEVAL)
        )
        both = pl.concat([tweets, self.labelled("vast").drop("seen")])
        both = both.join(both.filter(split="test"), "text", "anti", maintain_order="left")
        stance = pl.col("label").str.to_lowercase().replace("neutral", "none")
        both = both.with_columns(stance=stance, title=pl.lit(""))
        # The words of five targets would be learned by heart, and would mislead on others.
        teaches_words = ~pl.col("target").is_in(list(_TWEETEVAL.values()))
        return as_read(both.select(_COLUMNS)).with_columns(teaches_words=teaches_words, sign=0)

    def labelled(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.public / "labelled" / f"{name}.parquet")

    @cached_property
    def _comments(self) -> pl.DataFrame:
        stream = pl.read_parquet(self.public / "streams" / "ko_news_comments.parquet")
        return stream.drop_nulls("text").unique("text", keep="first", maintain_order=True)

    def _without_tests(self, table: pl.DataFrame) -> pl.DataFrame:
        sets = (self.labelled(name) for name in ("ko_politics_stance", "ko_politics_tone"))
        tests = pl.concat(rows.filter(split="test").select("text", "title") for rows in sets)
        seen = pl.concat([tests["text"], tests["title"]]).drop_nulls().implode()
        both = pl.col("text", "title")
        return table.filter(~pl.any_horizontal(both.is_in(seen) | both.str.contains(TEST_TOPICS)))
