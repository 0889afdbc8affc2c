"""Precision and recall of copy campaigns planted among real posts.

    python benchmarks/campaigns.py ../shared/data [--posts 30000]

The posts are later than those that the similarity was trained on. The streams hold campaigns of
their own, so two precisions are given: `precision` passes over the real posts that are flagged
before anything is planted, and `strict` counts each of them as a mistake.
"""

import argparse
import random
from pathlib import Path

import polars as pl

import yeoron
from yeoron.discourse.campaigns import find_campaigns
from yeoron.discourse.candidates import wordings

STREAMS = {"ko_news_comments": "2025-12-01", "en_brexit_tweets": "2019-01-01"}
STOCK = ["삼가 고인의 명복을 빕니다", "응원합니다 힘내세요", "Well said, thank you", "ㅋㅋㅋㅋ" * 9]


def lightly_edited(text, words, rng):
    """One to three edits: a word dropped, added, replaced or moved, or a space or mark changed."""
    parts = text.split()
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts) - 1)
        one, other = parts[at : at + 2]
        parts[at : at + 2] = rng.choice(
            [
                [other],
                [one, rng.choice(words), other],
                [rng.choice(words), other],
                [other, one],
                [one + other],
                [one + rng.choice("!?.~ㅋ"), other],
            ]
        )
    return " ".join(parts)


def edited_campaigns(messages, rng):
    words = " ".join(messages).split()
    return [
        lightly_edited(message, words, rng)
        for message in messages
        for _ in range(rng.choice([6, 10, 20, 50]))
    ]


def reworded_campaigns(korean):
    blocks = (Path(__file__).parent / "reworded_posts.txt").read_text("utf-8").split("\n\n")[5:]
    return [line for block in blocks if block.isascii() != korean for line in block.splitlines()]


def main(data, size):
    rng = random.Random(0)
    for stream, since in STREAMS.items():
        texts = yeoron.read(data / "streams" / f"{stream}.parquet", since=since)["text"]
        texts = texts.sample(min(size + 1000, len(texts)), shuffle=True, seed=0)
        spare, real = texts[:1000], pl.concat([texts[1000:], pl.Series(STOCK * 50)])
        messages = spare.filter(wordings(spare).str.count_matches(" ") >= 11)[:40].to_list()
        planted = {
            "edited": edited_campaigns(messages, rng),
            "reworded": reworded_campaigns(stream.startswith("ko")),
        }
        for method, learned in (("BLEU alone", False), ("with similarity", True)):
            own = find_campaigns(real, learned).is_not_null()
            print(f"{stream}, {method}: {own.sum():,} of {len(real):,} real posts flagged")
            assert not own[-50 * len(STOCK) :].any(), "a stock phrase was flagged"
            for kind, copies in planted.items():
                flagged = find_campaigns(
                    pl.concat([real, pl.Series(copies)]), learned
                ).is_not_null()
                found, among_real = flagged[len(real) :].sum(), flagged[: len(real)]
                wrong, strict = (among_real & ~own).sum(), found / max(flagged.sum(), 1)
                print(
                    f"  {len(copies)} {kind}: recall {found / len(copies):.3f}, precision "
                    f"{found / max(found + wrong, 1):.3f}, strict {strict:.3f}"
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=30_000)
    arguments = parser.parse_args()
    main(arguments.data, arguments.posts)
