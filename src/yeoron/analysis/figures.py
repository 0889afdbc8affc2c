"""What is counted of every post. Words are left out, so that ten million posts fit in memory."""

import polars as pl

from yeoron.analysis.side_files import Topic
from yeoron.corpus import Corpus, mentions
from yeoron.corpus.stretches import Kind
from yeoron.discourse.campaigns import find_copies
from yeoron.spool import rows_at

MOST_READ = 500_000
"""Terms, themes and quotes come from this many posts at most, drawn at random."""


def number_of(name: str) -> pl.Expr:
    """A number that stands for a text."""
    text = pl.col(name)
    return pl.when(text.is_not_null()).then(text.hash().reinterpret(signed=True))


def figures_of(corpus: Corpus, topics: list[Topic]) -> pl.DataFrame:
    """A row a post: `post`, its short columns, its `campaign` and `wording`, and `about NAME`.

    A `title` is a number. So is an `author`, from 1 in order of appearance, since a hash of a name
    could be guessed back.
    """
    # News is left out: papers print the same wire story without campaigning.
    counted = (pl.col("kind") == "post") | corpus.is_all_news
    texts = (part.select(pl.when(counted).then("text")) for part in corpus.parts("text", "kind"))
    copies = find_copies(part["text"] for part in texts)
    short = {
        "date": pl.col("date"),
        "kind": pl.col("kind").cast(Kind),
        "title": number_of("title"),
        "author": number_of("author"),
        "source": pl.col("source").cast(pl.Categorical),
        "likes": pl.col("likes"),
    }
    short = {name: column for name, column in short.items() if name in corpus.columns}
    figures = pl.concat(
        part.select(
            **short,
            **{about(t): mentions(part, t.words) if t.words else pl.lit(True) for t in topics},
        )
        for part in corpus.parts(*short, "text")
    ).with_row_index("post")
    if "author" in short:
        first = pl.when(pl.col("author").is_not_null()).then(pl.col("post").first().over("author"))
        figures = figures.with_columns(author=first.rank("dense"))
    return figures.hstack(copies)


def about(topic: Topic) -> str:
    return f"about {topic.name}"


def with_words(figures: pl.DataFrame, corpus: Corpus, *columns: str) -> pl.DataFrame:
    """The posts of these figures as they were read, with their campaigns and scores beside them."""
    posts = rows_at(corpus.parts(*columns), figures["post"])
    beside = figures.drop(posts.columns, strict=False).drop("^(wording|about .*)$")
    return posts.hstack(beside.with_columns(pl.selectors.enum().cast(pl.String)))


def sample_of(figures: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    if figures.height > MOST_READ:
        figures = figures[pl.int_range(figures.height, eager=True).sample(MOST_READ, seed=0).sort()]
    return with_words(figures, corpus)
