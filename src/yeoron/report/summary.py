"""The first screen's sentences, each computed from the tables."""

import math
from typing import TYPE_CHECKING, Any

import polars as pl

from yeoron.report.wording import Wording
from yeoron.series.shares import Z_95

if TYPE_CHECKING:
    from yeoron.analysis.findings import Findings
    from yeoron.analysis.shifts import Shift


def _ranked(found: "Findings", shares: dict[str, Any]) -> list[str]:
    return sorted(found.scale.labels, key=lambda label: -shares[f"estimate_{label}"])


def headline(found: "Findings", say: Wording) -> str:
    if found.recent is None:
        return say("headline.unscored")
    if found.target and found.correction:
        return say(f"headline.{found.correction.ahead or 'undecided'}")
    shares = found.recent.shares
    first, second = (label for label in _ranked(found, shares) if label in found.scale.sides)
    return say(
        "headline.leads" if shares[f"low_{first}"] > shares[f"high_{second}"] else "headline.close",
        first=say(f"label.{first}"),
        second=say(f"label.{second}"),
        more=shares[f"estimate_{first}"],
        less=shares[f"estimate_{second}"],
    )


def _stances(found: "Findings", period: dict[str, dict[str, float]], say: Wording) -> str:
    """The whole period comes first, since that is what the labels were drawn from."""
    posts, lately = found.counts["scored"][0], ""
    if found.recent and found.earlier:
        sides = {side: found.recent.shares[f"estimate_{side}"] for side in found.scale.sides}
        lately = say("standing.lately", start=found.recent.start, **sides)
    return say("standing.stances", posts=posts, target=found.target, lately=lately, **period)


def standing(found: "Findings", say: Wording) -> str:
    if found.recent is None:
        return say("standing.unscored")
    shares = found.recent.shares
    if found.target and found.correction:
        return _stances(found, found.correction.period, say)
    first, *rest = _ranked(found, shares)
    others = (
        say("standing.other", label=say(f"label.{label}"), share=shares[f"estimate_{label}"])
        for label in rest
    )
    return say(
        "standing.sentence",
        span=say.span(found.recent.start, found.recent.end),
        posts=shares["scored"],
        label=say(f"label.{first}"),
        others=say("unit.and").join(others),
        **{part: shares[f"{part}_{first}"] for part in ("estimate", "low", "high")},
    )


def move(shift: "Shift", say: Wording) -> dict[str, Any]:
    """The values that a sentence about a turning point needs."""
    return {
        "label": say(f"label.{shift.label}"),
        "date": shift.point.date,
        "before": shift.point.before[shift.label],
        "after": shift.point.after[shift.label],
        "moved": say("change.rose" if shift.change > 0 else "change.fell"),
    }


def _latest_shift(shifts: list["Shift"], say: Wording) -> str:
    """A move that only undoes the one before is told as the end of that one."""
    shift, ending = shifts[-1], say("change.end")
    if len(shifts) > 1:
        previous = shifts[-2]
        level = shift.point.after[previous.label]
        undone = abs(level - previous.point.before[previous.label]) < abs(previous.change) / 3
        if undone and shift.point.start == previous.point.date:
            shift, ending = previous, say("change.back", level=level, date=shift.point.date)
    if not all(map(shift.survives, shift.checks)):
        reason = say("change.fragile")
    else:
        reason = say("change.words", words=shift.words_after[:3]) if shift.words_after else ""
    return say("change.moved", reason=reason, **move(shift, say)) + ending


def change(found: "Findings", say: Wording) -> str:
    if found.shifts:
        return _latest_shift(found.shifts, say)
    if found.recent is None or found.earlier is None:
        return say("change.too_short")
    label = found.scale.labels[0]
    now, then = found.recent.shares, found.earlier.shares
    difference = now[f"estimate_{label}"] - then[f"estimate_{label}"]
    # The model's error is common to both periods, so only chance counts here.
    errors = (
        math.sqrt(max(share * (1 - share), 1 / posts) / posts)
        for share, posts in (
            (row[f"estimate_{label}"], row[f"effective_{label}"]) for row in (now, then)
        )
    )
    key = "change.drift" if abs(difference) > Z_95 * math.hypot(*errors) else "change.steady"
    return say(key, label=say(f"label.{label}"), change=difference)


def outlook(found: "Findings", series: str, name: str, say: Wording) -> str:
    own = found.forecasts.of(series)
    row = own.summary.row(0, named=True)
    if row["method"] == "none":
        return say("outlook.none", days=row["known_days"])

    def shown(value: float) -> str:
        return say("unit.posts", count=round(value)) if series == "posts" else f"{value:.0%}"

    if row["chance_higher"] is None:
        low, high = own.quantiles.select(pl.col("q10").min(), pl.col("q90").max()).row(0)
        return say("outlook.simple", name=name, low=shown(low), high=shown(high))
    return say(
        "outlook.model",
        name=name,
        origin=row["origin"],
        chance=row["chance_higher"],
        record=say(f"outlook.{row['verdict']}"),
        **{edge: shown(row[f"average_{edge}"]) for edge in ("q10", "q50", "q90")},
    )


def measured(found: "Findings", run: dict[str, Any]) -> list[dict[str, Any]]:
    """The model's test results in the posts' language, those on the likest kind of text first."""
    posts = found.posts
    is_news = "kind" in posts.columns and (posts["kind"] == "news").all()
    kind = "headlines" if is_news else "comments" if run["language"] == "ko" else "tweets"
    own = [
        row
        for row in run["measured"][found.scale.name]
        if str(row.get("language")).lower()[:2] == run["language"]
    ]
    return sorted(own, key=lambda row: row["kind"] != kind)


def trust(found: "Findings", run: dict[str, Any], say: Wording) -> str:
    accuracy = say("trust.unmeasured")
    for row in measured(found, run)[:1]:
        accuracy = say(
            "trust.agreement" if row["model_labelled"] else "trust.accuracy",
            kind=say.name("text_kind", row["kind"]),
            metric=say.name("metric", row["metric"]),
            value=row["value"],
        )
    text = say(f"scale.{found.scale.name}.trust", posts=found.total)
    if (correction := found.correction) is None:
        return text + say("trust.end")
    basis = (
        "model_sample"
        if correction.basis == "sample" and correction.model_labelled
        else correction.basis
    )
    text += say(
        f"trust.{basis}",
        accuracy=accuracy,
        count=correction.labels_sampled,
        models=correction.labelled_by,
    )
    widest = max(share["high"] - share["low"] for share in correction.period.values())
    can_narrow = widest > 0.1 and correction.labels_needed > correction.labels_sampled
    return text + say("trust.narrow" if can_narrow else "trust.end", count=correction.labels_needed)


def summary(found: "Findings", run: dict[str, Any], say: Wording) -> list[tuple[str, str]]:
    label = found.scale.labels[0]
    name = say("forecast.share", label=say(f"label.{label}"))
    return [
        (say("summary.standing"), standing(found, say)),
        (say("summary.change"), change(found, say)),
        (say("summary.outlook"), outlook(found, f"estimate_{label}", name, say)),
        (say("summary.trust"), trust(found, run, say)),
    ]
