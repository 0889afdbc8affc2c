"""The plots of the petitions' pages."""

from typing import Any

import polars as pl

from yeoron.petitions.design import REASONS
from yeoron.petitions.study import BLOCKS
from yeoron.report.plots import PALETTE, Axis, Bars, Dots, Estimate
from yeoron.report.wording import Wording


def factor_name(effect: dict[str, Any], say: Wording, listed: bool = False) -> str:
    if effect["block"] != "topics":
        return say(f"factor.{effect['factor']}")
    return say("effects.topic", terms=effect["factor"]) if listed else effect["factor"]


def effect_plots(effects: list[dict[str, Any]], say: Wording) -> list[Dots]:
    """One for each block, on one scale."""
    effects = sorted(effects, key=_place)
    ends = [min(max(effect[end], 0.1), 10) for effect in effects for end in ("low", "high")]
    return [
        Dots(
            say(f"block.{block}"),
            [_effect(effect, say) for effect in effects if effect["block"] == block],
            unit="times",
            reference=1,
            span=(min(ends), max(ends)),
        )
        for block in dict.fromkeys(effect["block"] for effect in effects)
    ]


def _place(effect: dict[str, Any]) -> tuple[int, float]:
    """Topics have no order of their own, so the strongest comes first."""
    return BLOCKS.index(effect["block"]), -effect["times"] * (effect["block"] == "topics")


def _effect(effect: dict[str, Any], say: Wording) -> Estimate:
    count = effect["petitions"]
    note = say("effects.step") if count is None else say("effects.count", count=count)
    unclear = effect["low"] <= 1 <= effect["high"]
    name = factor_name(effect, say)
    return Estimate(name, effect["times"], effect["low"], effect["high"], note=note, faded=unclear)


def fifths_plot(record: dict[str, Any], say: Wording) -> Dots:
    estimates = [
        Estimate(say(f"fifth.{place}"), max(1, median), max(1, low), max(1, high))
        for place, (low, median, high) in enumerate(record["fifths"], 1)
    ]
    return Dots(say("record.plot"), estimates, unit="magnitude", caption=say("record.caption"))


def reasons_plot(petition: dict[str, Any], say: Wording) -> Bars:
    multiples = {reason: petition[f"x_{reason}"] for reason in REASONS}
    estimates = [
        Estimate(
            say(f"reason.{reason}"),
            times,
            series=say("ranking.up" if times > 1 else "ranking.down"),
        )
        for reason, times in sorted(multiples.items(), key=lambda item: -item[1])
        if abs(times - 1) >= 0.005
    ]
    colours = {say("ranking.up"): PALETTE[0], say("ranking.down"): PALETTE[1]}
    return Bars("", estimates, unit="times", span=(0.5, 2), colours=colours)


def signature_axis(estimates: pl.DataFrame) -> Axis:
    return Axis.over(
        [max(1, count) for count in (*estimates["q10"], *estimates["q90"])], "magnitude"
    )
