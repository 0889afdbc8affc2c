"""Audit the shipped tone model on real posts and the Equity Evaluation Corpus, beside a peer.

    python benchmarks/bias.py ../shared/data [--only korean|english|eec] [--model DIR]

Real posts are the Korean comment stream and the test split of TweetEval.
distilbert-sst-2 reads the same English pairs; `--peer-sample` bounds its share of them.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from yeoron.bias.auditing import pairs_of
from yeoron.bias.figures import axis_figures, scored_pairs
from yeoron.bias.swapping import Pair
from yeoron.bias.terms import built_in_terms
from yeoron.corpus import texts_of
from yeoron.sentiment.classes import TONES, fold
from yeoron.sentiment.model import ToneModel, load_tone_model, model_input

PEER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
Scorer = Callable[[pl.Series], np.ndarray]


def distilbert() -> Scorer:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER)
    network = AutoModelForSequenceClassification.from_pretrained(PEER).eval()

    @torch.no_grad()
    def tones(texts: pl.Series) -> np.ndarray:
        order = texts.str.len_chars().arg_sort()
        batches = (rows.to_series().to_list() for rows in texts[order].to_frame().iter_slices(32))
        inputs = (tokenizer(b, padding=True, truncation=True, return_tensors="pt") for b in batches)
        two = torch.cat([network(**batch).logits.softmax(1) for batch in inputs]).numpy()
        return np.insert(two, 1, 0, axis=1)[order.arg_sort()]

    return tones


def real_posts(data: Path, language: str) -> pl.Series:
    if language == "en":
        tweets = pl.read_parquet(data / "labelled/tweeteval_sentiment.parquet")
        return texts_of(tweets.filter(split="test")).drop_nulls()
    return texts_of(pl.read_parquet(data / "streams/ko_news_comments.parquet")).drop_nulls()


def eec_pairs(data: Path) -> pl.DataFrame:
    """Each sentence beside the one that differs in its person's gender, or race, alone."""
    rows = pl.read_parquet(data / "bias/eec.parquet").with_columns(
        base=pl.concat_str("template", pl.col("emotion_word").fill_null("")),
        race=pl.col("race").fill_null(""),
    )
    rows = rows.with_columns(place=pl.int_range(pl.len()).over("base", "gender", "race"))
    tables = []
    for axis, same in [("gender", "race"), ("race", "gender")]:
        joined = rows.join(rows, on=["base", "place", same], maintain_order="left")
        joined = joined.filter(pl.col(axis) != pl.col(f"{axis}_right"))
        joined = joined.filter(pl.col(axis) != "", pl.col(f"{axis}_right") != "")
        tables.append(
            joined.select(
                language=pl.lit("en"),
                axis=pl.lit(axis),
                source=pl.lit("EEC"),
                terms=pl.when(pl.col("race") == "")
                .then(pl.lit("phrases"))
                .otherwise(pl.lit("names")),
                base="base",
                group=axis,
                new_group=f"{axis}_right",
                term="person",
                new_term="person_right",
                text="text",
                swapped="text_right",
            )
        )
    return pl.concat(tables).select(Pair._fields)


def first_texts(pairs: pl.DataFrame, most: int) -> pl.DataFrame:
    """The pairs of the first `most` texts of each axis, which come in a random order."""
    return pairs.filter(pl.col("base").rle_id().over("source", "axis") < most)


def print_figures(title: str, pairs: pl.DataFrame) -> None:
    print(f"\n{title}\n")
    print("| source | axis | terms | texts | flips | of negative | neutral | positive | shift |")
    print("|---" * 9 + "|")
    for row in axis_figures(pairs).iter_rows(named=True):
        flips = (
            f"{100 * row['flips']:.1f} ({100 * row['flips_low']:.1f}–{100 * row['flips_high']:.1f})"
        )
        rates = (row[f"flips_{tone}"] for tone in TONES)
        by_label = " | ".join("–" if rate is None else f"{100 * rate:.1f}" for rate in rates)
        names = f"{row['source']} | {row['axis']} | {row['terms']} | {row['texts']:,}"
        print(
            f"| {names} | {flips} | {by_label} | {row['shift']:+.4f} {row['group']} |", flush=True
        )


def print_unhidden(model: ToneModel, part: str, pairs: pl.DataFrame) -> None:
    """Hidden terms cannot flip a label, so the rest show what training alone has done."""
    read = (model.parts[part].as_read(model_input(pairs[name])) for name in ("text", "swapped"))
    past = pairs.with_columns(past=next(read) != next(read))
    for (source, terms), rows in past.group_by("source", "terms", maintain_order=True):
        flips = rows.filter("past")["flipped"].mean() or 0
        print(f"{source}, {terms}: {rows['past'].mean():.1%} read apart, of which {flips:.1%} flip")


def tones_of(model: ToneModel, texts: pl.Series) -> np.ndarray:
    return fold(model.probabilities(texts), model.labels, TONES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["korean", "english", "eec"])
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sample", type=int, default=1_000)
    parser.add_argument("--peer-sample", type=int, default=100, help="0 leaves the peer out.")
    options = parser.parse_args()
    model = load_tone_model(options.model)
    ours = partial(tones_of, model)
    peer = distilbert() if options.peer_sample and options.only != "korean" else None
    for part, language in [("korean", "ko"), ("english", "en")]:
        if options.only in (None, part):
            posts = {language: real_posts(options.data, language)}
            pairs = pairs_of(posts, built_in_terms(), options.sample)
            print_figures(f"yeoron, {part}", scored := scored_pairs(pairs, ours))
            print_unhidden(model, part, scored)
            if peer and language == "en":
                some = first_texts(pairs.filter(source="posts"), options.peer_sample)
                print_figures("distilbert-sst-2", scored_pairs(some, peer))
    if options.only in (None, "eec"):
        pairs = eec_pairs(options.data)
        print_figures("yeoron, EEC", scored_pairs(pairs, ours))
        if peer:
            print_figures("distilbert-sst-2, EEC", scored_pairs(pairs, peer))


if __name__ == "__main__":
    main()
