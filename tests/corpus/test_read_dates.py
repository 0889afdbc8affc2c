from datetime import UTC, date, datetime

import polars as pl
import pytest

from yeoron import YeoronError
from yeoron.corpus import fields_of, parse_days, read, read_corpus


def posts(dates, text="좋은 법입니다", column="date"):
    return pl.DataFrame({column: dates, "text": [f"{text} {n}" for n in range(len(dates))]})


def days(dates, text="좋은 법입니다", **options):
    return read(posts(dates, text), **options)["date"].cast(pl.String).to_list()


@pytest.mark.parametrize(
    "written",
    [
        *("2025-03-21", "2025/3/21", "2025.03.21.", "2025. 3. 21.", "20250321", "20250321.0"),
        *("2025년 3월 21일", "2025년 03월 21일 (금)", "25년 3월 21일 금요일", "2025.03.21(금)"),
        *("3/21/25", "21/03/2025", "21.03.2025", "03-21-2025", "21-Mar-25", "21st Mar 2025"),
        *("March 21, 2025", "Friday, 21 March 2025", "21MAR2025", "2025-Mar-21", "Mar. 21, 2025"),
        *(
            "45737",
            " 2025-03-21 ",
            "２０２５-０３-２１",
            "입력 2025.03.21.",
            "250321",
            20250321,
            45737,
        ),
    ],
)
def test_spellings_of_a_day(written):
    assert parse_days(pl.Series([written])).to_list() == [date(2025, 3, 21)]


@pytest.mark.parametrize(
    "written",
    [
        *("2025-03-21 14:05", "2025-03-21T14:05:00", "2025-03-21T14:05:00.000+09:00"),
        *("2025년 3월 21일, 오후 2:05", "2025년 3월 21일 오후 2시 5분", "2025.03.21. 오후2:05"),
        *("2025. 3. 21 오후 2:05:00", "2025/03/21 2:05:00 오후 GMT+9", "2025-03-21 PM 2:05"),
        *("21-Mar-2025 02:05PM", "March 21, 2025 at 2:05 p.m.", "3/21/2025 2:05 PM"),
        *("Fri Mar 21 05:05:00 +0000 2025", "Fri, 21 Mar 2025 14:05:00 +0900", "2025.03.21.14:05"),
        *("Fri Mar 21 2025 14:05:00 GMT+0900 (한국 표준시)", "2025-03-21 14:05:00 KST"),
        *("Mar 21, 2025 · 5:05 AM UTC", "2:05 PM · Mar 21, 2025", "2025-03-21 05:05:00+00"),
        *("202503211405", "20250321140500", "20250321T050500Z", "2025-03-21 05:05:00 UTC"),
        *("45737.5868055556", "1742533500", "1742533500000", "1.7425335000E+09", 1742533500.0),
        *("2025-03-21 14:05:00 +0900 KST", "2025-03-21T14:05:00+09:00[Asia/Seoul]"),
        *("2025-03-21T05:05:00Z", datetime(2025, 3, 21, 5, 5, tzinfo=UTC), 1742533500000000000),
    ],
)
def test_spellings_of_a_moment(written):
    assert read(posts([written]))["time"].to_list() == [datetime(2025, 3, 21, 14, 5)]


@pytest.mark.parametrize(
    "written",
    ["어제", "3일 전", "03.21", "14:05", "2025-02-30", "2025-03-21 25:61", "2025-03", "1.74E+12"],
)
def test_what_is_no_date(written):
    assert parse_days(pl.Series(["2025-03-21", written])).to_list() == [date(2025, 3, 21), None]


def test_midnight_and_noon():
    times = read(posts(["2025. 3. 21. 오전 12:20", "2025. 3. 21. 오후 12:20"]))["time"]
    assert times.dt.hour().to_list() == [0, 12]


def test_one_late_cell_settles_the_whole_column():
    assert set(days(["01/02/2025"] * 500 + ["13/02/2025"])) == {"2025-02-01", "2025-02-13"}
    assert set(days(["01/02/2025"] * 500 + ["01/13/2025"])) == {"2025-01-02", "2025-01-13"}


def test_two_digit_years_go_where_the_days_stay_together():
    assert days(["25.03.12", "25.03.13"]) == ["2025-03-12", "2025-03-13"]
    assert days(["12/03/25", "13/03/25"]) == ["2025-03-12", "2025-03-13"]


@pytest.mark.parametrize(
    "dates", [["01/02/2025", "03/04/2025"], ["13/02/2025", "02/14/2025", "03/04/2025"], ["1/2/17"]]
)
def test_ambiguous_orders_are_refused(dates):
    with pytest.raises(YeoronError, match=r"'date'.*--date-format"):
        days(dates)


@pytest.mark.parametrize("date_format", ["%d/%m/%Y", "%d/%m/%Y %H:%M", "DD/MM/YYYY", "%d/%m/%y"])
def test_date_format_settles_the_order(date_format):
    written = ["01/02/2025 10:00", "03/02/2025", "2025-02-04"]
    assert days(written, date_format=date_format) == ["2025-02-01", "2025-02-03", "2025-02-04"]


@pytest.mark.parametrize("date_format", ["nonsense", "%Q", "%H:%M"])
def test_a_format_without_a_day_is_refused(date_format):
    with pytest.raises(YeoronError, match="--date-format"):
        days(["01/02/2025"], date_format=date_format)


@pytest.mark.parametrize(
    "stray",
    [
        "1970-01-01 09:00:00",
        "0",
        "1899-12-30",
        "9999-12-31",
        "2000-01-01",
        "2085-03-02",
        "2015-03-02",
    ],
)
def test_a_stray_date_skips_its_row(stray):
    corpus = read_corpus(posts([*(f"2025-03-0{day}" for day in range(1, 7)), stray]))
    assert corpus.skipped.select("row", "reason", "value").rows() == [
        (7, "placeholder or absurd date", stray)
    ]


def test_two_real_periods_years_apart_are_both_kept():
    assert len(days(["2017-05-09"] * 20 + ["2025-06-03"] * 400)) == 420


def test_days_follow_offset_then_language_and_never_the_machine(monkeypatch):
    monkeypatch.setenv("TZ", "America/New_York")
    late = ["2025-03-01T20:00:00Z"]
    assert days(late) == ["2025-03-02"]
    assert days(late, "a good law") == days(late, tz="utc") == ["2025-03-01"]
    assert days(late, "a good law", tz="+05:30") == ["2025-03-02"]
    own = ["2025-03-01T23:00:00-05:00", "2025-07-01T23:30:00-04:00"]
    assert days(own) == ["2025-03-01", "2025-07-01"]
    assert days(own, tz="Asia/Seoul") == ["2025-03-02", "2025-07-02"]
    assert days(["2025-03-01 23:00"], tz="Asia/Seoul") == ["2025-03-01"]


@pytest.mark.parametrize(
    ("written", "zone"),
    [
        ("2025-03-01T20:00Z", "Asia/Seoul"),
        ("2025-03-01T20:00+0900", "UTC+09:00"),
        ("2025-03-01", "as written"),
    ],
)
def test_the_zone_is_named(written, zone):
    assert read_corpus(posts([written])).time_zone == zone


def test_a_column_named_utc_is_in_utc():
    assert read(posts(["2025-03-01 20:00"], column="Date (UTC)"))["date"][0] == date(2025, 3, 2)


def test_an_unknown_zone_is_refused():
    with pytest.raises(YeoronError, match="--tz Mars/Base"):
        days(["2025-03-01"], tz="Mars/Base")


def test_a_time_column_joins_its_day():
    table = pl.DataFrame(
        {"날짜": ["2025.03.01"] * 2, "시간": ["오후 2:05", "09:00"], "내용": "찬성"}
    )
    assert read(table)["time"].dt.hour().to_list() == [14, 9]


def test_fields_of_keeps_every_row_and_needs_no_text():
    table = pl.DataFrame({"작성일": ["2025-03-01", "?", "1970-01-01"], "label": "negative"})
    assert fields_of(table).to_dict(as_series=False) == {"date": [date(2025, 3, 1), None, None]}
