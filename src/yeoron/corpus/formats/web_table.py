"""The "Excel" download of many Korean sites: an HTML table in a file named .xls."""

from html.parser import HTMLParser

from yeoron.corpus.formats.grid import grid_of, sheet_of
from yeoron.corpus.formats.sheet import Sheet
from yeoron.errors import YeoronError


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = []
        self.cell: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            self.cell = []
            self.rows[-1].append(self.cell)
        elif tag in ("br", "p"):
            self.cell.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.cell = []

    def handle_data(self, data: str) -> None:
        self.cell.append(data)


def read_web_tables(data: bytes) -> list[Sheet]:
    parser = _Cells()
    parser.feed(data.decode(errors="replace").replace("<![", "<!-"))  # Marked sections can raise.
    rows = [["".join(cell).strip() for cell in row] for row in parser.rows]
    if not any(rows):
        raise YeoronError("it is a web page or XML without a table. Save it as xlsx or CSV.")
    return [sheet_of(grid_of(rows))]
