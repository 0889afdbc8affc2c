"""The main job: files of posts to scored posts, days, a forecast and a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

import yeoron
from yeoron.analysis.findings import find
from yeoron.analysis.result import Analysis
from yeoron.analysis.run_folder import FORMAT_VERSION, check_folder
from yeoron.analysis.side_files import read_events, read_topics
from yeoron.corpus import find_files, read_corpus
from yeoron.corpus.frames import is_frame
from yeoron.corpus.language import is_korean
from yeoron.errors import YeoronError
from yeoron.forecasting import open_forecaster
from yeoron.progress import log
from yeoron.report.wording import LANGUAGES
from yeoron.sentiment import open_tone_model, score
from yeoron.series.scale import TONE

__all__ = ["Analysis", "analyze"]


def analyze(
    files: Any,
    output: str | Path | None = None,
    *,
    match: str | Sequence[str] | None = None,
    topics: str | Path | None = None,
    events: str | Path | None = None,
    model: str | Path | None = None,
    binary: bool = False,
    forecaster: str | Path | None = None,
    keep_authors: bool = False,
    lang: str | None = None,
    title: str | None = None,
    note: str | None = None,
    **reading: Any,
) -> Analysis:
    """Read, score, aggregate, forecast and explain; with `output`, also write the run folder.

    `files` and the options in `reading` are those of `yeoron.read`. Several `match` words, or the
    topics of a TOML file, are compared on one page. `events` is a table of dates to mark. `lang`
    is "ko" or "en", by default the posts' own. `title` and `note` head the report.
    """
    if lang is not None and lang.lower() not in LANGUAGES:
        raise YeoronError(f"The report cannot be written in {lang!r}. Give --lang ko or --lang en.")
    files = files if is_frame(files) else [files] if isinstance(files, str | Path) else list(files)
    found = () if is_frame(files) else find_files(files)
    inputs = [str(path) for path in (*found, topics, events) if path is not None]
    if output is not None:
        check_folder(Path(output), inputs)
    words_by_topic = read_topics([match] if isinstance(match, str) else match or [], topics)
    marked_days = read_events(events)
    tone_model, forecast_model = open_tone_model(model), open_forecaster(forecaster)

    words = [word for words in words_by_topic.values() for word in words]
    corpus = read_corpus(files, match=words or None, **reading)
    posts = score(corpus.posts, model=model, binary=binary, text_column="text")
    sample = posts["text"].sample(min(5_000, posts.height), seed=0)
    language = "ko" if is_korean(sample).sum() * 2 > len(sample) else "en"

    log.info("Finding turning points, themes and copy campaigns.")
    findings = find(
        posts, TONE, corpus.collected, words_by_topic, marked_days, forecast_model, language
    )
    posts = findings.all_posts if keep_authors else _without_authors(findings.all_posts)
    options = {
        **reading,
        **{"match": match, "topics": topics, "events": events, "model": model, "binary": binary},
        **{"forecaster": forecaster, "keep_authors": keep_authors, "title": title, "note": note},
        "lang": (lang or language).lower(),
    }
    run = {
        "format_version": FORMAT_VERSION,
        "rows_read": corpus.rows_read,
        "rows_used": posts.height,
        "rows_skipped": corpus.rows_skipped,
        "time_zone": corpus.time_zone,
        "language": language,
        "topics": words_by_topic,
        "choices": corpus.choices,
        "options": options,
        "versions": {
            "yeoron": yeoron.__version__,
            "tone_model": tone_model.version,
            "forecaster": forecast_model.version,
        },
        "measured": tone_model.settings.get("measured", []),
        **findings.record(),
    }
    analysis = Analysis(posts, corpus.skipped, run, findings, inputs)
    if output is not None:
        analysis.save(output)
    return analysis


def _without_authors(posts: pl.DataFrame) -> pl.DataFrame:
    """Authors become numbers in order of appearance, since a hash of a name can be guessed back.

    A post's address often spells out its author, so addresses go too, except those of news.
    """
    if "author" in posts.columns:
        names = posts["author"].drop_nulls().unique(maintain_order=True)
        numbers = pl.select(pl.format("author-{}", pl.int_range(1, len(names) + 1))).to_series()
        posts = posts.with_columns(pl.col("author").replace_strict(names, numbers, default=None))
    return posts.with_columns(
        pl.when((pl.col("kind") == "news") | ~pl.col(name).str.contains("/")).then(name)
        for name in ("id", "url")
        if name in posts.columns
    )
