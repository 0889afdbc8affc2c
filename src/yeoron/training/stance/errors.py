"""How far the models' shares are off on collections that they never saw."""

import numpy as np
import polars as pl

from yeoron.sentiment.evaluation import Evaluation
from yeoron.series.scale import STANCE, Scale

# A target with fewer mostly has one article, which no real collection is like.
FEWEST_POSTS = 35
# The share of a label's variance that an adapted model leaves; benchmarks/stance_shares.py has it.
UNEXPLAINED = 0.75


def share_errors(rows: pl.DataFrame, scale: Scale, by: str) -> dict[str, float]:
    """What `from_unseen` takes. It adds each collection's own noise, so that is taken out here."""
    first, second = scale.sides
    groups = rows.filter(pl.len().over(by) >= FEWEST_POSTS).group_by(by, maintain_order=True)
    shares = groups.agg(
        pl.len(),
        pl.col(f"p_{label}" for label in scale.labels).mean(),
        *((pl.col(scale.column) == label).mean().alias(label) for label in scale.labels),
    )

    def typical(error: pl.Expr, noise: float) -> float:
        square = shares.select((error**2 - noise / pl.col("len")).mean()).item()
        return round(max(square, noise / 250) ** 0.5, 4)

    def off(label: str) -> pl.Expr:
        return pl.col(f"p_{label}") - pl.col(label)

    return {
        **{
            label: typical(
                pl.col(f"p_{label}").sqrt().arcsin() - pl.col(label).sqrt().arcsin(), 0.25
            )
            for label in scale.labels
        },
        "lead": typical(off(first) - off(second), 1),
        "unexplained": UNEXPLAINED,
    }


def lead_errors(rows: pl.DataFrame, said: np.ndarray) -> pl.DataFrame:
    """Each `target`'s `error` in favor minus against, and its `cause`. `said` is a row's lead."""
    truth = pl.col("stance").replace_strict({"favor": 1, "against": -1, "none": 0})
    errors = rows.with_columns(error=pl.Series(said) - truth).group_by(
        "cause", "target", maintain_order=True
    )
    return errors.agg(pl.col("error").mean())


def macro_f1(rows: pl.DataFrame) -> float:
    probabilities = np.asarray(rows.select(f"p_{label}" for label in STANCE.labels))
    return round(
        100 * Evaluation.of(rows["stance"], probabilities, list(STANCE.labels))["macro-F1"], 1
    )
