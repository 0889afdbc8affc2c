"""Tables of who voted for, backed or wrote about what, as one sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from yeoron.corpus import find_files, read_table
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.frames import is_frame
from yeoron.discourse.votes.columns import is_bookkeeping, is_personal
from yeoron.discourse.votes.layouts import Rows, rows_of
from yeoron.discourse.votes.titles import beside, read_titles
from yeoron.discourse.votes.values import Kind, kind_of, on_scale
from yeoron.errors import YeoronError
from yeoron.progress import log

_NOT_ONE_PERSON = r"(?i)^[^*]+\*|^\*+[^*]*$|^(?:익명|ㅇㅇ|anonymous|\[deleted\]$)"
_PSEUDONYM = r"^author[ _-]?\d+$"


@dataclass(frozen=True)
class Votes:
    people: pl.Series
    items: pl.DataFrame
    """`item`, and `title` where it is known."""
    matrix: csr_array
    """People by items. A stored zero is a pass."""
    kind: Literal["votes", "stances", "backing", "counts"]
    files: tuple[Path, ...] = ()
    """Every file that was read, the votes first."""

    @property
    def has_sides(self) -> bool:
        """Whether values run from against (-1) to for (1), and an empty cell says nothing."""
        return self.kind in ("votes", "stances")

    @property
    def name(self) -> str:
        return str(self.files[0]) if self.files else "the table"

    @property
    def labels(self) -> pl.Series:
        """Each item's title, or else its name."""
        return self.items.select(pl.coalesce("title", "item")).to_series()

    def of(self, people: np.ndarray) -> "Votes":
        return replace(self, people=self.people.gather(people), matrix=self.matrix[people])

    def on(self, items: np.ndarray) -> "Votes":
        return replace(self, items=self.items[items], matrix=self.matrix[:, items])

    def holding(self, values: np.ndarray) -> csr_array:
        """The same cells, with other values."""
        return csr_array((values, self.matrix.indices, self.matrix.indptr), self.matrix.shape)

    @property
    def owners(self) -> np.ndarray:
        """The person of each stored cell."""
        return np.repeat(np.arange(len(self.people), dtype=np.int32), self.cast)

    @property
    def cast(self) -> np.ndarray:
        """How many items each person voted on."""
        return np.diff(self.matrix.indptr)

    def by_item(self, values: np.ndarray | None = None) -> np.ndarray:
        """Each item's sum of one value for each stored cell, or its number of cells."""
        return np.bincount(self.matrix.indices, values, self.items.height)

    def by_person(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, values, len(self.people))


def read_votes(
    source: Any,
    *,
    items: Any = None,
    person_column: str | None = None,
    item_column: str | None = None,
    value_column: str | None = None,
    kind: Kind | None = None,
) -> Votes:
    """Read files or frames, wide or long. `items` is a table of the items' titles."""
    if isinstance(source, Votes):
        return source
    if kind not in (None, *get_args(Kind)):
        raise YeoronError(f"--kind {kind}: choose votes, ratings or counts.")
    sources = [one for given in _listed(source) for one in _tables_in(given)]
    if not sources:
        raise YeoronError("Give a file of votes.")
    parts = [_rows_in(one, person_column, item_column, value_column) for one in sources]
    for note in dict.fromkeys(part.note for part in parts if part.note):
        log.info(note)
    items = beside(sources[0]) if items is None else items
    files = tuple(Path(one) for one in (*sources, items) if isinstance(one, str | Path))
    with about("the table" if is_frame(sources[0]) else str(sources[0])):
        votes = _joined(parts, kind)
    return _without_traits(replace(votes if items is None else _titled(votes, items), files=files))


def _rows_in(source: Any, *named: str | None) -> Rows:
    table = read_table(source)
    with about("the table" if is_frame(source) else str(source)):
        return rows_of(table, None if is_frame(source) else _topic_of(source), *named)


def _listed(source: Any) -> Sequence[Any]:
    return source if isinstance(source, list | tuple) else [source]


def _tables_in(source: Any) -> list[Any]:
    if not isinstance(source, str | Path):
        return [source]
    files = list(find_files(source))
    return [file for file in files if beside(file)][:1] or files


def _topic_of(file: Path) -> str:
    return file.resolve().parent.name if file.stem == "posts" else file.stem


def _joined(parts: list[Rows], kind: Kind | None) -> Votes:
    first = parts[0]
    if len(parts) > 1 and first.are_posts:
        authors = [part.table["person"].drop_nulls() for part in parts]
        if any(len(names) and names.str.contains(_PSEUDONYM).all() for names in authors):
            raise YeoronError(
                "each run numbers its authors anew, so they cannot be matched across files. Give "
                "one run with several --target, runs with --keep-authors, or `yeoron score` files."
            )
    rows = _in_order_cast(parts)
    for name in ("person", "item", "value"):
        if rows.height and not rows[name].count():
            raise YeoronError(f"every {name} in it is empty. Export it again.")
    if nameless := rows.height - (rows := rows.drop_nulls(["person", "item"])).height:
        log.warning(f"{nameless:,} votes without a person or an item are left out.")
    rows = _behaviour_of_people(rows.drop_nulls("value"))
    if not rows.height:
        raise YeoronError("it holds no votes by people who can be told apart.")
    kind = kind or kind_of(rows["value"], first.value_column)
    rows = rows.with_columns(on_scale(rows["value"], kind))
    has_blanks = any(part.has_blanks for part in parts)
    says_no = (rows["value"] < 0).any() or (has_blanks and (rows["value"] == 0).any())
    if kind == "counts" or (kind == "votes" and not (says_no or first.are_posts)):
        rows = rows.filter(pl.col("value") > 0)
        if not rows.height:
            raise YeoronError("every value in it is zero, so nobody backed anything.")
        found: Any = "backing" if (rows["value"] == 1).all() else "counts"
    else:
        found = "stances" if first.are_posts else "votes"
    (people, person), (items, item) = _numbered(rows["person"]), _numbered(rows["item"])
    value = pl.col("value")
    merged = {"counts": value.sum(), "stances": value.mean()}.get(found, value.last())
    cells = pl.DataFrame({"cell": person.astype(np.int64) * len(items) + item})
    cells = cells.with_columns(rows["value"].cast(pl.Float32)).sort("cell", maintain_order=True)
    if (cells["cell"].diff() == 0).any():
        cells = cells.group_by("cell", maintain_order=True).agg(merged)
    cell = cells["cell"].to_numpy()
    starts = np.searchsorted(cell, np.arange(len(people) + 1) * len(items)).astype(np.int32)
    stored = (cells["value"].to_numpy(writable=True), (cell % len(items)).astype(np.int32), starts)
    known = [part.titles for part in parts if part.titles is not None]
    titles = pl.concat([pl.DataFrame(schema={"item": pl.String, "title": pl.String}), *known])
    titles = titles.unique("item", keep="first")
    named = items.to_frame().join(titles, "item", "left", maintain_order="left")
    return Votes(people, named, csr_array(stored, (len(people), len(items))), found)


def _in_order_cast(parts: list[Rows]) -> pl.DataFrame:
    """By time over all the files. If their times cannot be compared, file by file."""
    tables, moments = _told_apart(parts), [part.moments for part in parts]
    known = [times for times in moments if times is not None]
    if len(known) == len(parts) and len({times.dtype for times in known}) == 1:
        tables, moments = [pl.concat(tables, how="vertical_relaxed")], [pl.concat(known)]
    elif known:
        log.warning("The files' times cannot be compared, so a later file's vote counts as later.")
    ordered = [
        table if times is None else table.sort(pl.lit(times), maintain_order=True)
        for table, times in zip(tables, moments, strict=True)
    ]
    return pl.concat(ordered, how="vertical_relaxed")


def _told_apart(parts: list[Rows]) -> list[pl.DataFrame]:
    """People who go by their row are numbered on from one file to the next."""
    if len(parts) == 1 or not any(part.numbered for part in parts):
        return [part.table for part in parts]
    items = [set(part.table["item"].unique()) for part in parts]
    if not (all(part.numbered for part in parts) and set.intersection(*items)):
        raise YeoronError(
            "cannot tell which rows of these tables are the same people. Give each table a "
            "column `participant`."
        )
    row = pl.col("person").cast(pl.String).cast(pl.Int64)
    before = accumulate((part.numbered for part in parts[:-1]), initial=0)
    return [
        part.table.with_columns((row + start).cast(pl.String))
        for part, start in zip(parts, before, strict=True)
    ]


def _behaviour_of_people(rows: pl.DataFrame) -> pl.DataFrame:
    """Without traits listed as if they were items, and without names that many people share."""
    items, people = (rows[name].unique().cast(pl.String) for name in ("item", "person"))
    if traits := sorted(item for item in items if is_personal(item) or is_bookkeeping(item)):
        log.info(f"Not votes, so left out: {', '.join(map(repr, traits))}.")
        rows = rows.filter(~pl.col("item").cast(pl.String).is_in(traits))
    if len(shared := people.filter(people.str.contains(_NOT_ONE_PERSON))):
        log.warning(f"{len(shared):,} masked or anonymous names are left out: many share each.")
        rows = rows.filter(~pl.col("person").cast(pl.String).is_in(shared.implode()))
    return rows


def _numbered(names: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct names, sorted so that row order changes nothing, and each cell's place."""
    table = names.unique().cast(pl.String).to_frame()
    distinct = table.sort(pl.first().cast(pl.Int64, strict=False), pl.first()).to_series()
    return distinct, names.cast(pl.Enum(distinct)).to_physical().to_numpy()


def _titled(votes: Votes, source: Any) -> Votes:
    titles = read_titles(source, votes.items["item"]).unique("item", keep="first")
    items = votes.items.drop("title").join(titles, "item", "left", maintain_order="left")
    rejected = items["rejected"].fill_null(False).to_numpy()
    if rejected.any():
        log.info(f"{rejected.sum():,} statements that moderators rejected are left out.")
    return replace(votes, items=items.drop("rejected")).on(np.flatnonzero(~rejected))


def _without_traits(votes: Votes) -> Votes:
    """Without the items whose titles ask who people are."""
    labels = votes.labels
    traits = np.array([is_personal(label) for label in labels], bool)
    if traits.any():
        log.info(f"Not behaviour, so left out: {', '.join(map(repr, labels.filter(traits)))}.")
        votes = votes.on(np.flatnonzero(~traits))
    if not votes.matrix.nnz:
        raise YeoronError(f"{votes.name}: it holds no votes on anything but who people are.")
    return votes if votes.cast.all() else votes.of(np.flatnonzero(votes.cast))
