"""The calendar day in a written date. A column has few distinct days, so Python reads them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from datetime import date
from functools import lru_cache

from yeoron.errors import YeoronError

_MONTHS = {
    name[:length]: number
    for number, name in enumerate(
        [
            "january",
            "february",
            "march",
            "april",
            "may",
            "june",
            "july",
            "august",
            "september",
            "october",
            "november",
            "december",
        ],
        1,
    )
    for length in (3, 4, 9)
}
_FILLER = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|\b(?:at|of|on)\b|"
    r"[월화수목금토일]요일|\([월화수목금토일]\)|(?<=[\s.])[월화수목금토일]\s*$|(?<=\d)(?:st|nd|rd|th|t)\b|"
    r"(?:기사|최종)?(?:입력|등록|작성|게시|승인|송고|수정)(?:일시?|됨)?|\((?:edited)?\)|posted|published"
)
_ORDERS = ("ymd", "dmy", "mdy")


def read_days(counts: Mapping[str, int], column: str, order: str | None) -> dict[str, date]:
    """The day of each spelling that has one. All that could swap day and month share one order."""
    readings = {spelling: _readings(spelling, order) for spelling in counts}
    open_readings = {s: days for s, days in readings.items() if days and "sure" not in days}
    if open_readings:
        order = order or _settle(open_readings, counts, column)
    chosen = {s: days.get("sure") or days.get(order or "") for s, days in readings.items()}
    return {spelling: day for spelling, day in chosen.items() if day}


@lru_cache(maxsize=4096)
def could_be_day(spelling: str) -> bool:
    return bool(_readings(spelling, None))


def _readings(spelling: str, order: str | None) -> dict[str, date]:
    """The day under each order that gives one, or under "sure" where the spelling settles it."""
    text = _FILLER.sub(" ", unicodedata.normalize("NFKC", spelling).lower())
    if compact := re.fullmatch(r"\s*(\d{4}|\d\d)(\d\d)(\d\d)\s*", text):
        parts, orders = list(compact.groups()), {"sure": "ymd"}
        if len(parts[0]) == 2 and order:
            orders = {"sure": order}
    else:
        parts = re.findall(r"[0-9]+|[^\W\d년월일]+", text)
        orders = _orders(parts, text, order) if len(parts) == 3 else {}
    days = {name: _day(parts, letters) for name, letters in orders.items()}
    return {name: day for name, day in days.items() if day}


def _orders(parts: list[str], text: str, order: str | None) -> dict[str, str]:
    year_first = len(parts[0]) == 4 and parts[0].isdigit()
    if parts[0] in _MONTHS:
        return {"sure": "mdy"}
    if parts[1] in _MONTHS:
        return {"sure": "ymd" if year_first or (order == "ymd" and len(parts[2]) < 4) else "dmy"}
    if year_first or "년" in text:
        return {"sure": "ydm" if order == "ydm" else "ymd"}
    return {letters: letters for letters in _ORDERS}


def _day(parts: list[str], order: str) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        number = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 69 else 1900)
        return date(number, _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _settle(readings: dict[str, dict[str, date]], counts: Mapping[str, int], column: str) -> str:
    read = Counter[str]()
    for spelling, days in readings.items():
        read.update(dict.fromkeys(days, counts[spelling]))
    best = [order for order in _ORDERS if read[order] == max(read.values())]
    if len(best) > 1 and "ymd" in best:
        best = _place_year(best, readings, column)
    order = best[0]
    for spelling, days in readings.items():
        if len({days.get(other) for other in best}) > 1:
            raise _unsettled(column, f"{spelling.strip()} can be read in more than one order")
    if order != "ymd":
        other = "mdy" if order == "dmy" else "dmy"
        only = [s for s, days in readings.items() if other in days and order not in days]
        against = sum(counts[spelling] for spelling in only)
        if against * 3 > read[order] - read[other] + against:
            raise _unsettled(column, f"{only[0].strip()} has day and month in the other order")
    return order


def _place_year(orders: list[str], readings: dict[str, dict[str, date]], column: str) -> list[str]:
    """Whether 25.03.12 starts or ends with its year: the wrong end scatters days over years."""
    spans = {}
    for order in orders:
        days = [days[order] for days in readings.values() if order in days]
        spans[order] = (max(days) - min(days)).days + 1
    first, last = spans.pop("ymd"), min(spans.values())
    if last * 5 < first:
        return list(spans)
    return ["ymd"] if first * 5 < last or re.search("[가-힣]", column) else orders


def _unsettled(column: str, cause: str) -> YeoronError:
    return YeoronError(
        f"the dates in column {column!r} are ambiguous: {cause}. Give the order with "
        "--date-format, such as %d/%m/%Y for day first or %m/%d/%Y for month first."
    )
