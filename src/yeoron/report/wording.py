"""The report's sentences, in Korean or English. They live in `languages/`."""

import tomllib
from datetime import date
from functools import reduce
from operator import getitem
from pathlib import Path
from string import Formatter
from typing import Any

from yeoron.errors import YeoronError

LANGUAGES = ("ko", "en")


def check_language(lang: str | None) -> None:
    """Refuse a `--lang`, in any letter case, that no page is written in."""
    if lang is not None and lang.lower() not in LANGUAGES:
        raise YeoronError(f"There is no page in {lang!r}. Give --lang ko or --lang en.")


class Wording(Formatter):
    """Call it with a sentence's key and its values.

    Beyond Python's own, a value may be formatted as `share`, `points`, `change`, `day`, `date`,
    `words`, or `one|many` for the plural.
    """

    def __init__(self, language: str, folder: Path | None = None) -> None:
        """`folder` holds a feature's own `ko.toml` and `en.toml`, laid over the report's."""
        check_language(language)
        self.language = language = language.lower()
        self._sentences: dict[str, Any] = {}
        for place in filter(None, (Path(__file__).parent / "languages", folder)):
            tables = tomllib.loads((place / f"{language}.toml").read_text(encoding="utf-8"))
            for name, table in tables.items():
                below = self._sentences.get(name)
                both = isinstance(below, dict) and isinstance(table, dict)
                self._sentences[name] = below | table if both else table

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.format(self._find(key), **values)

    def name(self, table: str, key: str) -> str:
        """The word for a code that another step chose, or the code where there is none."""
        return self._find(table).get(key, key)

    def _find(self, key: str) -> Any:
        return reduce(getitem, key.split("."), self._sentences)

    def format_field(self, value: Any, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[value != 1]
        match spec:
            case "share":
                return f"{value:.1%}"
            case "points":
                return self("unit.points", size=f"{abs(value) * 100:.1f}")
            case "change":
                return self("unit.points", size=f"{value * 100:+.1f}".replace("-", "−"))
            case "day" | "date" | "month":
                return self._date(value, spec)
            case "words":
                return ", ".join(f"‘{word}’" for word in value)
        return format(value, spec)

    def _date(self, day: date, spec: str) -> str:
        month = self._find("unit.months")[day.month - 1]
        return self(f"unit.{spec}", year=day.year, month=month, day=day.day)

    def span(self, start: date, end: date) -> str:
        if start == end:
            return self.format_field(start, "date")
        return self("unit.span" if start.year == end.year else "unit.years", start=start, end=end)
