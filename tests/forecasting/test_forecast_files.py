import subprocess
import sys
from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from series_makers import START, quantiles_of, series, weekly_counts

import yeoron

CLEAN = series(weekly_counts(40, 4000))


def run(cli, tmp_path, text, kind="count"):
    (tmp_path / "s.csv").write_text(text, encoding="utf-8")
    return cli("forecast", tmp_path / "s.csv", "--kind", kind, "-o", tmp_path / "out.parquet")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.write_csv(),
        CLEAN.reverse().write_csv(separator=";"),
        pl.concat([CLEAN, CLEAN.tail(5)]).write_csv(),
        CLEAN.select(Date="ds", S="y").write_csv(),
        "날짜,값\n" + "".join(f'{d:%Y년 %m월 %d일},"{y:,.0f}"\n' for _, d, y in CLEAN.rows()),
    ],
    ids=["clean", "reversed", "repeated", "a column a series", "Korean"],
)
def test_a_file_as_people_save_it_gives_the_same_forecast(cli, tmp_path, text):
    assert run(cli, tmp_path, text).code == 0
    made, expected = pl.read_parquet(tmp_path / "out.parquet"), yeoron.forecast(CLEAN, kind="count")
    assert made.drop("unique_id").equals(expected.drop("unique_id"))


def test_a_pandas_frame_is_taken():
    frame = pd.DataFrame(
        {"unique_id": "s", "ds": pd.date_range(START, periods=40), "y": CLEAN["y"].to_list()}
    )
    assert yeoron.forecast(frame, kind="count").equals(yeoron.forecast(CLEAN, kind="count"))


@pytest.mark.parametrize(
    ("row", "kind", "cause"),
    [
        ("a,2025-01-04,-3", "count", "a on 2025-01-04 is -3, but a count cannot be negative"),
        ("a,2025-01-04,45", "share", "Divide percentages by 100"),
        ("a,2025-01-04,1e300", "count", "10^15"),
        ("a,2025-01-03,0", "count", "a on 2025-01-03 has rows with different values"),
        ("A,2025-01-04,1", "count", "'a' and 'A' look like one series"),
        ("ａ.,2024-12-31,1", "count", "spelled two ways"),
        ("a,soon,1", "count", "'soon'"),
        ("a,,1", "count", "no date"),
        (",2025-01-04,1", "count", "no `unique_id`"),
        ("a,2025-01-04,many", "count", "many"),
    ],
)
def test_a_bad_row_is_named_and_earlier_results_stay(cli, tmp_path, row, kind, cause):
    (tmp_path / "out.parquet").write_text("earlier")
    rows = "".join(f"a,2025-01-0{day},1\n" for day in (1, 2, 3))
    result = run(cli, tmp_path, f"unique_id,ds,y\n{rows}{row}\n", kind)
    assert result.code == 2 and "s.csv" in result.err and cause in result.err
    assert (tmp_path / "out.parquet").read_text() == "earlier"


def test_similar_names_on_the_same_days_are_different_series():
    table = pl.concat(series(weekly_counts(20), name=name) for name in ("C", "C++", "c"))
    assert yeoron.forecast(table, kind="count")["unique_id"].n_unique() == 3


def test_missing_columns_are_named(cli, tmp_path):
    result = run(cli, tmp_path, CLEAN.rename({"y": "amount"}).write_csv())
    assert result.code == 2 and "no `y` column" in result.err


def test_the_command_says_which_series_got_no_model(cli, tmp_path):
    table = pl.concat([CLEAN, series([1, 2], name="new"), series([1, 2, 3], name="young")])
    result = run(cli, tmp_path, table.write_csv())
    assert result.code == 0
    assert "No forecast for new" in result.err and "simple range for young" in result.err


def test_what_series_writes_is_forecast_from_its_last_whole_day():
    counts = [*weekly_counts(40, 200), 9]
    days = [START + timedelta(day) for day, count in enumerate(counts) for _ in range(count)]
    labels = np.random.default_rng(0).choice(["negative", "neutral", "positive"], len(days))
    daily = yeoron.aggregate(pl.DataFrame({"date": days, "label": labels}))
    counted, shares = (yeoron.forecast(daily, kind=kind) for kind in ("count", "share"))
    assert set(counted["unique_id"]) == {"posts", "negative", "neutral", "positive"}
    assert counted["ds"].min() == shares["ds"].min() == START + timedelta(40)
    assert quantiles_of(shares)[:, 4].sum() == pytest.approx(14)


def test_forecasting_needs_no_torch(tmp_path):
    CLEAN.write_csv(tmp_path / "s.csv")
    code = "import sys, yeoron; yeoron.forecast(sys.argv[1], kind='count')"
    code += "; print('torch' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "s.csv"], capture_output=True, text=True
    )
    assert done.stdout.strip() == "False", done.stderr
