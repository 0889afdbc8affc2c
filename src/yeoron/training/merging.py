"""Merges labelled files into one corpus with a train, a dev and maybe a test split."""

import numpy as np
import polars as pl

from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.sentiment.classes import CLASSES, LEVELS, fold_label
from yeoron.sentiment.labelled import Labelled
from yeoron.sentiment.model import model_input

MIN_TEXTS = 30
MIN_TEXTS_A_CLASS = 5
DEV_SHARE = 0.1
MAX_DEV_TEXTS = 5_000
NO_NEUTRAL = -1.0
"""The logit offset of neutral in a file that has no such label: its silence says little."""


def letters(column: str) -> pl.Expr:
    """Equal for texts that differ only in spacing, marks, case, links or account names."""
    text = pl.col(column).str.replace_all(r"https?://[!-~]*|@[A-Za-z0-9_]+", "")
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


def choose_classes(files: list[Labelled], count: int | None) -> list[str]:
    """By default, three if any text is neutral and otherwise two."""
    if count is None:
        return CLASSES[3 if any("neutral" in file.rows["label"] for file in files) else 2]
    if count not in CLASSES:
        raise YeoronError(f"--classes {count}: choose 2, 3 or 5.")
    for file in files:
        if count == 5 and file.classes != LEVELS:
            raise YeoronError(
                f"{file.name} has no five-step scale. Name its stars with --label-column, "
                "or train with --classes 3."
            )
    return CLASSES[count]


def merge(files: list[Labelled], classes: list[str], seed: int) -> pl.DataFrame:
    """Return `text`, `label` and `split`, and the columns of `Examples`."""
    folded = {level: fold_label(level, classes) for level in LEVELS}
    rows = pl.concat(
        file.rows.with_columns(two_sided="neutral" not in file.rows["label"]) for file in files
    ).with_columns(pl.col("label").replace_strict(folded))
    if neutral := rows["label"].null_count():
        log.info(f"{neutral:,} neutral texts are left out of a two-class model.")
    rows = _without_repeats(
        rows.with_columns(text=model_input(rows["text"], lines=True)).drop_nulls("label")
    )
    _check_enough(rows.filter(split="train"), classes, ", ".join(file.name for file in files))
    if (rows["split"] == "dev").sum() < MIN_TEXTS_A_CLASS:
        rows = _hold_out_dev(rows, seed)
    sizes = ", ".join(f"{n:,} {split}" for split, n in sorted(rows["split"].value_counts().rows()))
    log.info(f"Classes: {', '.join(classes)}. Texts: {sizes}.")
    offsets = [pl.col("two_sided") * NO_NEUTRAL * (name == "neutral") for name in classes]
    return rows.select(
        "text",
        "label",
        "split",
        target=pl.concat_arr((pl.col("label") == name).cast(pl.Float64) for name in classes),
        offset=pl.concat_arr(offsets),
        weight=1.0,
    )


def _without_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    """A text in several splits stays in the one furthest from training."""
    distance = pl.col("split").replace_strict({"train": 0, "dev": 1, "test": 2})
    kept = (
        rows.with_columns(key=pl.coalesce(letters("text").replace("", None), "text"))
        .filter(distance == distance.max().over("key"))
        .unique(["text", "label"], maintain_order=True, keep="first")
    )
    if repeats := rows.height - kept.height:
        log.info(f"{repeats:,} repeated texts are removed.")
    return kept


def _check_enough(train: pl.DataFrame, classes: list[str], names: str) -> None:
    counts = {name: (train["label"] == name).sum() for name in classes}
    if train.height < MIN_TEXTS:
        raise YeoronError(
            f"{names}: too few rows to train on. There are {train.height} distinct training "
            f"texts; give at least {MIN_TEXTS}, and hundreds for a useful model."
        )
    if train["label"].n_unique() == 1:
        raise YeoronError(
            f"{names}: there is only one class, {train['label'][0]}. Add texts of another."
        )
    for name, count in counts.items():
        if count < MIN_TEXTS_A_CLASS:
            raise YeoronError(
                f"{names}: too few rows are {name} ({count}). Give at least "
                f"{MIN_TEXTS_A_CLASS} of each class, or choose other --classes."
            )


def _hold_out_dev(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Draw from each class alike, and keep near-repeats on one side."""
    train = rows.filter(split="train").unique("key", maintain_order=True, keep="first")
    share = min(DEV_SHARE, MAX_DEV_TEXTS / train.height)
    shuffled = train[np.random.default_rng(seed).permutation(train.height)]
    drawn = shuffled.filter((pl.int_range(pl.len()) < pl.len() * share).over("label"))["key"]
    is_dev = pl.col("key").is_in(drawn.implode())
    return rows.with_columns(split=pl.when(is_dev).then(pl.lit("dev")).otherwise("split"))
