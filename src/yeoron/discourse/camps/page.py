"""The camps' page. It is made from figures of groups alone."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from yeoron.discourse.camps.chance import SHUFFLES
from yeoron.report import frame
from yeoron.report.days import shown
from yeoron.report.plots import GREY, PALETTE, Dots, Estimate, Point, Scatter

if TYPE_CHECKING:
    from yeoron.discourse.camps.result import Camps

_SHOWN = 8
_MARKS_OF_A_CAMP = 3


def render(found: "Camps") -> str:
    say, record = found.say, found.record
    return frame.render(
        Path(__file__).parent / "templates" / "camps.html",
        say,
        subject=record["options"]["title"] or say(f"{record['kind']}.subject"),
        headline=headline(found),
        byline=" · ".join([say("camps.byline", **record), *record["sources"][:3]]),
        summary=summary(found),
        record=record,
        shuffles=SHUFFLES,
        map=_map(found),
        groups=[
            group | {"marks": _marks(found, group["camp"])} for group in found.groups.to_dicts()
        ],
        colours=_colours(found),
        roles={role: _plot(found, role) for role in ("divides", "agreed", "opposed")},
    )


def headline(found: "Camps") -> str:
    return found.say(f"verdict.{found.record['verdict']}", **found.record)


def summary(found: "Camps") -> list[tuple[str, str]]:
    say, record, lines = found.say, found.record, {}
    if record["camps"]:
        lines["sizes"] = ", ".join(say("camps.size", **row) for row in found.groups.to_dicts())
    for role in ("divides", "agreed"):
        rows = _ranked(found, role, 1).drop_nulls("share")
        if rows.height:
            figures = ", ".join(
                "\N{NO-BREAK SPACE}".join(
                    filter(None, (row["camp"], _percent(found, row["share"])))
                )
                for row in rows.to_dicts()
            )
            measure = say(f"{record['kind']}.measure")
            lines[role] = say("camps.item", item=rows["label"][0], measure=measure, figures=figures)
        elif record["camps"]:
            lines[role] = say(f"camps.nothing_{role}")
    why = "level" if record["axes_above_chance"] and not record["camps"] else record["verdict"]
    lines["trust"] = f"{say(f'trust.{why}', **record)} {say('trust.not_public')}"
    return [(say(f"heading.{name}"), text) for name, text in lines.items()]


def _percent(found: "Camps", share: float) -> str:
    return f"{share:.0%}" if found.record["kind"] in ("votes", "stances") else f"{share:.1%}"


def _labelled(found: "Camps", rows: pl.DataFrame) -> pl.DataFrame:
    before, _, after = found.say("camps.numbered", item="\n").partition("\n")
    item = pl.col("item")
    plain = pl.when(item.str.contains(r"^\d+$")).then(before + item + after).otherwise(item)
    rows = rows.with_columns(label=shown(pl.coalesce("title", plain), 240))
    twins = item.n_unique().over("label") > 1
    return rows.with_columns(
        label=pl.when(twins).then(pl.format("{} ({})", "label", item)).otherwise("label")
    )


def _ranked(found: "Camps", role: str, count: int) -> pl.DataFrame:
    rows = found.items.filter(role=role).sort("strength", descending=True, maintain_order=True)
    return _labelled(found, rows.head(count * max(1, found.groups.height)))


def _colours(found: "Camps") -> dict[str, str]:
    return dict(zip(found.groups["camp"], PALETTE, strict=False)) | {"": GREY}


def _plot(found: "Camps", role: str) -> Dots | None:
    rows = _ranked(found, role, _SHOWN).drop_nulls("share")
    if not rows.height:
        return None
    kind = found.record["kind"]
    estimates = [
        Estimate(row["label"], row["share"], row["low"], row["high"], row["camp"] or "")
        for row in rows.to_dicts()
    ]
    span = (0, 1) if kind in ("votes", "stances") else (0, 0)
    title, caption = found.say(f"{kind}.chart"), found.say("camps.intervals")
    return Dots(title, estimates, "share", caption, span=span, colours=_colours(found))


def _marks(found: "Camps", camp: str) -> list[dict[str, str]]:
    """The items on which a camp stands furthest from everyone else, allowing for its interval."""
    own, share = pl.col("camp") == camp, pl.col("share")
    sizes = dict(found.groups.select("camp", "people").rows())
    has_sides = "against" in found.items.columns
    weight = pl.col("people") if has_sides else pl.col("camp").replace_strict(sizes)
    rest = ((share * weight).filter(~own).sum() / weight.filter(~own).sum()).over("item")
    above, below = pl.col("low") - pl.col("rest"), pl.col("rest") - pl.col("high")
    rows = (
        found.items.with_columns(rest=rest.fill_nan(None))
        .filter(own)
        .with_columns(lead=pl.max_horizontal(above, below) if has_sides else above)
        .filter(pl.col("lead") > 0)
        .sort("lead", descending=True, maintain_order=True)
    )
    return [
        {
            "label": row["label"],
            "figures": found.say(
                "camps.mark",
                measure=found.say(f"{found.record['kind']}.measure"),
                share=_percent(found, row["share"]),
                rest=_percent(found, row["rest"]),
            ),
        }
        for row in _labelled(found, rows.head(_MARKS_OF_A_CAMP)).to_dicts()
    ]


def _map(found: "Camps") -> Scatter:
    dots, say = found.dots, found.say
    radius = min(11.0, max(4.0, 55 / dots.height**0.5))
    smallest = int(dots["people"].to_numpy().min())
    points = [
        Point(x, y, camp or "", radius * (n / smallest) ** 0.5, tip=say("camps.dot", people=n))
        for camp, x, y, n in dots.rows()
    ]
    middles = dots.drop_nulls().group_by("camp", maintain_order=True).agg(pl.col("x", "y").mean())
    points += [Point(x, y, camp, 0, camp) for camp, x, y in middles.rows()]
    caption = say("camps.map_caption", smallest=smallest, **found.record)
    return Scatter(say("camps.map"), points, caption, colours=_colours(found))
