import json

import pytest


@pytest.fixture
def save(tmp_path):
    """Write text, bytes, or records as JSON Lines, and give the file's path."""

    def write(content, name="posts.csv", encoding="utf-8"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Write an xlsx file from each sheet's rows."""

    def write(sheets, name="posts.xlsx"):
        from xlsxwriter import Workbook

        with Workbook(tmp_path / name, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / name

    return write
