"""Teaches the Korean encoder what a text is about, whose side it takes, and how it answers news.

It reads a post, a headline and a target each alone. Read together, a few thousand targets are
learned by heart, and nothing carries over to a new one.
"""

from pathlib import Path

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from yeoron.sentiment.distinct import distinct_texts
from yeoron.sentiment.encoder import tokenize
from yeoron.series.scale import STANCE
from yeoron.stance.questions import CAMPS, TRAITS, VOICES, traits
from yeoron.training.bases import shipped_base
from yeoron.training.batches import plan_batches, tensors
from yeoron.training.loop import Schedule, best_device, fit
from yeoron.training.muon import MuonAndAdamW
from yeoron.training.networks import Classifier, Transformer
from yeoron.training.stance.deciding import with_bias
from yeoron.training.stance.trained import UNLABELLED, places_in

TOPIC_WIDTH = 96
QUIRKS = 6
"""Free numbers of each question, which let the encoder learn what its traits leave out."""
BATCH_TOKENS = 4_096
POST_TOKENS = 80
HEADLINES_A_STEP = 16
HIDDEN_TOKENS = 0.14
SPLIT_TOKENS = 0.05
"""How often a merge of the tokenizer is skipped, as misspelling and odd spacing would have it."""
DEV_EVERY = 400


class Student(nn.Module):
    """The encoder, whose logits are the writer's camp, with the heads that train it."""

    def __init__(self, encoder: Classifier, articles: int) -> None:
        super().__init__()
        width = encoder.body.width
        self.encoder = encoder
        self.topic = nn.Linear(width, TOPIC_WIDTH)
        self.articles = nn.Parameter(0.02 * torch.randn(articles, TOPIC_WIDTH))
        self.leanings = nn.Linear(width, 2)
        self.reactions = nn.Linear(width, 2 * (len(TRAITS) + QUIRKS))
        self.guess = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))

    def states(self, rows: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """Each text's state; and the states of the tokens hidden from it, with their ids."""
        ids, mask = tensors(rows, self.articles.device).values()
        hidden = torch.rand_like(mask, dtype=torch.float32) < HIDDEN_TOKENS * self.training * mask
        _, pooled, states = self.encoder(ids.masked_fill(hidden, 0), mask)
        return pooled, states[hidden], ids[hidden]

    def guessing_loss(self, states: Tensor, ids: Tensor) -> Tensor:
        vectors = self.encoder.get_parameter("body.model.embeddings.word_embeddings.weight")
        # A rare token is never the answer, so learning here would push all rare ones to one place,
        # and a new bill's words are the rare ones.
        logits = self.guess(states) @ vectors.detach().T
        return cross_entropy(logits.float(), ids, reduction="sum")

    def topics(self, states: Tensor) -> Tensor:
        return normalize(self.topic(states).float(), dim=1)

    def heads(self) -> dict[str, np.ndarray]:
        """What scoring needs beside the encoder, as matrices whose last row is the bias."""
        layers = {"topic": self.topic, "camp": self.encoder.head, "reactions": self.reactions}
        heads = {name: with_bias(layer) for name, layer in layers.items()}
        known = heads["reactions"].reshape(len(heads["camp"]), 2, -1)[:, :, : len(TRAITS)]
        return heads | {"reactions": known.reshape(len(known), -1)}


class Lessons(nn.Module):
    """Calling it on numbers of comments gives their loss.

    Every comment teaches its hidden words, which article it is under, and how it and its writer's
    other comments lean. A labelled one also teaches its camp, and its stance on each question: a
    target under a headline.
    """

    def __init__(
        self, student: Student, tokenizer: Tokenizer, stream: pl.DataFrame, labelled: pl.DataFrame
    ) -> None:
        super().__init__()
        self.student = student
        self.article = stream["article"].to_numpy()
        headlines = stream.unique("article", keep="first", maintain_order=True)
        self.headlines = headlines["article"].to_numpy()
        self.titles = tokenize(tokenizer, headlines["title"])
        self.texts = stream["text"]
        self.lengths = np.array([len(row[:POST_TOKENS]) for row in tokenize(tokenizer, self.texts)])
        self.is_dev = stream["digest"].str.to_integer(base=16).to_numpy() % DEV_EVERY == 0
        self.tokenizer = Tokenizer.from_str(tokenizer.to_str())
        leanings = stream.select("leaning", "writer_leaning").to_numpy()
        self.leanings = leanings / leanings.std(axis=0)

        numbered = stream.select("text", "title").with_row_index("post")
        rows = labelled.join(numbered.unique(["text", "title"], keep="first"), ["text", "title"])
        rows = rows.sort("post", "target")
        self.post = rows["post"].to_numpy()
        self.camp = np.full(stream.height, UNLABELLED)
        self.camp[self.post] = places_in(rows["camp"], CAMPS)
        self.stance = places_in(rows["stance"], STANCE.labels)
        self.targets = tokenize(tokenizer, rows["target"])
        questions, self.question = distinct_texts(rows["target"] + "\n" + rows["title"])
        causes = np.eye(3)[places_in(rows["cause"], CAMPS)]
        voices = np.eye(3)[places_in(rows["voice"], VOICES)]
        self.traits = traits(causes, voices, rows["hostile"].to_numpy())
        self.quirks = nn.Parameter(0.02 * torch.randn(len(questions), 2 + QUIRKS))
        self.nearness = nn.Parameter(torch.tensor([0.8, 0.4]))

    def forward(self, batch: np.ndarray) -> Tensor:
        student, batch = self.student, np.sort(batch)
        self.tokenizer.model.dropout = SPLIT_TOKENS * self.training
        posts = tokenize(self.tokenizer, self.texts[batch])
        # A batch is as slow as its longest row, so splitting may lengthen one only a little.
        states, *hidden = student.states([row[: self.lengths[batch].max() + 2] for row in posts])
        random = np.random.default_rng(batch)
        headlines = random.integers(len(self.titles), size=HEADLINES_A_STEP)
        both = torch.cat([states, student.states([self.titles[row] for row in headlines])[0]])
        topics, articles = student.topics(both), normalize(student.articles, dim=1)
        under = self._tensor(np.append(self.article[batch], self.headlines[headlines]))
        subject = cross_entropy(12 * (topics @ articles.T).float(), under, reduction="sum")
        leaning = (student.leanings(states).float() - self._tensor(self.leanings[batch])).square()
        camps = student.encoder.head(states).float()
        camp = cross_entropy(camps, self._tensor(self.camp[batch]), reduction="sum")
        loss = 0.5 * subject + 0.75 * leaning.sum() + 1.5 * camp
        loss += 0.15 * student.guessing_loss(*hidden)
        if len(rows := np.flatnonzero(np.isin(self.post, batch))):
            own = np.searchsorted(batch, self.post[rows])
            loss += 2 * self._stance_loss(rows, states[own], topics[own], articles[under[own]])
        return loss

    def _stance_loss(
        self, rows: np.ndarray, states: Tensor, topics: Tensor, articles: Tensor
    ) -> Tensor:
        student = self.student
        targets = student.topics(student.states([self.targets[row] for row in rows])[0])
        nearness = torch.stack([(topics * other).sum(1) for other in (targets, articles)], dim=1)
        quirks = 5 * self.quirks[self.question[rows]]  # Each is seldom met, so it takes big steps.
        asked = torch.cat([self._tensor(self.traits[rows]), quirks[:, 2:]], dim=1)
        reactions = student.reactions(states).float().unflatten(1, (2, -1))
        side, takes_side = ((reactions * asked[:, None]).sum(2) + quirks[:, :2]).T
        takes_side = takes_side + 5 * (nearness * self.nearness).sum(1)
        logits = torch.stack([takes_side + side / 2, takes_side - side / 2, 0 * side], dim=1)
        return cross_entropy(logits, self._tensor(self.stance[rows]), reduction="sum")

    def _tensor(self, values: np.ndarray) -> Tensor:
        kind = torch.float32 if values.dtype.kind == "f" else torch.int64
        return torch.tensor(values, dtype=kind, device=self.quirks.device)


def new_student(articles: int) -> tuple[Student, Tokenizer]:
    """It starts as the tone encoder."""
    torch.manual_seed(0)
    base = shipped_base("korean")
    encoder = Classifier(Transformer(base.model.base_model), "mean", len(CAMPS))
    return Student(encoder, articles), base.tokenizer


def teach(lessons: Lessons, passes: np.ndarray, rate: float, checkpoint: Path) -> None:
    """`passes` says how often each comment is read."""
    passes, dev = passes * ~lessons.is_dev, np.flatnonzero(lessons.is_dev)
    epochs, seed = passes.max(), len(lessons.post)
    plan = plan_batches(lessons.lengths, passes / epochs, epochs, BATCH_TOKENS, seed)
    usual_size = sum(map(len, plan)) / len(plan)
    lessons.to(best_device())
    inner = ("student.encoder.body.model.encoder",)
    fit(
        lessons,
        lambda step: lessons(plan[step]) / usual_size,
        lambda: sum(lessons(part).item() for part in np.array_split(dev, 8)) / len(dev),
        Schedule(len(plan), rate, check_every=300),
        checkpoint,
        optimizer=MuonAndAdamW(lessons, inner, rate, 1.5 * rate, weight_decay=0.05),
    )
    lessons.cpu()
