import numpy as np
import polars as pl
import pytest

# Made-up words, so that only labels can tell the model what they mean.
MARKS = {"favor": "바람개비", "against": "돌멩이", "none": "구름다리"}
FILLERS = ["오늘", "기사를", "보니", "역시", "생각이", "난다", "우리", "동네", "이야기", "그렇다"]


@pytest.fixture
def comments():
    """Posts with their true `stance`, told by a mark in all but `doubt` of them."""

    def make(favor_by_day, a_day=100, doubt=0.0, seed=0):
        random, rows = np.random.default_rng(seed), []
        for day, favor in enumerate(favor_by_day, 1):
            counts = [round(favor * a_day), round((0.8 - favor) * a_day), round(0.2 * a_day)]
            for stance in np.repeat(list(MARKS), counts):
                mark = MARKS[stance] if random.random() >= doubt else "글쎄"
                text = " ".join([mark, *random.choice(FILLERS, 4), str(len(rows))])
                rows.append((f"2025-03-{day:02}", text, "공원 조성안 발표", str(stance)))
        return pl.DataFrame(rows, ["date", "text", "title", "stance"], orient="row")

    return make
