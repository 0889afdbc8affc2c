"""From a backtest's daily errors to scores, a verdict on each series, and words."""

import polars as pl

from yeoron.forecasting.baselines import BASELINES
from yeoron.forecasting.model import DAYS_FOR_MODEL, MODEL

BETTER, LEVEL, WORSE, TOO_SHORT = "better", "level", "worse", "too_short"
MARGIN = 0.03
"""A loss within this fraction of the best baseline's is called level with it."""
DAYS_FOR_VERDICT = 14
METHODS = (MODEL, *BASELINES)
_SERIES_SHOWN = 20
_NAMES = {MODEL: "model", "naive": "naive", "weekly": "weekly", "last_28_days": "last 28 days"}
_VERDICTS = {
    BETTER: "The model is better: its loss is {gap:.0%} below the best baseline's ({baseline}).",
    LEVEL: "The model is no better than the best baseline ({baseline}).",
    WORSE: "The model is no better: the {baseline} baseline beats it.",
    TOO_SHORT: f"Too short to judge: that takes {DAYS_FOR_MODEL} known days to forecast from, "
    f"and {DAYS_FOR_VERDICT} more to compare with.",
}


def score_methods(days: pl.DataFrame) -> pl.DataFrame:
    measures = ("loss", "error", "coverage")
    return (
        days.group_by("unique_id", maintain_order=True)
        .agg(
            pl.concat_list(pl.col(f"{measure} {method}").mean() for method in METHODS).alias(
                measure
            )
            for measure in measures
        )
        .select("unique_id", pl.lit(list(METHODS)).alias("method"), *measures)
        .explode("method", *measures)
    )


def summarise(names: pl.Series, predictions: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    sizes = predictions.group_by("unique_id").agg(
        origins=pl.col("origin").n_unique(), days=pl.col("ds").n_unique()
    )
    best = (
        scores.filter(pl.col("method") != MODEL)
        .sort("loss", maintain_order=True)
        .unique("unique_id", keep="first")
        .select("unique_id", best_baseline="method", best_loss="loss")
    )
    summary = names.to_frame()
    for part in (sizes, scores.filter(method=MODEL).drop("method"), best):
        summary = summary.join(part, on="unique_id", how="left", maintain_order="left")
    loss, best_loss = pl.col("loss"), pl.col("best_loss")
    return (
        summary.with_columns(pl.col("origins", "days").fill_null(0))
        .with_columns(
            skill=pl.when(best_loss > 0).then(1 - loss / best_loss),
            verdict=pl.when(pl.col("days") < DAYS_FOR_VERDICT)
            .then(pl.lit(TOO_SHORT))
            .when(loss < (1 - MARGIN) * best_loss)
            .then(pl.lit(BETTER))
            .when(loss > (1 + MARGIN) * best_loss)
            .then(pl.lit(WORSE))
            .otherwise(pl.lit(LEVEL)),
        )
        .drop("best_loss")
    )


def describe(scores: pl.DataFrame, summary: pl.DataFrame) -> str:
    lines = []
    for series in summary.head(_SERIES_SHOWN).iter_rows(named=True):
        name = "".join(letter if letter.isprintable() else " " for letter in series["unique_id"])
        lines.append(f"{name}: {series['days']} days, forecast from {series['origins']} origins")
        if series["days"]:
            lines.append(f"  {'':14}{'loss':>12}{'error':>12}{'in 10-90%':>12}")
        for _, method, loss, error, coverage in scores.filter(unique_id=series["unique_id"]).rows():
            lines.append(f"  {_NAMES[method]:14}{_figure(loss)}{_figure(error)}{coverage:12.0%}")
        baseline = _NAMES.get(series["best_baseline"])
        lines += [
            "  " + _VERDICTS[series["verdict"]].format(gap=series["skill"], baseline=baseline),
            "",
        ]
    if summary.height > _SERIES_SHOWN:
        lines += [f"… and {summary.height - _SERIES_SHOWN:,} more series; -o writes them all.", ""]
    if summary.height > 1:
        count = {verdict: summary.filter(verdict=verdict).height for verdict in _VERDICTS}
        lines.append(
            f"Of {summary.height:,} series, the model is better on {count[BETTER]:,} and no better "
            f"on {count[LEVEL] + count[WORSE]:,}; {count[TOO_SHORT]:,} too short to judge."
        )
    lines.append("Loss is the mean pinball loss of the nine quantiles; error is the median's mean")
    lines.append("absolute error. A good 10-90% range holds about 80% of days.")
    return "\n".join(lines)


def _figure(value: float) -> str:
    return f"{value:12,.0f}" if value >= 1000 else f"{value:12.4g}"
