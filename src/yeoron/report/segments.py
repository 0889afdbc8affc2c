"""What `yeoron sentences` shows: a page, and a chart by rating for the terminal."""

from pathlib import Path
from typing import Any

import polars as pl

from yeoron.corpus.language import mostly_korean
from yeoron.discourse.excerpts import excerpt, with_leans
from yeoron.discourse.masking import ABUSE, masked
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import terms_of
from yeoron.report import frame
from yeoron.report.figures import COLOURS
from yeoron.report.wording import Wording
from yeoron.sentiment.by_segment import tones_by_rating
from yeoron.sentiment.classes import TONES

_SIDES = ("positive", "negative")
_POINTS = 6
_CANDIDATES = 2_000
_DIVIDED = 4
_BAR = 40
_SHADES = dict(zip(TONES, "█·░", strict=True))


def page(segments: pl.DataFrame, name: str = "", lang: str | None = None) -> str:
    """An offline page from what `yeoron.sentences` returns. `name` is what it calls the texts."""
    scored = segments.with_columns(number=(pl.col("position") == 0).cum_sum()).drop_nulls("label")
    say = Wording(lang or ("ko" if mostly_korean(scored["text"]) else "en"))
    shares = {tone: (scored["label"] == tone).mean() or 0.0 for tone in TONES}
    has_both = pl.all_horizontal((pl.col("label") == side).any().over("number") for side in _SIDES)
    divided = with_leans(scored.filter(has_both))
    texts = scored["number"].n_unique()
    return frame.render(
        Path(frame.TEMPLATES, "sentences.html"),
        say,
        subject=say("segments.subject"),
        headline=say("segments.headline", **shares),
        byline=say("segments.byline", segments=scored.height, texts=texts, name=name),
        colours=COLOURS,
        ratings=tones_by_rating(segments),
        points=_points(with_leans(scored)),
        divided=_most_divided(divided),
        divided_share=divided["number"].n_unique() / max(1, texts),
    )


def _points(segments: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    strongest = pl.concat(
        segments.filter(label=side).top_k(_CANDIDATES, by=f"p_{side}") for side in _SIDES
    )
    if strongest.is_empty():
        return {}
    strongest = strongest.with_columns(terms_of(strongest["text"]), text=masked(pl.col("text")))
    quoter = Quoter("label")
    return {side: quoter.strongest(strongest, side, _POINTS, []).to_dicts() for side in _SIDES}


def _most_divided(segments: pl.DataFrame) -> list[dict[str, Any]]:
    """The texts whose weaker side is strongest."""
    weaker = pl.min_horizontal(pl.col(f"p_{side}").max() for side in _SIDES)
    texts = segments.group_by("number", maintain_order=True).agg(
        weaker=weaker - pl.len() / 100, abusive=pl.col("text").str.contains(ABUSE).any()
    )
    shown = []
    for number in texts.filter(~pl.col("abusive")).top_k(_DIVIDED, by="weaker")["number"]:
        own = segments.filter(number=number).with_columns(masked(pl.col("text")))
        shown.append(own.row(0, named=True) | {"excerpt": excerpt(own, _SIDES)})
    return shown


def rating_chart(segments: pl.DataFrame) -> str:
    """Lines for a terminal, or nothing for texts without ratings."""
    table = tones_by_rating(segments)
    if table.is_empty():
        return ""
    key = "  ".join(f"{shade} {tone}" for tone, shade in _SHADES.items())
    lines = [f"rating  {key:<{_BAR}}  " + "".join(f"{tone:>9}" for tone in TONES) + "  segments"]
    for row in table.to_dicts():
        negative = round(_BAR * row["negative"])
        neutral = round(_BAR * (row["negative"] + row["neutral"])) - negative
        widths = negative, neutral, _BAR - negative - neutral
        bar = "".join(shade * width for shade, width in zip(_SHADES.values(), widths, strict=True))
        figures = "".join(f"{row[tone]:>9.0%}" for tone in TONES)
        lines.append(f"{row['rating']:>6g}  {bar}  {figures}{row['segments']:>10,}")
    return "\n".join(lines) + "\n"
