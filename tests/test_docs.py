"""The commands in the README and the docs: the quick ones run, and the rest must at least parse."""

import re
import shlex
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from yeoron.corpus import read_table
from yeoron.output import write_table

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These train a network, need what one wrote, or need a server, a cluster or a GPU.
SLOW = re.compile(r"^(train|adapt) |my-model|--ray|--device|--endpoint")


def commands_in(page):
    blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ")
    return [
        shlex.split(line, comments=True)
        for line in re.findall(r"^(?:\$ )?yeoron (.*)", lines, re.M)
    ]


@pytest.fixture(scope="module")
def files():
    """A small table for each file that the docs name."""
    random = np.random.default_rng(0)
    sample = read_table(ROOT / "examples/synthetic_lease_law_comments.csv").gather_every(45)
    comments = sample.with_columns(title=pl.lit("새벽배송 금지 논의 (합성 기사)"))
    days = pl.date_range(date(2025, 1, 1), date(2025, 1, 1) + timedelta(119), eager=True)
    petitions = comments.head(60).select(
        "date", "text", title=pl.col("text").str.head(12), signatures=random.integers(1, 9_000, 60)
    )
    votes = pl.DataFrame(
        {"person": np.arange(400) % 40, "item": 300_000 + random.integers(0, 25, 400)}
    ).unique(maintain_order=True)
    return {
        **dict.fromkeys(["comments.xlsx", "comments/a.xlsx", "reviews.xlsx"], comments),
        **{"exports/a.csv": comments.head(100), "march/a.xlsx": comments.tail(50)},
        **dict.fromkeys(["closed.xlsx", "new.xlsx"], petitions),
        "series.csv": pl.DataFrame({"unique_id": "a", "ds": days, "y": random.poisson(30, 120)}),
        "signatures.csv": votes,
        "polis-export/votes.csv": votes.with_columns(vote=random.choice([1, -1], votes.height)),
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_exists(page, cli):
    for words in commands_in(page):
        result = cli(*words, "--help")
        assert result.code == 0, (words, result.err)


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if page.stem not in ("bias", "vectors", "training", "architecture", "report")
    ],
    ids=lambda page: page.name,
)
def test_the_quick_commands_run_in_order(page, files, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in files.items():
        write_table(table, Path(name))
    quick = [words for words in commands_in(page) if not SLOW.search(" ".join(words))]
    assert quick
    for words in quick:
        if "--labels" in words:
            sample = read_table("sample.xlsx")
            answers = pl.Series(["찬성", "반대", "없음"] * sample.height).head(sample.height)
            write_table(sample.with_columns(stance=answers), Path("sample.xlsx"))
        result = cli(*words)
        assert result.code == 0, (words, result.err)
        assert "-o" not in words or Path(words[words.index("-o") + 1]).exists()
