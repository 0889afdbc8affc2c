"""A model and its estimates in sentences, for its card, its pages and the terminal."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from yeoron.report.wording import Wording

if TYPE_CHECKING:
    from yeoron.petitions.model import PetitionModel


def wording(language: str) -> Wording:
    return Wording(language.lower(), Path(__file__).parent / "languages")


def source(model: "PetitionModel", say: Wording) -> str:
    """The platform where it is known, and else the file."""
    on = model.fitted_on
    if on["platform"]:
        return say.name("platform", on["platform"])
    return say("model.frame") if on["file"] == "the table" else on["file"]


def fitted_on(model: "PetitionModel", say: Wording) -> str:
    on = model.fitted_on
    days = [date.fromisoformat(day) for day in (on["first_day"], on["last_day"]) if day]
    _, median, tenth, _ = on["signatures"]
    return say(
        "model.fitted",
        count=on["petitions"],
        source=source(model, say),
        span=say.span(*days) if days else say("model.undated"),
        median=round(median),
        tenth=round(tenth),
    )


def record(model: "PetitionModel", say: Wording) -> str:
    found = model.record
    low, high = found["spearman_range"]
    tried = say(f"record.{found['split']}", count=found["petitions"], learned=found["learned"])
    return f"{tried} {say('record.figures', low=low, high=high, **found)}"


def has_skill(model: "PetitionModel") -> bool:
    return model.record["spearman_range"][0] > 0


def in_brief(model: "PetitionModel") -> str:
    say = wording("en")
    doubt = [] if has_skill(model) else [say("caution.no_skill")]
    return "\n".join([fitted_on(model, say), record(model, say), *doubt])


def card(model: "PetitionModel") -> str:
    say = wording("en")
    return "\n\n".join(["# A model of petitions' signatures", in_brief(model), say("model.card")])


def cautions(
    model: "PetitionModel",
    platform: str | None,
    estimates: pl.DataFrame,
    foreign: bool,
    say: Wording,
) -> list[str]:
    """Why these estimates deserve less trust than the model's record suggests."""
    from yeoron.petitions.names import PLATFORMS

    on, found = model.fitted_on, []
    if foreign:
        found.append(say("caution.foreign", source=source(model, say)))
    if platform and on["platform"] in PLATFORMS and platform != on["platform"]:
        other = say.name("platform", platform)
        found.append(say("caution.platform", source=source(model, say), other=other))
    if not has_skill(model):
        found.append(say("caution.no_skill"))
    last = date.fromisoformat(on["last_day"] or date.min.isoformat())
    counts = {
        "past": (estimates["date"] <= last).sum(),
        "lone": estimates["lone"].sum() if on["last_day"] else 0,
        "titles": (estimates["scorer"] == "title").sum() if "text" in model.scorers else 0,
    }
    return found + [say(f"caution.{name}", count=n, last=last) for name, n in counts.items() if n]
