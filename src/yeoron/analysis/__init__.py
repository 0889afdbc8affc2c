"""The main job: files of posts to scored posts, days, a forecast and a report."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

import yeoron
from yeoron.analysis.findings import find
from yeoron.analysis.judging import all_posts, judge, labels_by_target
from yeoron.analysis.result import Analysis
from yeoron.analysis.run_folder import FORMAT_VERSION, check_folder
from yeoron.analysis.side_files import choose_topics, read_events
from yeoron.corpus import find_files, read_corpus
from yeoron.corpus.frames import is_frame
from yeoron.corpus.language import mostly_korean
from yeoron.discourse.campaigns import find_campaigns
from yeoron.errors import YeoronError
from yeoron.forecasting import open_forecaster
from yeoron.progress import log
from yeoron.report.wording import LANGUAGES
from yeoron.sentiment import open_tone_model
from yeoron.series.days import split_news
from yeoron.stance import open_stance_model
from yeoron.stance.assessment import check_target

__all__ = ["Analysis", "analyze"]


def analyze(
    files: Any,
    output: str | Path | None = None,
    *,
    match: str | Sequence[str] | None = None,
    target: str | Sequence[str] | None = None,
    labels: Any = None,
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

    `files` and the options in `reading` are those of `yeoron.read`. With a `target`, stance leads
    and tone comes second. `labels` teach the model, and a random sample also corrects the shares.
    Several `match` words or targets, or the topics of a TOML file, are compared on one page.
    `events` is a table of dates to mark. `lang` is "ko" or "en", by default the posts' own.
    `title` and `note` head the report.
    """
    if lang is not None and lang.lower() not in LANGUAGES:
        raise YeoronError(f"The report cannot be written in {lang!r}. Give --lang ko or --lang en.")
    files = files if is_frame(files) else [files] if isinstance(files, str | Path) else list(files)
    found = () if is_frame(files) else find_files(files)
    inputs = [
        str(path)
        for path in (*found, topics, events, *_listed(labels))
        if isinstance(path, str | Path)
    ]
    if output is not None:
        check_folder(Path(output), inputs)
    words, compared, targets = choose_topics(_listed(match), _listed(target), topics)
    for named in targets:
        check_target(named)
    taught = labels_by_target(_listed(labels), targets)
    marked_days = read_events(events)
    models = {"tone": open_tone_model(model)} | (
        {"stance": open_stance_model()} if targets[0] else {}
    )
    forecast_model = open_forecaster(forecaster)

    corpus = read_corpus(files, match=words or None, **reading)
    sample = corpus.posts["text"].sample(min(5_000, corpus.posts.height), seed=0)
    language = "ko" if mostly_korean(sample) else "en"
    lead, by_topic = judge(
        _with_campaigns(corpus.posts), compared, taught, model=model, binary=binary
    )
    log.info("Finding turning points and themes.")
    findings = find(lead, by_topic, corpus.collected, marked_days, forecast_model, language)
    posts = all_posts(lead, by_topic)
    posts = posts if keep_authors else _without_authors(posts)
    options = {
        **reading,
        **{"match": match, "topics": topics, "events": events, "model": model, "binary": binary},
        **{"forecaster": forecaster, "keep_authors": keep_authors, "title": title, "note": note},
        "target": target,
        "labels": [file if isinstance(file, str | Path) else "a table" for file in _listed(labels)],
        "lang": (lang or language).lower(),
    }
    run = {
        "format_version": FORMAT_VERSION,
        "rows_read": corpus.rows_read,
        "rows_used": posts.height,
        "rows_skipped": corpus.rows_skipped,
        "time_zone": corpus.time_zone,
        "language": language,
        "words": words,
        "topics": [asdict(topic) for topic in compared],
        "choices": corpus.choices,
        "options": options,
        "versions": {
            "yeoron": yeoron.__version__,
            **{f"{name}_model": folder.version for name, folder in models.items()},
            "forecaster": forecast_model.version,
        },
        "measured": {name: folder.settings.get("measured", []) for name, folder in models.items()},
        **findings.record(),
        "targets": {
            name: own.corrections["stance"].period
            for name, own in by_topic.items()
            if len(targets) > 1 and own.corrections
        },
    }
    analysis = Analysis(posts, corpus.skipped, run, findings, inputs)
    if output is not None:
        analysis.save(output)
    return analysis


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _with_campaigns(posts: pl.DataFrame) -> pl.DataFrame:
    """News is left out: papers print the same wire story without campaigning."""
    posts = posts.with_row_index("post")
    leading, _ = split_news(posts)
    found = leading.select("post", find_campaigns(leading["text"]))
    return posts.join(found, "post", "left", maintain_order="left")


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
