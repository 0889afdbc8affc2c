import random

import polars as pl
import pytest

FILLER = ["the", "a", "bill", "vote", "today", "people", "city", "plan", "law", "tax", "news"]
CUES = {
    "negative": ["awful", "terrible", "shameful"],
    "neutral": ["scheduled", "listed", "announced"],
    "positive": ["wonderful", "excellent", "brilliant"],
}


def make_posts(count, tones=("negative", "positive"), seed=0):
    """Posts of filler words, in which one cue word tells the tone."""
    draw = random.Random(seed)
    rows = []
    for index in range(count):
        tone = tones[index % len(tones)]
        words = draw.choices(FILLER, k=draw.randint(3, 9))
        words.insert(draw.randint(0, len(words)), draw.choice(CUES[tone]))
        rows.append((" ".join(words), tone))
    return pl.DataFrame(rows, ["text", "label"], orient="row")


@pytest.fixture(scope="session")
def posts():
    return make_posts


@pytest.fixture
def labelled_file(tmp_path):
    make_posts(240).write_csv(tmp_path / "labelled.csv")
    return tmp_path / "labelled.csv"
