import json
from datetime import date, timedelta

import polars as pl
import pytest
from petition_makers import made_up
from polars.testing import assert_frame_equal

from yeoron import petitions

ROWS = made_up(60, a_day=1)
DAY, COUNT = pl.col("date"), pl.col("signatures")
SPELLED = COUNT.map_elements(lambda count: f"{count:,}명", pl.String)


def answers(table, rows=ROWS, **options):
    model = petitions.fit(table, page=False, **options)
    return model, petitions.predict(rows.head(9), model)


def test_a_blue_house_export(tmp_path):
    rows = ROWS.select(
        제목="title", 내용="text", 청원시작=DAY.dt.strftime("%Y.%m.%d"), 참여인원=SPELLED
    )
    still_open = rows.head(2).with_columns(제목=pl.lit("새 청원"), 진행상태=pl.lit("청원 진행중"))
    rows = pl.concat([rows.with_columns(진행상태=pl.lit("청원종료")), still_open], how="vertical")
    text = "국민청원 목록\n\n" + pl.concat([rows, rows.head(3)]).write_csv()
    (tmp_path / "bh.csv").write_bytes(text.encode("cp949"))
    model, found = answers(tmp_path / "bh.csv")
    assert_frame_equal(found, answers(ROWS)[1])
    assert model.fitted_on["platform"] == "blue_house"
    assert model.fitted_on["left_out"] == {"open": 2, "copy": 3}


def test_a_national_assembly_workbook_with_periods(tmp_path):
    period = pl.format("{} ~ {}", DAY, DAY + timedelta(30))
    ROWS.select(제목="title", 청원내용="text", 동의기간=period, 동의수=SPELLED).write_excel(
        tmp_path / "na.xlsx"
    )
    model, found = answers(tmp_path / "na.xlsx")
    assert_frame_equal(found, answers(ROWS)[1])
    assert (model.fitted_on["platform"], model.fitted_on["open_days"]) == (
        "national_assembly",
        None,
    )


def test_a_table_without_days_says_that_its_trial_flatters():
    model, found = answers(ROWS.select(제목="title", 청원내용="text", 동의수="signatures"))
    assert found["q50"].n_unique() > 3
    assert "did not allow a split in time" in str(model)


def test_the_uk_parliaments_json(tmp_path):
    rows = made_up(40, "en", a_day=1)
    listed = [
        {
            "id": number,
            "attributes": {
                "action": title,
                "background": " ".join(text.split()[:4]),
                "additional_details": " ".join(text.split()[4:]),
                "state": "rejected" if number >= 36 else "closed",
                "signature_count": signatures,
                "created_at": "2020-12-01T09:00:00.000Z",
                "opened_at": f"{day}T10:00:00.000Z",
                "government_response": {"summary": "We agree."} if signatures > 900 else None,
                "departments": [],
            },
        }
        for number, (title, text, day, signatures) in enumerate(rows.rows())
    ]
    (tmp_path / "uk.json").write_text(json.dumps({"data": listed}))
    model, found = answers(tmp_path / "uk.json", rows)
    assert_frame_equal(found, answers(rows.head(36), rows, open_days=184)[1])
    assert model.fitted_on["platform"] == "uk_parliament"


def test_curly_marks_read_as_straight_ones(model):
    straight, curly = (
        petitions.predict(ROWS.with_columns(pl.col("text") + ending), model)["q50"]
        for ending in (" \"급식\" - '예산'...", " “급식” – ‘예산’…")
    )
    assert straight.equals(curly)


def test_petitions_that_close_in_the_future_are_still_open():
    closes = pl.when(pl.int_range(pl.len()) < 50).then(DAY).otherwise(date.today() + timedelta(9))
    assert answers(ROWS.with_columns(청원마감=closes))[0].fitted_on["left_out"] == {"open": 10}


def test_another_platforms_table_draws_a_warning(cli, tmp_path):
    petitions.fit(ROWS.rename({"signatures": "참여인원"}), tmp_path / "model", page=False)
    ROWS.rename({"signatures": "동의수"}).write_csv(tmp_path / "new.csv")
    files = tmp_path / "new.csv", "--model", tmp_path / "model", "-o", tmp_path / "out.csv"
    told = cli("petitions", "predict", *files).err
    assert "from the National Assembly, but the model was fitted on the Blue House" in told
    assert "no test of it" in told


def test_columns_can_be_named(cli, tmp_path):
    ROWS.rename({"title": "a", "text": "b", "date": "c", "signatures": "d"}).write_csv(
        tmp_path / "t.csv"
    )
    named = "--title-column a --text-column b --date-column c --signatures-column d --no-page"
    assert (
        cli("petitions", "fit", tmp_path / "t.csv", "-o", tmp_path / "m", *named.split()).code == 0
    )
    assert_frame_equal(petitions.predict(ROWS.head(9), tmp_path / "m"), answers(ROWS)[1])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS.drop("signatures"), "--signatures-column"),
        (ROWS.drop("title", "text"), "--text-column"),
        (ROWS.head(12), "a model needs 30"),
        (ROWS.with_columns(status=pl.lit("Open")), "60 still open"),
        (ROWS.with_columns(signatures=7), "the same count"),
        (ROWS.with_columns(-COUNT), "data row 1"),
        (ROWS.with_columns(signatures=pl.lit("많음")), "'많음' in column 'signatures'"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(cli, tmp_path, rows, message):
    rows.write_csv(tmp_path / "mine.csv")
    result = cli("petitions", "fit", tmp_path / "mine.csv", "-o", tmp_path / "model")
    assert result.code == 2
    assert "mine.csv" in result.err
    assert message in result.err
    assert not (tmp_path / "model").exists()
