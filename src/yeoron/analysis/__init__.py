"""The main job: files of posts to scored posts, days, a forecast and a report."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yeoron
from yeoron.analysis.figures import figures_of
from yeoron.analysis.findings import find
from yeoron.analysis.judging import all_scores, judge, labels_by_target
from yeoron.analysis.posts import ScoredPosts
from yeoron.analysis.result import Analysis
from yeoron.analysis.side_files import choose_topics, read_events
from yeoron.corpus import Corpus, find_files, read_corpus
from yeoron.corpus.frames import is_frame
from yeoron.engine import working
from yeoron.forecasting import open_forecaster
from yeoron.model_folder import ModelFolder
from yeoron.progress import log
from yeoron.report.wording import check_language
from yeoron.run_folder import FORMAT_VERSION, check_folder, claimed
from yeoron.sentiment import open_tone_model
from yeoron.stance import open_stance_model
from yeoron.stance.assessment import check_target

__all__ = ["Analysis", "analyze"]
STORE = "scores.sqlite"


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
    ray: str | bool | None = None,
    device: str | None = None,
    **reading: Any,
) -> Analysis:
    """Read, score, aggregate, forecast and explain; with `output`, also write the run folder.

    `files` and the options in `reading` are those of `yeoron.read`. With a `target`, stance leads
    and tone comes second. `labels` teach the model, and a random sample also corrects the shares.
    Several `match` words or targets, or the topics of a TOML file, are compared on one page.
    `events` is a table of dates to mark. `lang` is "ko" or "en", by default the posts' own.
    `title` and `note` head the report. `ray` is the address of a Ray cluster to read and score on,
    or True for one on this machine. `device` is "cpu" or "cuda", by default a GPU that works.

    `output` also keeps the scores, so the next run into it scores only the posts that are new.
    """
    check_language(lang)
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
    options = {
        **reading,
        **{"match": match, "topics": topics, "events": events, "model": model, "binary": binary},
        **{"forecaster": forecaster, "keep_authors": keep_authors, "title": title, "note": note},
        "target": target,
        "labels": [file if isinstance(file, str | Path) else "a table" for file in _listed(labels)],
    }

    with (
        nullcontext() if output is None else claimed(Path(output)) as private,
        working(private and private / STORE, device=None if ray else device) as setting,
    ):
        with working(ray=ray, device=device):  # What follows is too little to send to a cluster.
            corpus = read_corpus(files, match=words or None, **reading)
            figures = figures_of(corpus, compared if len(compared) > 1 else [])
            lead, by_topic = judge(figures, corpus, compared, taught, model=model, binary=binary)
        log.info("Finding turning points and themes.")
        findings = find(lead, by_topic, corpus, marked_days, forecast_model, model)
        run = {
            **_what_was_read(corpus),
            "language": findings.language,
            "words": words,
            "topics": [asdict(topic) for topic in compared],
            "options": options | {"lang": (lang or findings.language).lower()},
            **_models_used(models, forecast_model.version),
            **findings.record(),
            "targets": {
                name: own.corrections["stance"].period
                for name, own in by_topic.items()
                if len(targets) > 1 and own.corrections
            },
        }
        authors = figures.get_column("author", default=None)
        posts = ScoredPosts(corpus, all_scores(lead, by_topic), authors, keep_authors)
        analysis = Analysis(posts, corpus.skipped, run, findings, inputs)
        if output is not None:
            analysis.save(output)
            setting.store.drop_unused()
    return analysis


def _what_was_read(corpus: Corpus) -> dict[str, Any]:
    told = "rows_read", "rows_used", "rows_skipped", "time_zone", "choices"
    return {"format_version": FORMAT_VERSION} | {name: getattr(corpus, name) for name in told}


def _models_used(models: dict[str, ModelFolder], forecaster: str) -> dict[str, Any]:
    versions = {f"{name}_model": folder.version for name, folder in models.items()}
    return {
        "versions": {"yeoron": yeoron.__version__, **versions, "forecaster": forecaster},
        "measured": {name: folder.settings.get("measured", []) for name, folder in models.items()},
    }


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
