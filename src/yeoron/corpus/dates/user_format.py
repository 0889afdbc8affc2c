"""The --date-format that a user gives."""

import re

from yeoron.errors import YeoronError

_CODES = {"YYYY": "%Y", "YY": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "DD": "%d", "D": "%d"}


def as_strftime(date_format: str) -> str:
    """Accept DD/MM/YYYY as well as %d/%m/%Y."""
    if "%" not in date_format:
        day = re.split(r"\s*[T ]H", date_format.upper())[0]
        date_format = re.sub("|".join(_CODES), lambda code: _CODES[code[0]], day)
    date_format = date_format.replace(".%f", "%.f")
    if not (order_of(date_format) or re.search("%[sj+]", date_format)):
        raise bad_format(date_format)
    return date_format


def order_of(date_format: str | None) -> str | None:
    spelled = (date_format or "").replace("%F", "%Y%m%d").replace("%D", "%m%d%y")
    order = "".join(re.findall("%-?([YymbBde])", spelled)).translate(str.maketrans("YbBe", "ymmd"))
    return order if sorted(order) == ["d", "m", "y"] else None


def bad_format(date_format: str) -> YeoronError:
    return YeoronError(
        f"--date-format {date_format} is not understood. Give the year, the month and the day, "
        "such as %d/%m/%Y or '%Y-%m-%d %H:%M'."
    )
