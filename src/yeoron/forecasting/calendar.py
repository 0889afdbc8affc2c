"""What is known of a day beforehand: public holidays, and the turn of the year."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from yeoron.errors import YeoronError
from yeoron.forecasting.windows import Floats, Integers


@cache
def _holidays_in(country: str, year: int) -> Integers:
    import holidays

    try:
        days = holidays.country_holidays(country.strip().upper(), years=year)
    except NotImplementedError:
        raise YeoronError(
            f"No public holidays are known for {country!r}. Give a country code such as KR or US."
        ) from None
    return np.array(list(days), "datetime64[D]").astype(np.int64)


def public_holidays(days: Integers, countries: Sequence[str | None]) -> Floats:
    """1 where a day is a public holiday in its row's country, else 0."""
    marks = np.zeros(days.shape, np.float32)
    for country in set(countries) - {None}:
        rows = np.array([own == country for own in countries])
        first, last = days[rows, 0].min(), days[rows, -1].max()
        years = np.array([first, last], "datetime64[D]").astype("datetime64[Y]").astype(int) + 1970
        known = [_holidays_in(country, year) for year in range(years[0], years[1] + 1)]
        marks[rows] = np.isin(days[rows], np.concatenate(known), kind="table")
    return marks


def year_end(days: Integers) -> Floats:
    """Christmas, the days between, and New Year: three marks a day, in any country."""
    dates = np.arange(days.min(), days.max() + 1).astype("datetime64[D]")
    # Counted from a year that starts a week late, so that 24 December to 1 January is one run.
    new_year = (dates - 7).astype("datetime64[Y]") + 1
    to_go = (new_year.astype("datetime64[D]") - dates).astype(int)
    marks = [
        (to_go == 7) + 0.6 * (to_go == 8),
        (to_go >= 2) & (to_go <= 6),
        (to_go == 0) + 0.7 * (to_go == 1),
    ]
    return np.stack(marks, axis=-1).astype(np.float32)[days - days.min()]


def days_off(holiday: Floats, year_end_marks: Floats) -> Floats:
    """How nearly each day is a day off, from 0 to 1."""
    return np.maximum(holiday, year_end_marks @ np.array([0.8, 0.25, 0.8], np.float32))


def weekday(days: Integers) -> Integers:
    """0 for Monday."""
    return (days + 3) % 7
