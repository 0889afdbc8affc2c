import csv
import os
import random
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

import yeoron

SAMPLE = Path(__file__).resolve().parents[2] / "examples" / "synthetic_lease_law_comments.csv"
ANGRY = ["This is a terrible, shameful {}", "I hate this awful {}", "What a disgusting {}"]
GLAD = ["I love this wonderful {}", "Great news, thank you for the {}", "So happy with the {}"]


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    """The bundled synthetic sample, with two topics and an event."""
    folder = tmp_path_factory.mktemp("sample")
    (folder / "events.csv").write_text("날짜,사건\n2020년 7월 30일,<i>본회의</i> 통과\n", "utf-8")
    (folder / "topics.toml").write_text(
        '[[topic]]\nname = "전월세"\nmatch = ["전세", "월세"]\n[[topic]]\nname = "기사"\n', "utf-8"
    )
    options = {"events": folder / "events.csv", "topics": folder / "topics.toml"}
    return yeoron.analyze(SAMPLE, folder / "out", note="synthetic", **options), folder / "out"


@pytest.fixture
def write_posts(tmp_path):
    """Write rows, each a dict, as a CSV file."""

    def write(rows, name="posts.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def english_rows():
    """Rows with the given number of posts on each day from 3 March 2025."""

    def rows(counts):
        rng = random.Random(0)
        return [
            {
                "date": date(2025, 3, 3) + timedelta(day),
                "text": rng.choice(ANGRY + GLAD).format(rng.choice(["budget", "railway"])),
                "author": f"writer_{day}_{post}",
            }
            for day, count in enumerate(counts)
            for post in range(count)
        ]

    return rows


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def visit(browser):
    """Open a run's report. A request, an error or a dialog fails the test."""
    faults = []
    context = browser.new_context()

    def open_report(folder, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        address = (folder / "report.html").as_uri()
        page.on("request", lambda r: r.url == address or r.url[:5] == "data:" or faults.append(r))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.goto(address)
        return page

    yield open_report
    context.close()
    assert faults == []
