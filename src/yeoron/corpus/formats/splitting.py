"""Splitting delimited text whose quoting follows no standard, as crawlers and people write it."""

import re
from collections.abc import Iterator
from functools import cache

from yeoron.corpus import limits


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    end = rf"(?=[{separator}]|\r?\n|\Z)"
    return re.compile(
        rf' *+"((?:[^"]++|"")*+)" *+{end}|"((?:[^"\\]++|\\.)*+)"{end}|([^{separator}\n]*+)',
        re.DOTALL,
    )


def split_rows(text: str, separator: str, width: int = 0) -> Iterator[list[str]]:
    """Rows of cells. A quotation mark is the writer's own unless it wraps the whole cell."""
    position = 0
    while position < len(text):
        end = text.find("\n", position) % (len(text) + 1)
        line = text[position:end].removesuffix("\r")
        if '"' not in line:
            yield line.split(separator, limits.COLUMNS)
        else:
            cells, row_end = _split_quoted(text, position, separator)
            if (
                row_end > end
                and separator == "\t"
                and _are_whole_rows(text[position:row_end], width)
            ):
                cells, _ = _split_quoted(line, 0, separator)
            else:
                end = row_end
            yield cells
        position = end + 1


def _split_quoted(text: str, position: int, separator: str) -> tuple[list[str], int]:
    cells = []
    while True:
        match = _cell_pattern(separator).match(text, position)
        assert match is not None  # The last branch matches anything.
        doubled, escaped, bare = match.groups()
        if doubled is not None:
            cells.append(doubled.replace('""', '"'))
        else:
            cells.append(
                bare.removesuffix("\r") if escaped is None else escaped.replace('\\"', '"')
            )
        position = match.end() + text.startswith("\r", match.end())
        if not text.startswith(separator, position) or len(cells) > limits.COLUMNS:
            return cells, position
        position += 1


def _are_whole_rows(lines: str, width: int) -> bool:
    return all(line.count("\t") == width - 1 for line in lines.split("\n") if line.strip())
