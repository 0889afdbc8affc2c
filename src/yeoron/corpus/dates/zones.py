"""Where days are cut. The machine's own zone is never asked."""

import re

import polars as pl

from yeoron.corpus.language import mostly_korean
from yeoron.errors import YeoronError

Zone = str | int
"""A name from the time zone database, or a fixed offset in minutes."""

SAMPLE = 20_000
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
_SHORT = {"kst": "Asia/Seoul", "seoul": "Asia/Seoul", "utc": "UTC", "z": "UTC", "gmt": "UTC"}


def parse_zone(tz: str) -> Zone:
    if offset := _OFFSET.fullmatch(tz.strip()):
        return int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3] or 0))
    from zoneinfo import available_timezones

    names = {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
    if name := (names | _SHORT).get(tz.strip().lower()):
        return name
    raise YeoronError(f"--tz {tz} is not a time zone. Give a name such as Asia/Seoul, or +09:00.")


def zone_for_utc(texts: pl.Series) -> Zone:
    """UTC stamps say nothing of where the writers live, but their language does."""
    sample = texts.gather_every(len(texts) // SAMPLE + 1).drop_nulls()
    return "Asia/Seoul" if mostly_korean(sample) else "UTC"


def in_zone(zone: Zone) -> pl.Expr:
    """Each stamp on a zone's clock. Stamps without an offset are taken to be on it already."""
    utc = pl.col("wall") - pl.duration(minutes="offset")
    if isinstance(zone, int):
        return pl.coalesce(utc + pl.duration(minutes=zone), "wall")
    moved = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)
    return pl.coalesce(moved, "wall")


def local_time(tz: Zone | None, for_utc: Zone) -> pl.Expr:
    if tz is not None:
        return in_zone(tz)
    return pl.when(pl.col("offset") == 0).then(in_zone(for_utc)).otherwise("wall")


def name_zones(offsets: pl.Series, tz: Zone | None, for_utc: Zone) -> str:
    if tz is not None:
        return _name(tz)
    used = offsets.unique().sort(nulls_last=True)
    return ", ".join("as written" if o is None else _name(o or for_utc) for o in used)


def _name(zone: Zone) -> str:
    if isinstance(zone, str):
        return zone
    return f"UTC{'-' if zone < 0 else '+'}{abs(zone) // 60:02}:{abs(zone) % 60:02}"
