"""Intervals, shifts and lean on training targets that the model is kept from.

`python benchmarks/stance_shares.py WORK`, where WORK is the folder of the stance recipe. It holds
each labelled comment's probabilities from a model that never saw the comment's target.
"""

from pathlib import Path

import numpy as np
import polars as pl
import typer

from yeoron.stance import STANCE
from yeoron.stance.adapting import Adapter, Evidence
from yeoron.stance.correction import from_unseen
from yeoron.stance.estimating import estimate
from yeoron.stance.model import load_stance_model, states_of
from yeoron.stance.powered import powered_shares
from yeoron.training.stance.errors import FEWEST_POSTS, share_errors
from yeoron.training.stance.scores import answers_of

CAUSES = {1: "the government's", -1: "the opposition's", 0: "neither's"}


def without_labels(rows: pl.DataFrame, fewest: int) -> None:
    """Each target's interval is sized by the errors on the other targets."""
    held, widths = [], []
    chosen = rows.filter(pl.len().over("target") >= fewest)
    for (target,), own in chosen.group_by("target"):
        errors = share_errors(rows.filter(pl.col("target") != target), STANCE, "target")
        period = from_unseen(STANCE, own.select("^p_.*$").to_numpy(), errors).period
        truth = {label: (own["stance"] == label).mean() for label in period}
        held.append([p["low"] <= truth[label] <= p["high"] for label, p in period.items()])
        widths.append([50 * (p["high"] - p["low"]) for p in period.values()])
    print(
        f"No labels, {len(held)} targets with {fewest} posts or more: holds "
        f"{np.mean(held, axis=0).round(2)}, all three {np.all(held, axis=1).mean():.2f}, "
        f"±{np.mean(widths, axis=0).round()}"
    )


def lean(rows: pl.DataFrame) -> None:
    said = pl.col("p_favor") - pl.col("p_against")
    truth = pl.col("stance").replace_strict({"favor": 1, "against": -1, "none": 0})
    errors = rows.group_by("sign", "target").agg(error=100 * (said - truth).mean())
    for (sign,), group in errors.sort("sign").group_by("sign", maintain_order=True):
        error = group["error"]
        margin = 1.96 * error.std() / len(error) ** 0.5
        print(f"Favor minus against, {len(error)} of {CAUSES[sign]} causes: ", end="")
        print(f"{error.mean():+.1f} ± {margin:.1f} points, typically {error.abs().mean():.0f} off")


def with_labels(rows: pl.DataFrame, samples: int, labels: int) -> None:
    """Each sample trains the adapter anew, and the truth is the share among all the comments."""
    random, results = np.random.default_rng(0), []
    groups = rows.filter(pl.len().over("target") >= 115).partition_by("target")
    for number, own in enumerate(groups):
        logits = np.log(own.select("^p_.*$").to_numpy())
        cues = own["cues"].to_numpy() * load_stance_model().stress("korean")
        posts, states, answers = (
            own.select("text", "title"),
            states_of(own["text"]),
            answers_of(own),
        )
        everything, truth = Evidence(posts, logits, cues, states, 0.5), np.eye(3)[answers]
        for _ in range(number, samples, len(groups)):
            drawn = random.choice(own.height, labels, replace=False)
            taught = Evidence(posts[drawn], logits[drawn], cues[drawn], states[drawn], 0.5)
            adapter = Adapter(taught, answers[drawn])
            ones, y = np.ones(labels), truth[drawn]
            by_fold = adapter.by_fold(everything)
            found, adjusted = estimate(by_fold, posts["title"], drawn, adapter.fold, y, ones)
            alone = powered_shares(y, 0 * y, np.zeros(3), own.height, ones)
            # A later day on which each comment in favor is three times as likely.
            later = np.where(answers == 0, 3.0, 1.0) / np.where(answers == 0, 3.0, 1.0).sum()
            plain = by_fold.mean(axis=1)
            unseen = np.setdiff1d(np.arange(own.height), drawn)
            step = later[unseen] / later[unseen].sum() - 1 / len(unseen)
            shares = truth.mean(axis=0)
            results.append(
                [
                    ((found.low <= shares + 1e-9) & (shares - 1e-9 <= found.high)).mean(),
                    (found.high - found.low).mean(),
                    (alone.high - alone.low).mean(),
                    ((found.shares - shares) ** 2).mean(),
                    ((alone.shares - shares) ** 2).mean(),
                    *(step @ values[unseen, 0] for values in (truth, plain, adjusted)),
                ]
            )
    held, width, alone_width, error, alone_error, *shifts = np.mean(results, axis=0)
    print(
        f"{len(results)} samples of {labels} labels on {len(groups)} targets: holds {held:.1%}, "
        f"±{50 * width:.1f} against ±{50 * alone_width:.1f} from the labels alone; "
        f"by squared error worth {alone_error / error:.2f} times the labels"
    )
    print("A planted shift of {:.1%} shows as {:.1%}, and corrected as {:.1%}".format(*shifts))


def main(work: Path, samples: int = 500, labels: int = 100) -> None:
    rows = pl.read_parquet(work / "korean.unseen.parquet")
    without_labels(rows, FEWEST_POSTS)
    without_labels(rows, 20)
    without_labels(pl.read_parquet(work / "english.unseen.parquet"), FEWEST_POSTS)
    lean(rows)
    with_labels(rows, samples, labels)


if __name__ == "__main__":
    typer.run(main)
