from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import yeoron
from yeoron.series.coverage import looks_capped

START = date(2025, 3, 3)  # A Monday.


def posts_of(counts, label="negative"):
    days = [START + timedelta(day) for day, count in enumerate(counts) for _ in range(count)]
    return pl.DataFrame({"date": days, "label": label})


def statuses(counts):
    return yeoron.aggregate(posts_of(counts))["status"].to_list()


def test_counts_shares_and_estimates():
    scored = pl.DataFrame(
        {
            "date": [START] * 5,
            "label": ["negative", "negative", "negative", "positive", None],
            "p_negative": [0.6, 0.6, 0.6, 0.2, None],
            "p_neutral": [0.3, 0.3, 0.3, 0.1, None],
            "p_positive": [0.1, 0.1, 0.1, 0.7, None],
        }
    )
    day = yeoron.aggregate(scored).row(0, named=True)
    counted = [day[name] for name in ("posts", "negative", "neutral", "positive", "unscored")]
    assert counted == [5, 3, 0, 1, 1]
    assert day["share_negative"] == 0.75
    assert day["estimate_negative"] == pytest.approx(0.5)
    # Wilson's interval for 2 of 4.
    assert (day["low_negative"], day["high_negative"]) == pytest.approx((0.15, 0.85), abs=1e-3)


def test_a_row_that_lost_a_probability_counts_by_its_label():
    scored = posts_of([2]).with_columns(p_negative=0.6, p_positive=pl.Series([0.4, None]))
    estimates = yeoron.aggregate(scored).select("^estimate_.*$").row(0)
    assert estimates == pytest.approx((0.8, 0, 0.2))


def test_a_day_with_nothing_collected_is_unknown_not_zero():
    days = yeoron.aggregate(posts_of([4, 0, 5]))
    assert days["status"].to_list() == ["ok", "unknown", "ok"]
    assert set(days.drop("date", "status").row(1)) == {None}


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ([30], ["partial"]),
        ([12, 2, 0, 1], ["thin", "thin", "unknown", "thin"]),
        ([45, 3, 1], ["partial", "thin", "thin"]),
        ([85], ["ok"]),
        ([400, 90], ["ok", "ok"]),
        ([20] * 40, ["ok"] * 40),  # A quiet period is not a tail.
    ],
)
def test_the_end_of_a_collection_is_marked(tail, expected):
    assert statuses([100] * 20 + tail) == ["ok"] * 20 + expected


def test_a_quiet_weekend_and_fading_interest_are_whole_days():
    assert set(statuses(([100] * 5 + [20, 15]) * 4)) == {"ok"}
    assert set(statuses([round(800 * 0.9**day) + 5 for day in range(60)])) == {"ok"}
    assert set(statuses([2, 3, 1])) == {"ok"}


def test_some_day_is_always_whole():
    rng = np.random.default_rng(0)
    for _ in range(40):
        counts = rng.choice([0, 0, 1, 60, 900], rng.integers(1, 6)).tolist()
        posts = posts_of([*counts, 70])
        hours = pl.duration(minutes=pl.col("date").dt.day() * 100)
        assert (
            "ok"
            in yeoron.aggregate(posts.with_columns(pl.col("date").cast(pl.Datetime) + hours))[
                "status"
            ]
        )


def test_a_busy_last_day_that_stops_at_noon_is_partial():
    def times(day, hours):
        midnight = datetime(2025, 3, 3 + day)
        return [midnight + timedelta(hours=hours * post / 60) for post in range(60)]

    stamps = [time for day in range(6) for time in times(day, 24)] + times(6, 12)
    days = yeoron.aggregate(pl.DataFrame({"date": stamps, "label": "neutral"}))
    assert days["status"].to_list() == ["ok"] * 6 + ["partial"]


def test_intervals_hold_the_truth_when_comments_cluster_under_articles():
    rng = np.random.default_rng(0)
    days, articles, comments = 400, 8, 30
    leaning = np.repeat(rng.beta(3.2, 4.8, days * articles), comments)  # 40% on average.
    article = np.arange(len(leaning)) // comments
    scored = pl.DataFrame(
        {
            "date": np.datetime64(START) + article // articles,
            "title": [f"headline {number}" for number in article],
            "text": "a comment",
            "label": np.where(rng.random(len(leaning)) < leaning, "negative", "positive"),
        }
    )
    holds = ((pl.col("low_negative") < 0.4) & (pl.col("high_negative") > 0.4)).mean()
    assert 0.92 < yeoron.aggregate(scored).select(holds).item() < 0.98
    assert yeoron.aggregate(scored.drop("title")).select(holds).item() < 0.8


def test_only_a_flat_volume_looks_capped():
    rng = np.random.default_rng(0)
    assert looks_capped(yeoron.aggregate(posts_of(rng.integers(190, 210, 30))))
    assert not looks_capped(yeoron.aggregate(posts_of(rng.lognormal(5, 0.3, 30).astype(int))))


def test_series_finds_the_users_own_columns_and_passes_over_blank_rows(cli, tmp_path):
    scored, out = tmp_path / "scored.csv", tmp_path / "days.csv"
    scored.write_text(
        "댓글,작성일,label\n좋아요,2025년 3월 1일,Positive\n,2025년 3월 1일,\n"
        "별로,2025년 3월 3일,negative\n",
        encoding="utf-8",
    )
    assert cli("series", scored, "-o", out).code == 0
    assert pl.read_csv(out).select("date", "posts", "positive").rows() == [
        ("2025-03-01", 1, 1),
        ("2025-03-02", None, None),
        ("2025-03-03", 1, 0),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,text\n2025-03-01,hello\n", "yeoron score"),
        ("date,label\n2025-03-01,furious\n", "'furious'"),
        ("date,label,p_negative\n2025-03-01,negative,87\n", "from 0 to 1"),
        ("text,label\nhello,negative\n", "--date-column"),
        ("date,label\n", "scored.csv"),
    ],
)
def test_series_names_the_file_and_the_cause(cli, tmp_path, content, cause):
    (tmp_path / "scored.csv").write_text(content)
    result = cli("series", tmp_path / "scored.csv", "-o", tmp_path / "days.csv")
    assert result.code == 2
    assert "scored.csv" in result.err and cause in result.err
    assert not (tmp_path / "days.csv").exists()
