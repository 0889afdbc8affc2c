"""What a click on a day shows: its figures, and a random handful of its posts."""

from typing import TYPE_CHECKING, Any

import polars as pl

from yeoron.discourse.masking import masked
from yeoron.report.wording import Wording

if TYPE_CHECKING:
    from yeoron.analysis.findings import Findings

_POSTS_A_DAY = 20
LONGEST = 300
_BYTES = 5_000_000
"""Years of posts get fewer a day, so that the page stays light enough to mail."""


def shown(text: pl.Expr, longest: int = LONGEST) -> pl.Expr:
    """Masked before it is cut, so that a cut cannot leave half a phone number showing."""
    text = masked(text.str.head(longest * 4))
    return (
        pl.when(text.str.len_chars() > longest).then(text.str.head(longest) + "…").otherwise(text)
    )


def day_data(found: "Findings", files: dict[str, str], say: Wording) -> dict[str, Any]:
    scale = found.scale
    order = pl.int_range(pl.len()).shuffle(seed=0).rank("ordinal").over("date")
    file = pl.col("file").cast(pl.String).replace_strict(files)
    if "sheet" in found.posts.columns:
        file = pl.concat_str(file, "sheet", separator=" ", ignore_nulls=True)
    sample = (
        found.posts.select("date", "text", file, "row", scale.column, order=order)
        .filter(pl.col("order") <= _POSTS_A_DAY)
        .with_columns(shown(pl.col("text")))
        .sort("order", "date")
    )
    # In the page's script, each of these characters takes six bytes.
    size = pl.col("text").str.len_bytes() + 5 * pl.col("text").str.count_matches(r"[<>&'\"\\]") + 30
    sample = sample.filter(size.cum_sum() <= _BYTES)
    number = {name: index for index, name in enumerate(sample["file"].unique().sort())}
    posts = {
        day: [[text, label, number[name], row] for _, text, name, row, label, _ in rows.rows()]
        for (day,), rows in sample.group_by("date")
    }
    days = {}
    for day in found.daily.filter(pl.col("status") != "unknown").to_dicts():
        estimates = [
            [round(100 * day[f"{part}_{label}"], 1) for part in ("estimate", "low", "high")]
            for label in scale.labels
            if day[f"estimate_{label}"] is not None
        ]
        days[str(day["date"])] = [
            day["posts"],
            day["status"],
            estimates,
            posts.get(day["date"], []),
        ]
    words = ("unknown", "thin", "partial", "ok", "count", "sample", "row")
    return {
        "days": days,
        "files": list(number),
        "labels": [[label, say(f"label.{label}")] for label in scale.labels],
        "words": {word: say(f"day.{word}") for word in words},
    }
