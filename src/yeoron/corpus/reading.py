"""Many files to one table of posts, with an account of every row."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from yeoron.corpus.dates import zones
from yeoron.corpus.files import Files, find_files, printable
from yeoron.corpus.frames import Frame
from yeoron.corpus.gathering import gather_tables
from yeoron.corpus.repeats import is_repeat
from yeoron.corpus.rows import Overrides, first_reason
from yeoron.corpus.selection import Day, Selection, Words
from yeoron.errors import YeoronError
from yeoron.progress import log

_POSTS = (
    *("date", "text", "file", "row", "sheet", "kind"),
    *("time", "title", "author", "source", "likes", "id", "url"),
)


@dataclass(frozen=True)
class Corpus:
    posts: pl.DataFrame
    skipped: pl.DataFrame
    """`file`, `row`, `reason`, `sheet` where it matters, and the `value` of a bad date."""
    collected: pl.DataFrame
    """`date`, `kind` and any `time` of the period's posts, before words chose among them."""
    time_zone: str
    """Where days were cut; "as written" for dates that carry no offset."""
    choices: list[dict[str, Any]]
    """For each table: `file`, `sheet`, `source`, `rows`, and the `text` and `date` columns."""

    @property
    def rows_read(self) -> int:
        return sum(choice["rows"] for choice in self.choices)

    @property
    def rows_used(self) -> int:
        return self.posts.height

    @property
    def rows_skipped(self) -> dict[str, int]:
        counts = self.skipped.group_by("reason").len().sort(-pl.col("len").cast(int), "reason")
        return dict(counts.iter_rows())


def read_corpus(
    files: Files | Frame,
    *,
    text_column: str | None = None,
    date_column: str | None = None,
    date_format: str | None = None,
    tz: str | None = None,
    since: Day = None,
    until: Day = None,
    match: Words = None,
    exclude: Words = None,
) -> Corpus:
    """Read files, folders, patterns or a data frame. Every row ends in `posts` or `skipped`."""
    zone = zones.parse_zone(tz) if tz else None
    selection = Selection(since, until, match, exclude)
    tables = list(gather_tables(files, Overrides(text_column, date_column, date_format)))
    choices = [choice for _, choice in tables]
    if not any(choice["rows"] for choice in choices):
        raise YeoronError(f"{_named(files, choices)}: there are no rows of posts. Export it again.")
    rows = pl.concat(
        [rows.with_columns(table=pl.lit(number)) for number, (rows, _) in enumerate(tables)],
        how="diagonal_relaxed",
    )
    rows, time_zone = _with_days(rows, zone)
    rows = _with_repeats(rows).with_columns(reason=first_reason(selection.outside_period()))
    usable = pl.col("reason").is_null()
    collected = _kept(rows, usable, ("date", "kind", "time"))
    rows = rows.with_columns(reason=first_reason(selection.off_topic(rows.columns)))
    skipped = _kept(rows, ~usable, ("file", "row", "reason", "sheet", "value"))
    corpus = Corpus(
        _kept(rows, usable, _POSTS),
        skipped.cast({"reason": pl.String}),
        collected,
        time_zone,
        choices,
    )
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in corpus.rows_skipped.items())
    if not corpus.rows_used:
        first, last = rows.select(a=pl.min("date"), b=pl.max("date")).cast(pl.String).row(0)
        raise YeoronError(
            f"{_named(files, choices)}: no post is left ({reasons}). The rows run from {first} "
            f"to {last}. Check the file, and any --since, --until, --match or --exclude."
        )
    _log_choices(choices)
    log.info(
        f"Rows read: {corpus.rows_read:,}, of which {corpus.rows_used:,} used, "
        f"{skipped.height:,} skipped{f' ({reasons})' if reasons else ''}. Days: {time_zone}."
    )
    return corpus


def read(files: Files | Frame, **options: Any) -> pl.DataFrame:
    """The posts in files, folders, patterns or a data frame. `read_corpus` has the options."""
    return read_corpus(files, **options).posts


def _with_days(rows: pl.DataFrame, zone: zones.Zone | None) -> tuple[pl.DataFrame, str]:
    usable = rows.select("offset", "text", "reason").filter(pl.col("reason").is_null())
    local = moment = pl.col("wall")
    for_utc = zones.zone_for_utc(usable["text"])
    if rows["offset"].count():
        local = zones.local_time(zone, for_utc)
        moment = zones.in_zone(for_utc if zone is None else zone)  # One clock, to compare rows on.
    rows = rows.with_columns(time=pl.when(pl.col("reason").is_null()).then(local), moment=moment)
    rows = rows.with_columns(date=pl.col("time").dt.date(), time=pl.when("timed").then("time"))
    return rows, zones.name_zones(usable["offset"], zone, for_utc)


def _with_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    usable = rows["reason"].is_null()
    if usable.all():
        repeat = is_repeat(rows)
    else:
        repeat = usable.clone().scatter(usable.arg_true(), is_repeat(rows.filter(usable)))
    return rows.with_columns(reason=first_reason({"repeat": pl.lit(repeat)}))


def _kept(rows: pl.DataFrame, test: pl.Expr, columns: tuple[str, ...]) -> pl.DataFrame:
    """The rows that pass, in the first three columns and in any others that hold something."""
    kept = rows.lazy().filter(test).select(c for c in columns if c in rows.columns).collect()
    return kept.drop(name for name in kept.columns[3:] if not kept[name].count())


def _named(files: Files | Frame, choices: list[dict[str, Any]]) -> str:
    labels = list(dict.fromkeys(choice["file"] for choice in choices))
    labels = labels or [printable(path) for path in find_files(files)]
    return ", ".join(labels[:3]) + (f" and {len(labels) - 3} more" if len(labels) > 3 else "")


def _log_choices(choices: list[dict[str, Any]]) -> None:
    alike: dict[str, list[dict[str, Any]]] = {}
    for choice in choices:
        text, date = choice["text"], choice["date"]
        known = f"{choice['source']}, " if choice["source"] else ""
        alike.setdefault(f"{known}text from {text}, dates from {date}", []).append(choice)
    for description, group in alike.items():
        log.info(f"{_named([], group)}: {description}.")
