"""What the shipped model learns from. No text of any test split gets through here."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from tokenizers import Tokenizer

from yeoron.corpus import texts_of
from yeoron.sentiment.classes import TONES
from yeoron.sentiment.encoder import windows_of
from yeoron.sentiment.model import model_input
from yeoron.training.merging import NO_NEUTRAL, letters
from yeoron.training.tone.english import MAX_TOKENS

TEST_SETS = [
    "imdb", "ko_politics_stance", "ko_politics_tone", "kodoli", "nsmc_test", "semeval17_topic5",
    "tweeteval_sentiment",
]  # fmt: skip
_ONE_HOT = {tone: [float(tone == other) for other in TONES] for tone in TONES}
# The reviews that NSMC leaves unlabelled are lukewarm, which teaches the words of complaint.
_MIDDLE_RATINGS = {5: [0.75, 0.0, 0.25], 6: [0.55, 0.0, 0.45], 7: [0.3, 0.0, 0.7]}
_NO_NEUTRAL = [0.0, NO_NEUTRAL, 0.0]
_POLARITY_ONLY = [0.0, -6.0, 0.0]
_WINDOWED_REVIEWS = 4_000
_GLAD = ["감동/감탄", "고마움", "기쁨", "행복", "즐거움/신남", "존경", "뿌듯함", "환영/호의"]
_UPSET = [
    "불평/불만",
    "화남/분노",
    "짜증",
    "한심함",
    "증오/혐오",
    "안타까움/실망",
    "슬픔",
    "불안/걱정",
]


def digest(texts: pl.Series) -> pl.Series:
    """Names a collected post in `data/` without quoting it."""
    return pl.Series("digest", [hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts])


def _held_out(table: pl.DataFrame, column: str, of_16: int) -> pl.DataFrame:
    dev = digest(table[column].fill_null("")).str.head(1).str.to_integer(base=16) < of_16
    return table.with_columns(split=pl.when(dev).then(pl.lit("dev")).otherwise(pl.lit("train")))


@dataclass
class Sources:
    public: Path
    """The folder that holds `labelled/` and `streams/`."""
    own: Path
    """The project's `data/` folder."""

    @cached_property
    def korean(self) -> pl.DataFrame:
        politics = self._labelled("ko_politics_tone")
        comments = pl.concat(
            [
                politics.filter(kind="comment"),
                self._labelled("ko_politics_stance"),
                self._model_labelled("ko_news_comments", "text"),
            ],
            how="diagonal",
        )
        headlines = pl.concat(
            [politics.filter(kind="headline"), self._model_labelled("ko_news_comments", "title")],
            how="diagonal",
        )
        more = self._model_labelled("ko_news_comments", "title", "more_title")
        more = more.select("text", "label", split=pl.lit("train"))
        titles = pl.concat([_held_out(headlines, "text", 1), more], how="diagonal")
        films = self._labelled("nsmc")
        shopping = self._labelled("naver_shopping")
        film_weights = {"negative": 1.0, "positive": 0.33, None: 0.25}
        return self._merge(
            # Whole articles are held out, since the comments under one resemble each other.
            comments=_examples(_held_out(comments, "title", 1), 0.8),
            headlines=_examples(titles, 1.2, _prior(headlines, 0.6)),
            written=_examples(pl.read_csv(self.own / "synthetic_korean_headlines.csv"), 1.0),
            kodoli=_examples(self._labelled("kodoli"), 1.0),
            kote=_examples(_tone_of_emotions(self._labelled("kote")), 1.0, _POLARITY_ONLY),
            shopping=_examples(shopping, 1.0, _POLARITY_ONLY),
            nsmc=_examples(films, pl.col("label").replace_strict(film_weights), _POLARITY_ONLY),
        )

    @cached_property
    def english(self) -> pl.DataFrame:
        brexit = self._model_labelled("en_brexit_tweets", "text")
        # A review's opening rarely tells its verdict, so only short ones, read whole.
        films = self._labelled("imdb").filter(pl.col("text").str.len_chars() < 450)
        tweets = self._labelled("tweeteval_sentiment")
        return self._merge(
            tweeteval=_examples(tweets, 1.0, _prior(tweets)),
            brexit=_examples(_held_out(brexit, "text", 1), 1.0),
            imdb=_examples(films, 1.0, _NO_NEUTRAL),
        )

    def english_reviews(self, tokenizer: Tokenizer) -> pl.DataFrame:
        """Single sentences of long reviews, and the windows that such reviews are read in."""
        films = self._labelled("imdb")
        films = films.with_columns(digest(films["text"])).unique("digest", maintain_order=True)
        spans = pl.read_csv(
            self.own / "imdb_segment_tones.csv", schema_overrides={"digest": pl.String}
        )
        segments = films.select("digest", "text").join(spans, on="digest", maintain_order="left")
        segments = segments.with_columns(
            pl.col("text").str.slice("start", pl.col("end") - pl.col("start"))
        )
        # SPOT is made of such reviews, and a sixteenth of them stay unseen, to tune reading on.
        spot = self._spot.filter(pl.col("letters").str.len_chars() > 40)["letters"]
        films = films.filter(
            pl.col("text").str.len_chars().is_between(450, 2_000),
            ~pl.col("digest").str.starts_with("0"),
            ~letters("text").str.contains_any(spot.to_list()),
        ).sort("digest")[:_WINDOWED_REVIEWS]
        whole = Tokenizer.from_str(tokenizer.to_str())
        whole.no_truncation()
        windows = windows_of(whole, model_input(texts_of(films)), MAX_TOKENS)
        last = np.isin(np.arange(len(windows.texts)), np.cumsum(windows.counts) - 1)
        labels = films["label"].gather(np.repeat(np.arange(films.height), windows.counts))
        parts = pl.DataFrame({"text": windows.texts, "label": labels, "last": last})
        # A verdict is mostly at the end; plot elsewhere must not teach that nothing is neutral.
        parts = _examples(parts, pl.when("last").then(1.0).otherwise(0.5), _POLARITY_ONLY)
        softened = 0.8 * parts["target"].to_numpy() + np.array([0.1, 0.0, 0.1])
        return self._merge(
            segments=_examples(_held_out(segments, "text", 1), 2.5),
            windows=parts.with_columns(target=pl.Series(softened)),
        )

    def english_vocabulary(self) -> list[pl.Series]:
        """Tweets, political tweets and reviews, to choose the English tokens from."""
        return [
            self._clean(self._labelled("tweeteval_sentiment"))["text"],
            self.stream("en_brexit_tweets").gather_every(4),
            self._clean(self._labelled("imdb"))["text"],
        ]

    def stream(self, name: str, column: str = "text") -> pl.Series:
        """Distinct unlabelled texts."""
        table = self._stream(name).select(text=column).drop_nulls().unique(maintain_order=True)
        return self._clean(table)["text"]

    def _stream(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.public / "streams" / f"{name}.parquet")

    def _labelled(self, name: str) -> pl.DataFrame:
        table = pl.read_parquet(self.public / "labelled" / f"{name}.parquet")
        return table.filter(pl.col("split") != "test")

    def _model_labelled(self, stream: str, column: str, file: str = "") -> pl.DataFrame:
        labels = pl.read_csv(self.own / f"{stream}_{file or column}_tones.csv", infer_schema=False)
        posts = self._stream(stream).drop_nulls(column).unique(column, maintain_order=True)
        posts = posts.with_columns(digest(posts[column]), text=column)
        return posts.join(labels, on="digest", maintain_order="left")

    @cached_property
    def _test_texts(self) -> pl.DataFrame:
        tables = (pl.read_parquet(self.public / f"labelled/{name}.parquet") for name in TEST_SETS)
        tests = (table.filter(split="test").select(letters=letters("text")) for table in tables)
        return pl.concat([*tests, self._spot])

    @cached_property
    def _spot(self) -> pl.DataFrame:
        return pl.read_parquet(self.public / "labelled/spot.parquet").select(
            letters=letters("text")
        )

    def _clean(self, table: pl.DataFrame) -> pl.DataFrame:
        table = table.with_columns(letters=letters("text"), text=model_input(texts_of(table)))
        return table.drop_nulls("text").join(
            self._test_texts, on="letters", how="anti", maintain_order="left"
        )

    def _merge(self, **tables: pl.DataFrame) -> pl.DataFrame:
        named = (table.with_columns(source=pl.lit(name)) for name, table in tables.items())
        merged = self._clean(pl.concat(named)).unique(["source", "text"], maintain_order=True)
        in_dev = (pl.col("split") == "dev").any().over("letters")
        return merged.filter((pl.col("split") == "dev") | ~in_dev).drop("letters")


def _prior(table: pl.DataFrame, share: float = 1.0) -> list[float]:
    """The offset that takes a `share` of a set's mix of tones out of what the model learns.

    TweetEval's topics make few tweets negative, and most-read lists make few headlines positive.
    """
    return [
        share * math.log(len(TONES) * table.filter(label=tone).height / table.height)
        for tone in TONES
    ]


def _examples(
    table: pl.DataFrame, weight: float | pl.Expr, offset: list[float] | None = None
) -> pl.DataFrame:
    triple = pl.Array(pl.Float64, len(TONES))
    target = pl.col("label").replace_strict(_ONE_HOT, default=None)
    if "rating" in table.columns:
        target = target.fill_null(pl.col("rating").replace_strict(_MIDDLE_RATINGS, default=None))
    return table.select(
        "text",
        "label",
        split=pl.col("split") if "split" in table.columns else pl.lit("train"),
        target=target.cast(triple),
        offset=pl.lit(offset or [0.0] * len(TONES), triple),
        weight=weight,
    ).drop_nulls("target")


def _tone_of_emotions(table: pl.DataFrame) -> pl.DataFrame:
    """Keep the comments whose emotions point one way."""
    glad, upset = (
        pl.col("emotions").list.set_intersection(pl.lit(names)).list.len()
        for names in (_GLAD, _UPSET)
    )
    label = pl.when((glad > 1) & (upset == 0)).then(pl.lit("positive"))
    return table.with_columns(label=label.when((upset > 1) & (glad == 0)).then(pl.lit("negative")))
