"""python -m yeoron.training.similarity DATA: rebuild the shipped similarity."""

import random
import sys
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from yeoron.corpus import read
from yeoron.discourse.bleu import Match, compare
from yeoron.discourse.candidates import candidate_pairs, wordings
from yeoron.discourse.similarity import FOLDER, WEIGHTS, encoder_version, features_of
from yeoron.model_folder import CARD, saving_model
from yeoron.progress import log, show_notes
from yeoron.training.loop import Schedule, fit
from yeoron.training.similarity.edits import Editor

# Later posts are left for benchmarks/campaigns.py.
STREAMS = {"ko_news_comments": date(2025, 11, 30), "en_brexit_tweets": date(2018, 12, 31)}
PAIRS = 3_000
"""Of each kind, in each language."""


class Similarity(nn.Module):
    """`yeoron.discourse.similarity.copy_chance` is this network without torch."""

    def __init__(self, wording: int, distance: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.meaning = nn.Linear(distance, 4)
        self.hidden = nn.Linear(wording + 4, 32)
        self.output = nn.Linear(32, 1)

    def forward(self, wording: Tensor, distance: Tensor) -> Tensor:
        inputs = torch.cat([wording, self.meaning(self.dropout(distance))], dim=1)
        return self.output(self.hidden(inputs).tanh())[:, 0]


def pairs_of(posts: pl.DataFrame, rng: random.Random) -> tuple[list[Match], list[Match]]:
    """Copies, and pairs that share wording without being copies."""
    posts = posts.with_columns(wordings(posts["text"])).drop_nulls("wording")
    posts = posts.unique("wording", maintain_order=True)
    texts, authors = posts["wording"].to_list(), posts["author"].to_list()
    editor = Editor(posts["wording"], rng)
    copies, quoting = [], []
    for _ in range(PAIRS):
        message, first, second, quoted = rng.sample(texts, 4)
        copies.append(
            compare(editor.reword(message), rng.choice([message, editor.reword(message)]))
        )
        phrase = " ".join(quoted.split()[: rng.randint(5, 9)])
        quoting.append(compare(editor.quote(first, phrase), editor.quote(second, phrase)))
    # Real posts that look alike. Where one author wrote both, or BLEU is high, they may be copies.
    candidates = candidate_pairs(posts["wording"]).filter(pl.col("overlap") < 0.3)
    strangers = [(a, b) for a, b, *_ in candidates.iter_rows() if authors[a] != authors[b]]
    alike = (
        compare(texts[a], texts[b])
        for a, b in rng.sample(strangers, min(len(strangers), 4 * PAIRS))
    )
    real = [match for match in alike if match.beyond_stock_phrase and match.bleu < 0.3][:PAIRS]
    quoting = [match for match in quoting if match.beyond_stock_phrase and match.bleu < 0.5]
    copies = [match for match in copies if match.beyond_stock_phrase]
    log.info(f"{len(copies):,} copies, {len(quoting):,} quoting, {len(real):,} real lookalikes.")
    return copies, quoting + real


def main(data: Path) -> None:
    rng = random.Random(0)
    sets = [data / "labelled" / f"ko_politics_{name}.parquet" for name in ("tone", "stance")]
    tests = pl.concat(held_out_wordings(path) for path in sets)
    examples: list[tuple[Match, float]] = []
    for stream, until in STREAMS.items():
        posts = read(data / "streams" / f"{stream}.parquet", until=until)
        posts = posts.filter(~wordings(posts["text"]).is_in(tests.implode()))
        copies, others = pairs_of(posts, rng)
        examples += [(match, 1.0) for match in copies] + [(match, 0.0) for match in others]
    rng.shuffle(examples)
    wording, distance = map(torch.from_numpy, features_of([match for match, _ in examples]))
    truth = torch.tensor([is_copy for _, is_copy in examples])
    dev = torch.arange(len(truth) // 10)
    torch.manual_seed(0)
    model = Similarity(wording.shape[1], distance.shape[1])

    def loss(rows: Tensor) -> Tensor:
        logits = model(wording[rows], distance[rows])
        return nn.functional.binary_cross_entropy_with_logits(logits, truth[rows])

    schedule = Schedule(2_000, 1e-2, check_every=250, mixed_precision=False)
    fit(
        model,
        lambda step: loss(torch.randint(len(dev), len(truth), (256,))),
        lambda: loss(dev).item(),
        schedule,
        learning_rates={"meaning": 1e-3},
    )
    accuracy = np.mean(((model(wording[dev], distance[dev]) > 0) == truth[dev]).numpy())
    encoder = encoder_version()
    with saving_model(FOLDER, "similarity", {"encoder": encoder}) as folder:
        save_file(model.state_dict(), folder / WEIGHTS)
        card = (Path(__file__).parent / CARD).read_text(encoding="utf-8")
        card = card.format(pairs=len(truth), accuracy=accuracy, encoder=encoder)
        (folder / CARD).write_text(card, encoding="utf-8")
    log.info(f"Right on {accuracy:.1%} of held-out pairs. Saved to {FOLDER}.")


def held_out_wordings(path: Path) -> pl.Series:
    """The wordings of a set's test split, which no training may see."""
    return wordings(pl.read_parquet(path).filter(split="test")["text"]).drop_nulls()


if __name__ == "__main__":
    show_notes()
    main(Path(sys.argv[1]))
