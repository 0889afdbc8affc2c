"""Many files to one table of posts, with an account of every row."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from yeoron.corpus.dates import zones
from yeoron.corpus.files import Files, find_files, printable
from yeoron.corpus.frames import Frame
from yeoron.corpus.gathering import gather_tables
from yeoron.corpus.repeats import COMPARED, is_repeat
from yeoron.corpus.rows import Overrides, first_reason
from yeoron.corpus.selection import Day, Selection, Words
from yeoron.corpus.stretches import Kind
from yeoron.errors import YeoronError
from yeoron.progress import log
from yeoron.spool import Spool, rows_at

_POSTS = (
    *("date", "text", "file", "row", "sheet", "kind"),
    *("time", "title", "author", "source", "likes", "rating", "id", "url"),
)


@dataclass(frozen=True)
class Corpus:
    skipped: pl.DataFrame
    """`file`, `row`, `reason`, `sheet` where it matters, and the `value` of a bad date."""
    collected: pl.DataFrame
    """`date`, `kind` and any `time` of the period's posts, before words chose among them."""
    time_zone: str
    """Where days were cut; "as written" for dates that carry no offset."""
    choices: list[dict[str, Any]]
    """For each table: `file`, `sheet`, `source`, `rows`, and the `text` and `date` columns."""
    columns: list[str]
    """Those of `posts`."""
    _words: Spool
    _rows: pl.DataFrame
    """For every row of `_words`: whether it is `used`, its `table`, and its short columns."""

    @cached_property
    def posts(self) -> pl.DataFrame:
        return pl.concat(self.parts())

    def parts(self, *columns: str) -> Iterator[pl.DataFrame]:
        """The posts a part at a time, in all their columns or in those of these that they have."""
        wanted = [name for name in self.columns if name in columns or not columns]
        start = 0
        for words in self._words.parts({"text", *wanted} & {*self._words.empty.columns}):
            rows = self._rows.slice(start, words.height).hstack(words)
            start += words.height
            if rows["used"].any():
                rows = rows if rows["used"].all() else rows.filter("used")
                yield _with_files(rows, self.choices)[wanted].cast({Kind: pl.String})

    @property
    def files(self) -> pl.Series:
        """Those that gave a post."""
        tables = self._rows.select(pl.col("table").filter("used").unique().sort())
        return _with_files(tables, self.choices)["file"].unique(maintain_order=True)

    @property
    def is_all_news(self) -> bool:
        return bool((self._rows["kind"].filter(self._rows["used"]) == "news").all())

    @property
    def rows_read(self) -> int:
        return sum(choice["rows"] for choice in self.choices)

    @property
    def rows_used(self) -> int:
        return int(self._rows["used"].sum())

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
    words, tables = Spool(), []
    choices: list[dict[str, Any]] = []
    overrides = Overrides(text_column, date_column, date_format)
    for rows, choice in gather_tables(files, overrides, selection, words):
        tables.append(rows.with_columns(table=pl.lit(len(choices))))
        choices.append(choice)
    if not words.height:
        raise YeoronError(f"{_named(files, choices)}: there are no rows of posts. Export it again.")
    rows = pl.concat(tables, how="diagonal_relaxed")
    del tables
    rows, time_zone = _with_days(rows, zone, words)
    rows = _with_repeats(rows).with_columns(reason=first_reason(selection.outside_period()))
    usable = pl.col("reason").is_null()
    collected = _kept(rows, usable, ("date", "kind", "time"))
    rows = rows.with_columns(reason=pl.coalesce("reason", "off_topic")).with_columns(used=usable)
    unused = _with_files(rows.select("^(table|row|reason|value)$").filter(~usable), choices)
    skipped = _kept(unused, ~usable, ("file", "row", "reason", "sheet", "value"))
    columns = _filled_columns(rows, choices)
    corpus = Corpus(
        skipped.cast({"reason": pl.String}),
        collected,
        time_zone,
        choices,
        columns,
        words,
        rows.select("used", "table", "date", "row", "kind", *{"time"} & set(columns)),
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


def _with_days(
    rows: pl.DataFrame, zone: zones.Zone | None, words: Spool
) -> tuple[pl.DataFrame, str]:
    usable = rows["reason"].is_null()
    local = moment = pl.col("wall")
    for_utc: zones.Zone = "UTC"
    if rows["offset"].count():
        some = usable.arg_true().gather_every(int(usable.sum()) // zones.SAMPLE + 1)
        for_utc = zones.zone_for_utc(rows_at(words.parts(["text"]), some)["text"])
        local = zones.local_time(zone, for_utc)
        moment = zones.in_zone(for_utc if zone is None else zone)  # One clock, to compare rows on.
    named = zones.name_zones(rows["offset"].filter(usable), zone, for_utc)
    rows = rows.with_columns(time=pl.when(usable).then(local), moment=moment).drop("wall", "offset")
    return rows.with_columns(
        date=pl.col("time").dt.date(), time=pl.when("timed").then("time")
    ), named


def _with_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    usable, compared = rows["reason"].is_null(), rows.select(COMPARED)
    if usable.all():
        repeat = is_repeat(compared)
    else:
        repeat = usable.clone().scatter(usable.arg_true(), is_repeat(compared.filter(usable)))
    reason = first_reason({"repeat": pl.lit(repeat)})
    return rows.with_columns(reason=reason).drop("moment", "content")


def _with_files(rows: pl.DataFrame, choices: list[dict[str, Any]]) -> pl.DataFrame:
    return rows.hstack(
        [
            pl.Series(name, [choice[name] for choice in choices], pl.String).gather(rows["table"])
            for name in ("file", "sheet")
        ]
    )


def _filled_columns(rows: pl.DataFrame, choices: list[dict[str, Any]]) -> list[str]:
    """The columns in which some post has a value."""
    used = rows["used"]
    filled = {"date", "text", "file", "row", "kind"}
    filled |= {
        name for name in _POSTS if (used & rows.get_column(f"has_{name}", default=False)).any()
    }
    if (used & rows["time"].is_not_null()).any():
        filled.add("time")
    if any(choices[table]["sheet"] for table in rows["table"].filter(used).unique()):
        filled.add("sheet")
    return [name for name in _POSTS if name in filled]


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
