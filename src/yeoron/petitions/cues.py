"""The factors of Hagen et al. (2016) that can be counted in the words, and a petition's form."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import polars as pl

NAMES = ("people", "places", "organisations")
WHOLE = pl.concat_str("title", "text", separator=" ", ignore_nulls=True)


@cache
def shipped_cues() -> dict[str, str]:
    """A pattern for each counted factor. A model keeps those that it was fitted with."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {factor: "|".join(patterns) for factor, patterns in lists.items()}


def counted_factors(petitions: pl.DataFrame, cues: Mapping[str, str]) -> pl.DataFrame:
    """Each cue's matches, the distinct words, and the words for each distinct word."""
    whole, words = pl.col("whole"), pl.col("words")
    return (
        petitions.lazy()
        .select(whole=WHOLE)
        .with_columns(words=whole.str.to_lowercase().str.extract_all(r"[\pL\pN]+"))
        .with_columns(informativeness=words.list.n_unique())
        .select(
            *(whole.str.count_matches(pattern).alias(name) for name, pattern in cues.items()),
            "informativeness",
            repetition=words.list.len() / pl.col("informativeness"),
        )
        .collect()
    )


def found_cues(petitions: pl.DataFrame, cues: Mapping[str, str]) -> pl.DataFrame:
    """For each factor, the words that were counted, whole."""
    return petitions.select(
        WHOLE.str.extract_all(f"[가-힣]*(?:{pattern})[가-힣]*")
        .list.eval(pl.element().str.replace_all(r"^[^\pL]+|\s+$", ""))
        .list.unique(maintain_order=True)
        .alias(name)
        for name, pattern in cues.items()
    )


def form(petitions: pl.DataFrame) -> pl.DataFrame:
    """Lengths, marks and care in spacing. They help a forecast, and no page reports them."""
    title, count = pl.col("title"), WHOLE.str.count_matches
    length = WHOLE.str.len_chars() + 1
    marks = {"shouts": "!", "questions": r"\?", "trails": r"\.\.+|~|,,", "quotes": '"'}
    rates = {
        "numbers": "[0-9]+",
        "unspaced_marks": "[.,][가-힣A-Za-z]",
        "spaced_marks": " [.,]",
        "formal_endings": "니다",
        "run_ons": "[가-힣]{7,}",
        "capitals": "[A-Z]{2,}",
    }
    return (
        petitions.lazy()
        .select(
            *(count(pattern).alias(name) for name, pattern in marks.items()),
            *((100 * count(pattern) / length).alias(name) for name, pattern in rates.items()),
            "title_masks",
            "text_masks",
            "notices",
            title_length=title.str.len_chars(),
            title_words=title.str.count_matches(" ", literal=True),
            sentence_length=length / (count("[.?!] ") + 1),
            word_length=length / (count(" ", literal=True) + 1),
        )
        .collect()
    )
