"""The time of day and the offset in a written date."""

import polars as pl

_ZONES = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "KST": 540, "JST": 540, "BST": 60, "CET": 60, "CEST": 120},
    **{"EST": -300, "EDT": -240, "CST": -360, "CDT": -300},
    **{"MST": -420, "MDT": -360, "PST": -480, "PDT": -420},
}
CLOCK = (
    r"(?i)(?:(?P<before>오전|오후|새벽|아침|저녁|밤|[ap]m)\s*)?"
    r"(?P<hour>[0-9]{1,2})(?::|시\s*)(?P<minute>[0-9]{1,2})?"
    r"(?:(?::|분\s*)(?P<second>[0-9]{1,2}(?:[.,][0-9]+)?)?초?)?"
    r"(?:\s*(?P<after>[ap]\.?m\.?|오전|오후))?"
    rf"(?:\s*\(?(?P<zone>{'|'.join(_ZONES)})\)?)?"
    r"(?:\s*(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?(?-u:\b))?"
    r"(?:\s*[(\[][^0-9]*[)\]]|\s(?:KST|UTC)$)?"
)


def read_clocks(clocks: pl.Series) -> pl.DataFrame:
    """`since_midnight` in microseconds, null for no real time, and `offset` in minutes."""
    part = pl.col("parts").struct.field
    hour, minute = part("hour").cast(pl.Int64), part("minute").cast(pl.Int64).fill_null(0)
    second = part("second").str.replace(",", ".").cast(pl.Float64).fill_null(0)
    half = pl.coalesce(part("before"), part("after")).str.to_lowercase()
    is_late = half.str.contains("^p|오후|저녁") | ((half == "밤") & hour.is_between(6, 11))
    hour = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + 12 * is_late)
    seconds = hour * 3600 + minute * 60 + second
    size = part("hours").cast(pl.Int32) * 60 + part("minutes").cast(pl.Int32).fill_null(0)
    is_real = (seconds <= 86_400) & (minute < 60) & (second < 61) & (size.fill_null(0) <= 14 * 60)
    named = part("zone").str.to_uppercase().replace_strict(_ZONES, default=None)
    return (
        clocks.str.extract_groups(CLOCK)
        .to_frame("parts")
        .select(
            since_midnight=pl.when(is_real).then((seconds * 1e6).round().cast(pl.Int64)),
            offset=pl.coalesce(
                pl.when(part("sign") == "-").then(-size).otherwise(size), named
            ).cast(pl.Int32),
        )
    )
