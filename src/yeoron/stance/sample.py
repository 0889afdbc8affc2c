"""Draws the random sample that a person, or a language model, then labels."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron import corpus
from yeoron.corpus.columns import MissingColumnError
from yeoron.corpus.frames import is_frame
from yeoron.corpus.selection import Selection
from yeoron.errors import YeoronError
from yeoron.output import check_writable, write_table, write_workbook
from yeoron.progress import log
from yeoron.sentiment.scoring import ToneReader
from yeoron.series.days import split_news
from yeoron.series.scale import STANCE, TONE, Scale
from yeoron.stance.labels import FORMAT_VERSION, MOST_LABELS
from yeoron.stance.posts import check_target, main_language, texts_and_titles
from yeoron.stance.spellings import in_korean

_LONGEST = 10_000
_HINTS = {
    (
        "stance",
        "korean",
    ): "찬성: 대상을 지지하거나 반대편을 비판\n반대: 대상에 반대하거나 찬성편을 비판\n"
    "없음: 무관하거나 알 수 없음\n위에서부터 건너뛰지 말고 채우세요.",
    ("stance", "english"): "favor: supports the target, or attacks its opponents\nagainst: opposes "
    "it, or attacks its backers\nnone: off the topic, or unclear\nWork from the top down.",
    (
        "tone",
        "korean",
    ): "누구를 향하든, 글쓴이가 드러낸 감정입니다.\n위에서부터 건너뛰지 말고 채우세요.",
    (
        "tone",
        "english",
    ): "What the writer expresses, whoever it is aimed at.\nWork from the top down.",
}


def label(
    files: Any,
    output: str | Path | None = None,
    *,
    target: str | None = None,
    n: int = 200,
    seed: int = 0,
    endpoint: str | None = None,
    model: str | None = None,
    parallel: int = 4,
    **reading: Any,
) -> pl.DataFrame:
    """Draw `n` posts at random, with an empty `stance` (without a target, an empty tone `label`).

    `files` and the options in `reading` are those of `yeoron.read`. The rows are in random order,
    so the first ones are a random sample too, and a larger `n` keeps them. With `endpoint`, the
    language model called `model` on that OpenAI-compatible server fills the labels in. An `output`
    that exists is refused.
    """
    check_target(target)
    if not 1 <= n <= MOST_LABELS:
        raise YeoronError(f"-n must be from 1 to {MOST_LABELS:,}.")
    if (endpoint is None) != (model is None):
        raise YeoronError("--endpoint and --model go together: the server, and a model on it.")
    path = None if output is None else Path(output)
    if path:
        _check_new(path)
    scale = TONE if target is None else STANCE
    posts = _posts_of(files, **reading)
    posts = split_news(posts.filter(ToneReader().can_read(posts["text"])))[0]
    if posts.is_empty():
        raise YeoronError("No Korean or English post is left to draw from. Check the files.")
    drawn = posts.sample(fraction=1, shuffle=True, seed=seed).head(n)
    sample = drawn.select(
        pl.col("text").str.head(_LONGEST),
        pl.col("title").replace("", None) if "title" in drawn else pl.lit(None).alias("title"),
        pl.lit(None).alias(scale.column),
        **({} if target is None else {"target": pl.lit(target)}),
    ).cast(pl.String)
    log.info(f"Drew {sample.height:,} of {posts.height:,} posts at random.")
    journal = path and path.with_name(f"{path.name}.unfinished")
    if endpoint is not None and model is not None:
        from yeoron.stance.endpoint import fill_in

        sample = fill_in(sample, scale, endpoint, model, parallel, journal)
    sample = sample.with_columns(
        weight=round(posts.height / sample.height, 2),
        drawn_from=posts.height,
        format_version=FORMAT_VERSION,
    )
    if path and journal:
        _check_new(path)
        _write(sample, scale, path)
        if endpoint is not None:
            journal.unlink(missing_ok=True)
    return sample


def _check_new(path: Path) -> None:
    check_writable(path)
    if path.exists():
        raise YeoronError(f"{path} exists, and may hold labels. Choose another output.")


def _posts_of(files: Any, **reading: Any) -> pl.DataFrame:
    """The posts that `run` would use or, from tables without dates, those that `score` would."""
    try:
        return corpus.read(files, **reading)
    except MissingColumnError:
        if any(reading.get(name) for name in ("since", "until", "date_column", "date_format")):
            raise
    sources = [files] if is_frame(files) else corpus.find_files(files)
    posts = pl.concat(
        texts_and_titles(corpus.read_table(source), reading.get("text_column"), name)
        for source in sources
        for name in ["the table" if is_frame(source) else source]
    )
    selection = Selection(None, None, reading.get("match"), reading.get("exclude"))
    return posts.filter(*(~test for test in selection.off_topic(posts.columns).values()), True)


def _write(sample: pl.DataFrame, scale: Scale, path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        write_table(sample, path)
        return
    language = main_language(sample["text"])
    words = {name: in_korean(name) if language == "korean" else name for name in scale.labels}

    def prepare(book: Any, sheet: Any) -> None:
        wrapped = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        sheet.set_column(0, 0, 70, wrapped)
        sheet.set_column(1, 1, 40, wrapped)
        sheet.set_column(2, 2, 12, book.add_format({"valign": "top"}))
        sheet.set_column(3, sample.width - 1, 16, book.add_format({"valign": "top"}))
        choices = {"validate": "list", "source": list(words.values()), "error_type": "warning"}
        hint = {"input_message": _HINTS[scale.name, language]}
        sheet.data_validation(1, 2, sample.height, 2, choices | hint)

    write_workbook(
        {"sample": sample.with_columns(pl.col(scale.column).replace(words))}, path, prepare
    )
