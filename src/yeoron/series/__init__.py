"""Scored posts to days: shares, intervals and turning points."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron import corpus
from yeoron.corpus.formats.sheet import about
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.series.days import daily_tables
from yeoron.series.scale import STANCE, TONE, Scale


def aggregate(
    scored: Any,
    *,
    date_column: str | None = None,
    date_format: str | None = None,
    tz: str | None = None,
) -> pl.DataFrame:
    """One row a calendar day from scored posts (a Polars or pandas frame, or a file).

    `posts`, `negative`, `neutral`, `positive` and `unscored` count labels, and `share_LABEL` is a
    count over the scored posts. `estimate_LABEL` is the mean probability, a less biased share,
    with its 95% interval in `low_LABEL` and `high_LABEL`. `status` is `ok`, `partial`, `thin`, or
    `unknown`, where nothing was collected and every figure is null. Where news and other posts
    are mixed, the news has the same columns again, starting with `news_`. Posts scored with a
    target also get these columns for `favor`, `against` and `none`. Intervals cover chance alone.
    """
    name = scored if isinstance(scored, str | Path) else "The table"
    table = corpus.read_table(scored)
    scales = [STANCE, TONE] if corpus.find_column(table, "p_favor") else [TONE]
    with about(str(name)):
        labels = [column for scale in scales for column in _labels_of(table, scale)]
        fields = corpus.fields_of(table, date_column=date_column, date_format=date_format, tz=tz)
    posts = fields.hstack(labels)
    if "text" in posts.columns:
        posts = posts.filter(pl.any_horizontal(pl.col("text", TONE.column).is_not_null()))
    undated = posts["date"].null_count()
    if undated * 2 >= posts.height:
        raise YeoronError(
            f"{name} has no posts with a readable date, or too few. "
            "Name the dates with --date-column, and their form with --date-format."
        )
    if undated:
        log.warning(f"Left out {undated:,} of {posts.height:,} posts that have no readable date.")
    return daily_tables(posts.drop_nulls("date"), scales)


def _labels_of(table: pl.DataFrame, scale: Scale) -> pl.DataFrame:
    """The label and probability columns. Where those do not add up to 1, the label is certain."""
    column = corpus.find_column(table, scale.column)
    if column is None:
        raise YeoronError(f"it has no `{scale.column}` column. Run `yeoron score` on it first.")
    labels = table[column].cast(pl.String).str.strip_chars().str.to_lowercase().replace("", None)
    if unknown := sorted(set(labels.drop_nulls().unique()) - set(scale.labels)):
        raise YeoronError(
            f"`{column}` holds {unknown[0]!r}, where only {', '.join(scale.labels)} can be "
            "counted. Run `yeoron score` on it first."
        )
    found = labels.to_frame(scale.column)
    for name in (f"p_{label}" for label in scale.labels):
        given = corpus.find_column(table, name)
        p = pl.lit(corpus.parse_numbers(table[given]) if given else 0.0)
        found = found.with_columns(p.fill_nan(0).fill_null(0).alias(name))
        if not found[name].is_between(0, 1 + 1e-6).all():
            raise YeoronError(f"`{given}` must hold probabilities from 0 to 1.")
    whole = pl.sum_horizontal("^p_.*$").is_between(0.98, 1.02)
    return found.with_columns(
        pl.when(whole).then(f"p_{label}").otherwise(pl.col(scale.column) == label)
        for label in scale.labels
    )
