"""Intervals, shifts and lean on training targets that the model is kept from.

`python benchmarks/stance_shares.py WORK`, where WORK is the folder of the stance recipe. It holds
labelled comments with their probabilities from a model that never saw their target.
"""

from pathlib import Path

import numpy as np
import polars as pl
import typer

from yeoron.geometry import unit
from yeoron.stance import STANCE
from yeoron.stance.adapting import Adapter, Evidence
from yeoron.stance.correction import from_unseen
from yeoron.stance.estimating import estimate
from yeoron.stance.model import SAY, TRUST
from yeoron.stance.powered import powered_shares
from yeoron.training.stance.errors import FEWEST_POSTS, lead_errors, share_errors
from yeoron.training.stance.trained import places_in


def without_labels(rows: pl.DataFrame, fewest: int, sizing: pl.DataFrame) -> None:
    """Each target's interval is sized by the errors on the other targets of `sizing`."""
    held, widths = [], []
    chosen = rows.filter(pl.len().over("target") >= fewest)
    for (target,), own in chosen.group_by("target"):
        errors = share_errors(sizing.filter(pl.col("target") != target), STANCE, "target")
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
    errors = lead_errors(rows, (rows["p_favor"] - rows["p_against"]).to_numpy())
    for (cause,), group in errors.sort("cause").group_by("cause", maintain_order=True):
        error = 100 * group["error"]
        margin = 1.96 * error.std() / len(error) ** 0.5
        print(f"Favor minus against, {len(error)} targets, cause {cause}: ", end="")
        print(f"{error.mean():+.1f} ± {margin:.1f} points, typically {error.abs().mean():.0f} off")


def with_labels(rows: pl.DataFrame, samples: int, labels: int) -> None:
    """Each sample trains the adapter anew, and the truth is the share among all the comments."""
    random, results = np.random.default_rng(0), []
    groups = rows.filter(pl.len().over("target") >= 115).partition_by("target")
    for number, own in enumerate(groups):
        logits = np.log(own.select("^p_.*$").to_numpy())
        posts, cues = own.select("text", "title"), own["cues"].to_numpy()
        states, answers = unit(own["states"].to_numpy()), places_in(own["stance"], STANCE.labels)
        everything, truth = Evidence(posts, logits, cues, states, TRUST, SAY), np.eye(3)[answers]
        for _ in range(number, samples, len(groups)):
            drawn = random.choice(own.height, labels, replace=False)
            taught = Evidence(posts[drawn], logits[drawn], cues[drawn], states[drawn], TRUST, SAY)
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
    dev, english = rows.filter(split="dev"), pl.read_parquet(work / "english.unseen.parquet")
    without_labels(dev, FEWEST_POSTS, rows)
    without_labels(rows, 20, rows)
    without_labels(english, FEWEST_POSTS, english)
    lean(rows)
    with_labels(dev, samples, labels)


if __name__ == "__main__":
    typer.run(main)
