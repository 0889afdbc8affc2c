"""The rows that the Korean decision learns from."""

from itertools import cycle
from typing import Any

import polars as pl

from yeoron.training.stance import trained
from yeoron.training.stance.sources import Sources

STRAYS = 1_500
STATED = 2_800


def examples_of(
    rows: pl.DataFrame, sources: Sources, words: dict[str, Any], statements: dict
) -> pl.DataFrame:
    """The decision's share of `rows`, some again without a headline, posts on other topics, plain
    statements, and targets that come with only their cause."""
    real = rows.filter(~pl.col("teaches_encoder"))
    headless = real.filter(split="train").sample(fraction=0.12, seed=0)
    headless = headless.with_columns(title=pl.lit(""), voice=pl.lit(None, pl.String))
    # Any political comment may take a side on a party or a person, but not on a policy.
    policies = real.filter(~pl.col("target").str.contains(words["person"]), split="train")
    others = sources.stream.select("text", "title").sample(STRAYS, seed=0)
    strays = policies.select("target", "split").sample(STRAYS, seed=0).hstack(others)
    on_dev_topic = pl.when(sources.on_dev_topic("target")).then(pl.lit("near"))
    causes = trained.unturned(sources.causes, words).with_columns(
        text=pl.lit("."), title=pl.lit(""), split=on_dev_topic.otherwise(pl.lit("train"))
    )
    parts = [
        real.with_columns(real=True),
        stated(pl.concat([real.filter(split="train"), headless]), statements),
        headless,
        strays.with_columns(stance=pl.lit("none")),
        causes,
    ]
    return trained.with_tones(pl.concat(parts, how="diagonal"))


def stated(questions: pl.DataFrame, statements: dict[str, list[str]]) -> pl.DataFrame:
    said = [(stance, text) for stance, texts in statements.items() for text in texts]
    chosen = questions.select("target", "title", "split").sample(STATED, seed=0)
    told = [
        (stance, text.format(target))
        for target, (stance, text) in zip(chosen["target"], cycle(said))
    ]
    return chosen.hstack(pl.DataFrame(told, ["stance", "text"], orient="row"))
