"""Builds the stand-in lists: the terms in `terms/`, and the words that texts show are ordinary."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from kiwipiepy import Kiwi
from transformers import AutoTokenizer

from yeoron.geometry import unit
from yeoron.sentiment.standins import (
    STAND_IN,
    EnglishStandIns,
    KoreanStandIns,
    StandIns,
    read_stand_ins,
    save_stand_ins,
    terms_file,
)
from yeoron.training.tone.english import BASE
from yeoron.training.tone.korean import meanings
from yeoron.training.tone.sources import Sources

CASED_VOCABULARY = "FacebookAI/roberta-base"
_NEIGHBOURS = 150
_RARE, _LIKENESS = 150, 0.48

Chances = Callable[[pl.Series], np.ndarray]
"""Gives each word's chance of being neutral."""


def written_lists(language: str) -> dict[str, Any]:
    file = Path(__file__).parent / "terms" / f"{language}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def terms_in(*lists: str) -> list[str]:
    return sorted({term.replace("_", " ") for terms in lists for term in terms.split()})


def build_stand_ins(sources: Sources, neutral: Chances, work: Path) -> dict[str, StandIns]:
    if not terms_file(work, "english").exists():
        tweets, _, films = sources.english_vocabulary()
        texts = pl.concat([tweets, sources.stream("en_brexit_tweets"), films])
        save_stand_ins(english_stand_ins(texts, neutral), work, "english")
    if not terms_file(work, "korean").exists():
        labelled = sources.korean.filter(split="train")["text"]
        texts = pl.concat([labelled, sources.stream("ko_news_comments")])
        save_stand_ins(korean_stand_ins(texts), work, "korean")
    return {name: read_stand_ins(work, name) for name in ("korean", "english")}


def english_stand_ins(texts: pl.Series, neutral: Chances) -> EnglishStandIns:
    """A word is ordinary if it is often in lower case where a name would be capitalised."""
    written = written_lists("english")
    lower = _counts(texts.str.replace_all(r"[#@]\w+", ""), r"\b\p{Ll}+\b", "lower")
    inner = texts.str.extract_all(r"\p{Ll},?(?: \p{Lu}\p{Ll}+\b)+").explode().drop_nulls()
    upper = _counts(inner, r"\p{Lu}\p{Ll}+", "upper")
    # These texts say little of food, law or medicine, so a vocabulary from the web has a vote.
    tokens = pl.Series(list(AutoTokenizer.from_pretrained(CASED_VOCABULARY).get_vocab()))
    plain = _counts(tokens.str.extract("^Ġ([a-z]{4,})$"), ".+", "lower")
    names = _counts(tokens.str.extract("^Ġ([A-Z][a-z]+)$"), ".+", "upper")
    votes = [plain, plain, *[names.join(plain, on="word", how="anti")] * 4]
    counts = pl.concat([lower, upper, *votes], how="diagonal").group_by("word").sum()
    ordinary = counts.filter(pl.col("lower") >= 2, pl.col("lower") >= 0.6 * pl.col("upper"))
    words = terms_in(*written["words"].values())
    rare = ordinary.filter(pl.col("lower") < _RARE)["word"].sort()
    seeds = terms_in(*(terms for axis, terms in written["words"].items() if axis != "names"))
    ordinary = ordinary.filter(~pl.col("word").is_in(_like_terms(rare, seeds, neutral).implode()))
    return EnglishStandIns(
        {
            **{name: written[name] for name in ("before", "after", "insult")},
            **{name: terms_in(written[name]) for name in ("insults", "capitalised")},
            "anywhere": {},
            "words": words,
            "ordinary": sorted({*ordinary["word"], *terms_in(written["kept"])} - {*words}),
        }
    )


def _like_terms(words: pl.Series, terms: list[str], neutral: Chances) -> pl.Series:
    """The words that mean nearly what a term means, and say little of tone: matron, islander."""
    vectors, seeds = (unit(meanings(BASE, texts)) for texts in (words.to_list(), terms))
    near = words.filter(np.sort(vectors @ seeds.T)[:, -3:].mean(axis=1) > _LIKENESS)
    return near.filter(neutral(near) > 0.35)


def _counts(texts: pl.Series, pattern: str, name: str) -> pl.DataFrame:
    words = texts.str.extract_all(pattern).explode().drop_nulls().str.to_lowercase()
    return words.alias("word").value_counts(name=name)


def korean_stand_ins(texts: pl.Series) -> KoreanStandIns:
    written, kiwi = written_lists("korean"), Kiwi(num_workers=1)
    words, proper = terms_in(*written["words"].values()), _proper_nouns(written, kiwi)
    lists = {
        **{name: written[name] for name in ("before", "after", "tail")},
        "shapes": "|".join(written["shapes"]),
        "kept": terms_in(written["kept"]),
        "anywhere": {},
        "words": [*words, *proper],
        "ordinary": [],
    }
    uses = pl.concat(
        [_counts(texts, "[가-힣]+", "count"), _counts(pl.Series(proper), ".+", "count")]
    )
    ordinary = _ordinary_stems(uses.sort("word"), lists, kiwi)
    return KoreanStandIns(
        lists
        | {
            "anywhere": {
                **dict.fromkeys(terms_in(*written["anywhere"].values()), STAND_IN),
                **dict.fromkeys(terms_in(written["insults"]), written["insult"]),
                **{word: word for word in terms_in(written["guards"])},
            },
            "words": sorted({*words} | ({*proper} - ordinary)),
            "ordinary": sorted(ordinary),
        }
    )


def _proper_nouns(written: dict[str, Any], kiwi: Kiwi) -> list[str]:
    """Places, peoples, sects and politicians that Kiwi's language model finds like listed ones."""
    lists = (written[kind][axis] for kind in ("anywhere", "words") for axis in written["widened"])
    seeds = (kiwi.tokenize(term) for term in terms_in(*lists))
    return sorted(
        {
            like.form
            for tokens in seeds
            if len(tokens) == 1 and not tokens[0].oov
            for like in kiwi.most_similar_morphemes(tokens[0].id, _NEIGHBOURS)
            if like.tag == "NNP" and re.fullmatch("[가-힣]{2,7}", like.form)
        }
    )


def _ordinary_stems(uses: pl.DataFrame, lists: dict[str, Any], kiwi: Kiwi) -> set[str]:
    """Of what `lists` would hide, the stems in which Kiwi seldom finds a name or unknown word."""
    written, ordinary = terms_in(*written_lists("korean")["words"].values()), set[str]()
    while True:  # Sparing 하지 lays bare 하지만, which has the shape of a name.
        words = [*written, *({*lists["words"]} - ordinary)]
        hidden = KoreanStandIns(lists | {"words": words, "ordinary": ordinary}).hide(uses["word"])
        stem = pl.col("word").str.head(pl.col("word").str.len_chars() + 1 - hidden.str.len_chars())
        uses = uses.with_columns(stem=stem).filter(hidden.str.starts_with(STAND_IN))
        if "name_at" not in uses.columns:
            starts = [
                min((t.start for t in tokens if t.tag == "NNP" or t.oov), default=99)
                for tokens in kiwi.tokenize(uses["word"].to_list())
            ]
            uses = uses.with_columns(name_at=pl.Series(starts))
        as_name = pl.col("count").filter(pl.col("name_at") < pl.col("stem").str.len_chars()).sum()
        stems = uses.group_by("stem").agg(seldom=2 * as_name < pl.col("count").sum())
        if not (more := {*stems.filter("seldom")["stem"]} - ordinary):
            return ordinary
        ordinary |= more
