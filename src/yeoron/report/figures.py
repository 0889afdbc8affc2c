"""The report's charts, made from the tables."""

from datetime import timedelta
from typing import TYPE_CHECKING

import polars as pl

from yeoron.report.charts import Chart, Mark, Panel
from yeoron.report.wording import Wording
from yeoron.series.scale import Scale
from yeoron.series.shares import wilson

if TYPE_CHECKING:
    from yeoron.analysis.findings import Findings

# Brown and teal stay apart for the colour-blind, and neither is a main party's colour.
COLOURS = {
    **dict.fromkeys(("negative", "against"), "#b0691a"),
    **dict.fromkeys(("positive", "favor"), "#01665e"),
    **dict.fromkeys(("neutral", "none"), "#8f959c"),
}
_INK, _VOLUME, _FAINT = "#33383d", "#7d858d", "#cfd3d7"
_ACTUAL, _PREDICTED, _RESIDUAL = "#1f5fbf", "#d62728", "#8a8a8a"
_TOPICS = ("#33383d", "#e69f00", "#56b4e9", "#cc79a7", "#009e73", "#8f959c")
_BACKTEST_LEAD = 7
_FEWEST_FOR_TOPIC = 20


def _colours(scale: Scale) -> dict[str, str]:
    return {label: COLOURS[label] for label in scale.labels}


def event_letter(index: int) -> str:
    return chr(ord("A") + index % 26) + str(index // 26 or "")


def _smoothing(days: pl.DataFrame) -> int:
    solid = days.filter(status="ok").height
    return 1 if solid < 21 else 7 if solid <= 500 else 21


def _average(days: pl.DataFrame, label: str, window: int, fewest: int = 1) -> pl.DataFrame:
    """The centred moving average of a share, and its interval by chance. Only whole days count."""
    estimate = pl.col(f"estimate_{label}")
    is_whole = pl.col("status") == "ok"
    posts = pl.when(is_whole).then(pl.col("posts") - pl.col("unscored")).otherwise(0)

    def total(values: pl.Expr) -> pl.Expr:
        return values.fill_null(0).rolling_sum(window, center=True, min_samples=1).clip(0)

    shown = is_whole & (total(posts) >= fewest)
    mean = total(posts * estimate) / total(posts)
    low, high = wilson(mean, total(pl.when(is_whole).then("effective_posts")))
    columns = {"mean": mean, "low": low, "high": high}
    return days.select("date", **{name: pl.when(shown).then(c) for name, c in columns.items()})


def _volume(days: pl.DataFrame, say: Wording) -> Panel:
    marks = [Mark("bars", _VOLUME, days.filter(status="ok").select("date", "posts"))]
    doubtful = days.filter(pl.col("status").is_in(["thin", "partial"])).select("date", "posts")
    if doubtful.height:
        marks.append(Mark("bars", _FAINT, doubtful, name=say("chart.incomplete")))
    unknown = days.filter(status="unknown").select("date", posts=0)
    if unknown.height:
        marks.append(Mark("dots", _INK, unknown, 0.6, say("chart.unknown")))
    return Panel(56, marks, "count", say("chart.volume"))


def _share_marks(days: pl.DataFrame, scale: Scale, say: Wording) -> list[Mark]:
    window, marks = _smoothing(days), []
    for label, colour in _colours(scale).items():
        average = _average(days, label, window)
        each_day = days.filter(status="ok").select("date", f"estimate_{label}")
        marks += [
            Mark("band", colour, average.select("date", "low", "high"), 0.18),
            Mark("dots", colour, each_day, {1: 1, 7: 0.45}.get(window, 0.08)),
            Mark("line", colour, average.select("date", "mean"), name=say(f"label.{label}")),
        ]
    return marks


def _caption(days: pl.DataFrame, say: Wording) -> str:
    window = _smoothing(days)
    return say("chart.daily" if window == 1 else "chart.smoothed", days=window)


def main_chart(found: "Findings", say: Wording) -> Chart:
    days, ahead = found.daily, found.forecasts.quantiles
    marks = _share_marks(days, found.scale, say)
    for label, colour in _colours(found.scale).items():
        own = ahead.filter(unique_id=f"estimate_{label}")
        marks += [
            Mark("band", colour, own.select("ds", "q10", "q90"), 0.18),
            Mark("dashes", colour, own.select("ds", "q50")),
        ]
    start = days["date"][0]
    end = ahead["ds"][-1] if ahead.height else days["date"][-1]
    flags = [(shift.point.date, str(number)) for number, shift in enumerate(found.shifts, 1)]
    flags += [(day, event_letter(index)) for index, day in enumerate(found.events["date"])]
    return Chart(
        say(f"scale.{found.scale.name}.chart"),
        _caption(days, say)
        + (say("chart.ahead") if ahead.height else "")
        + (say("chart.flags") if found.shifts else ""),
        start,
        end,
        [Panel(250, marks, "share"), _volume(days, say)],
        [flag for flag in flags if start <= flag[0] <= end],
        ahead["ds"][0] if ahead.height else None,
        shows_posts=True,
    )


def news_chart(found: "Findings", say: Wording) -> Chart | None:
    if "news_posts" not in found.daily.columns:
        return None
    days = found.daily.select("date", pl.col("^news_.*$").name.map(lambda name: name[5:]))
    panels = [Panel(180, _share_marks(days, found.scale, say), "share"), _volume(days, say)]
    return Chart(
        say(f"scale.{found.scale.name}.news"),
        _caption(days, say),
        days["date"][0],
        days["date"][-1],
        panels,
    )


def tone_chart(found: "Findings", say: Wording) -> Chart | None:
    if found.tone is None or found.tones.is_empty():
        return None
    days = found.daily
    panels = [Panel(180, _share_marks(days, found.tone, say), "share")]
    return Chart(
        say("scale.tone.chart"), _caption(days, say), days["date"][0], days["date"][-1], panels
    )


def topic_chart(found: "Findings", say: Wording) -> Chart | None:
    if not found.topics.height:
        return None
    label, days = found.scale.labels[0], found.daily
    window = _smoothing(days)
    largest = found.topics.top_k(len(_TOPICS), by="scored")["group"]
    lines, volumes = [], []
    for name, colour in zip(filter(largest.__contains__, found.topic_days), _TOPICS, strict=False):
        own = found.topic_days[name]
        lines.append(
            Mark("line", colour, _average(own, label, window, _FEWEST_FOR_TOPIC)[:, :2], name=name)
        )
        volume = pl.col("posts").rolling_mean(window, center=True, min_samples=1)
        volumes.append(Mark("line", colour, own.filter(status="ok").select("date", volume)))
    panels = [Panel(200, lines, "share"), Panel(96, volumes, "count", say("chart.volume"))]
    title = say("topics.chart", label=say(f"label.{label}"))
    return Chart(
        title,
        say("topics.caption", days=window, fewest=_FEWEST_FOR_TOPIC),
        days["date"][0],
        days["date"][-1],
        panels,
    )


def _close_up(marks: list[Mark], series: str) -> Panel:
    is_count = series == "posts"
    return Panel(190, marks, "count" if is_count else "share", from_zero=is_count)


def fan_chart(found: "Findings", series: str, name: str, say: Wording) -> Chart:
    own = found.forecasts.of(series)
    ahead = own.quantiles
    colour = COLOURS.get(series.removeprefix("estimate_"), _INK)
    past = found.daily.filter(status="ok").select("date", series)
    start = max(past["date"][0], ahead["ds"][0] - timedelta(112))
    marks = [
        Mark("line", colour, past.filter(pl.col("date") >= start), name=say("chart.observed")),
        Mark("band", colour, ahead.select("ds", "q10", "q90"), 0.16, say("chart.range_80")),
        Mark("band", colour, ahead.select("ds", "q30", "q70"), 0.3, say("chart.range_40")),
        Mark("dashes", colour, ahead.select("ds", "q50"), name=say("chart.median")),
    ]
    panels = [_close_up(marks, series)]
    if own.attention.height:
        # By week, as the network reads them, or a week with few known days would stand out.
        week = (pl.lit(own.summary["origin"][0]) - pl.col("ds")).dt.total_days() // 7
        attention = Mark(
            "bars", _VOLUME, own.attention.select("ds", pl.sum("attention").over(week))
        )
        panels.append(Panel(34, [attention], "none", say("chart.attention")))
    title = say("forecast.chart", name=name)
    caption = say("forecast.attention") if own.attention.height else ""
    return Chart(title, caption, start, ahead["ds"][-1], panels, ahead=ahead["ds"][0])


def backtest_chart(found: "Findings", series: str, name: str, say: Wording) -> Chart | None:
    days = found.forecasts.of(series).predictions
    lead = _BACKTEST_LEAD if days.filter(lead=_BACKTEST_LEAD).height >= 7 else 1
    days = days.filter(lead=lead).sort("ds")
    if days.height < 2:
        return None
    marks = [
        Mark("band", _PREDICTED, days.select("ds", "q10", "q90"), 0.1),
        Mark("line", _ACTUAL, days.select("ds", "actual"), name=say("chart.actual")),
        Mark("line", _PREDICTED, days.select("ds", "q50"), name=say("chart.predicted")),
    ]
    residual = days.select("ds", pl.col("actual") - pl.col("q50"))
    is_count = series == "posts"
    panels = [
        _close_up(marks, series),
        Panel(
            70,
            [Mark("bars", _RESIDUAL, residual, name=say("chart.residual"))],
            "count" if is_count else "points",
            say("chart.residual_count" if is_count else "chart.residual_share"),
        ),
    ]
    title = say("backtest.chart", name=name, days=lead)
    return Chart(title, say("backtest.caption"), days["ds"][0], days["ds"][-1], panels)
