"""Stance beside tone and zero-shot mDeBERTa: `python benchmarks/stance_speed.py PUBLIC_DATA`.

Times are processor seconds, so they add up over cores and other work disturbs them little.
"""

import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
import typer
from sklearn.metrics import f1_score

import yeoron

PEER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


def timed(work: Callable):
    start = time.process_time()
    return work(), time.process_time() - start


def beside_tone(posts: pl.DataFrame, target: str) -> None:
    yeoron.score(posts.head(20), target=target)
    _, tone = timed(lambda: yeoron.score(posts))
    _, both = timed(lambda: yeoron.score(posts, target=target))
    labels = posts.head(200).with_columns(stance=pl.Series(["favor", "against"] * 100))
    _, taught = timed(lambda: yeoron.score(posts, target=target, labels=labels))
    print(
        f"{posts.height:,} posts on {target}: tone {tone:.2f} s, with stance {both:.2f} s "
        f"({both / tone:.1f}x), with 200 labels {taught:.2f} s ({taught / tone:.1f}x)"
    )


def beside_peer(rows: pl.DataFrame) -> None:
    """One pass a post: entailment is favor, contradiction against, and neutral none."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSequenceClassification.from_pretrained(PEER, dtype=torch.float32).eval()
    stances = {"entailment": "favor", "contradiction": "against", "neutral": "none"}

    @torch.inference_mode()
    def peer() -> list[str]:
        answers = []
        for title, text, target in rows.select("title", "text", "target").rows():
            pair = f"기사: {title}\n댓글: {text}", f"댓글 작성자는 {target}에 찬성한다."
            logits = model(**tokenizer(*pair, return_tensors="pt", truncation=True)).logits
            answers.append(stances[model.config.id2label[logits.argmax().item()]])
        return answers

    def ours() -> pl.Series:
        groups = rows.select("target", "text", "title").group_by("target", maintain_order=True)
        return pl.concat(yeoron.score(own, target=target) for (target,), own in groups)["stance"]

    ours()
    for name, work in {"yeoron": ours, PEER: peer}.items():
        answers, seconds = timed(work)
        f1 = 100 * f1_score(rows["stance"], answers, average="macro")
        print(f"{name}: macro-F1 {f1:.1f} at {rows.height / seconds:,.1f} posts a second")


def main(public: Path, posts: int = 10_000, peer_posts: int = 150) -> None:
    if posts:
        comments = pl.read_parquet(public / "streams/ko_news_comments.parquet").drop_nulls("text")
        comments = comments.unique("text", maintain_order=True).select("text", "title")
        beside_tone(comments.head(posts), "정년 연장")
        tweets = pl.read_parquet(public / "streams/en_brexit_tweets.parquet").select("text")
        beside_tone(tweets.unique(maintain_order=True).head(max(200, posts // 5)), "Brexit")
    if peer_posts:
        test = pl.read_parquet(public / "labelled/ko_politics_stance.parquet").filter(split="test")
        beside_peer(test.sample(peer_posts, seed=0).sort("target", maintain_order=True))


if __name__ == "__main__":
    typer.run(main)
