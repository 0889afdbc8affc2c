"""The two pages: what a model found, and how it ranks new petitions."""

from pathlib import Path, PurePath
from typing import Any

import polars as pl

from yeoron.discourse.masking import masked
from yeoron.petitions import figures, summary
from yeoron.petitions.cues import found_cues
from yeoron.petitions.model import PetitionModel
from yeoron.petitions.reasons import weightiest_words
from yeoron.report import frame
from yeoron.report.days import shown
from yeoron.report.wording import Wording

_TEMPLATES = Path(__file__).parent / "templates"
_MOST_SHOWN = 200


def model_page(model: PetitionModel, lang: str | None) -> str:
    say = summary.wording(lang or model.fitted_on["language"])
    fifths = model.record["fifths"]
    times = max(1, fifths[0][1]) / max(1, fifths[-1][1])
    skilled = summary.has_skill(model) and times >= 1.1
    return frame.render(
        _TEMPLATES / "model.html",
        say,
        subject=say("model.subject", source=summary.source(model, say)),
        headline=say("model.headline", times=times) if skilled else say("model.no_skill"),
        note=say("model.note", source=summary.source(model, say)),
        byline="" if model.fitted_on["file"] == "the table" else model.fitted_on["file"],
        summary=[*_about(model, say), *_findings(model, say)],
        model=model,
        figures=figures,
    )


def ranking_page(
    model: PetitionModel,
    platform: str | None,
    estimates: pl.DataFrame,
    foreign: bool,
    name: str,
    threshold: int | None,
    lang: str | None,
) -> str:
    say = summary.wording(lang or model.fitted_on["language"])
    ranked = estimates.sort("q50", "score", "key", descending=True).head(_MOST_SHOWN)
    safe = ranked.select(masked(pl.col(column)) for column in ("title", "text"))
    rows = ranked.hstack(weightiest_words(model, ranked)).with_columns(
        title=shown(pl.coalesce("written_title", "title")),
        text=shown(pl.col("text")),
        cues=found_cues(safe, model.cues).to_struct(),
    )
    if threshold is None:
        headline = say("ranking.headline", count=estimates.height)
    else:
        expected = estimates["p_threshold"].sum()
        values: dict[str, Any] = {"count": estimates.height, "threshold": threshold}
        key = "ranking.none_pass" if expected < 0.5 else "ranking.some_pass"
        headline = say(key, expected=round(expected), **values)
    cautions = summary.cautions(model, platform, estimates, foreign, say)
    file = say("model.frame") if name == "the table" else PurePath(name).name
    return frame.render(
        _TEMPLATES / "ranking.html",
        say,
        subject=say("ranking.subject", file=file),
        headline=headline,
        note=say("model.note", source=summary.source(model, say)),
        summary=[
            *_about(model, say),
            *[(say("heading.mind"), " ".join(cautions))] * bool(cautions),
        ],
        model=model,
        figures=figures,
        petitions=rows.to_dicts(),
        total=estimates.height,
        threshold=threshold,
        axis=figures.signature_axis(ranked),
    )


def _about(model: PetitionModel, say: Wording) -> list[tuple[str, str]]:
    return [
        (say("heading.fitted"), summary.fitted_on(model, say)),
        (say("heading.record"), summary.record(model, say)),
    ]


def _findings(model: PetitionModel, say: Wording) -> list[tuple[str, str]]:
    if not model.study:
        return []
    firm = [effect for effect in model.study["effects"] if effect["firm"]]
    firm.sort(key=lambda effect: -max(effect["times"], 1 / effect["times"]))
    found = []
    for way, rises in (("more", True), ("fewer", False)):
        named = [
            f"{figures.factor_name(effect, say, listed=True)} (×{effect['times']:.2f})"
            for effect in firm
            if (effect["times"] > 1) == rises
        ]
        if named:
            found.append((say(f"heading.{way}"), "; ".join(named[:4])))
    return found or [(say("heading.factors"), say("effects.none"))]
