import json
import re
from datetime import date
from pathlib import Path

import docx
import fastexcel
import polars as pl
import pytest

import yeoron
from yeoron.run_folder import FILES


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def page_of(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_folder_holds_tables_that_agree(sample_run):
    analysis, folder = sample_run
    run = json.loads((folder / "run.json").read_bytes())
    daily, forecast = (pl.read_csv(folder / f"{name}.csv") for name in ("daily", "forecast"))
    posts = pl.read_parquet(folder / "posts.parquet")
    assert set(contents(folder)) == set(FILES) == set(run["files"])
    assert run["format_version"] == 1
    assert run["rows_read"] == run["rows_used"] + sum(run["rows_skipped"].values())
    assert run["rows_used"] == posts.height == daily["posts"].sum()
    assert daily["negative"].sum() == (posts["label"] == "negative").sum()
    assert run["tone"]["negative"]["share"] == pytest.approx(posts["p_negative"].mean())
    assert set(forecast["unique_id"]) < set(daily.columns)
    assert (forecast["ds"].min(), forecast["ds"].n_unique()) == ("2020-09-30", 14)
    medians = forecast.pivot("unique_id", index="ds", values="q50")
    parts = medians.select(pl.sum_horizontal("negative", "neutral", "positive")).to_series()
    assert parts.to_list() == pytest.approx(medians["posts"].to_list(), rel=1e-4)
    workbook = fastexcel.read_excel(folder / "tables.xlsx")
    assert {"daily", "forecast", "turning_points", "themes", "topics"} < set(workbook.sheet_names)
    assert workbook.load_sheet("daily").height == analysis.daily.height


def test_the_planted_shift_and_campaigns_are_found(sample_run):
    analysis, _ = sample_run
    shift = max(analysis.findings.shifts, key=lambda shift: abs(shift.change))
    assert abs((shift.point.date - date(2020, 7, 31)).days) <= 1
    assert shift.label == "negative" and shift.change > 0.1
    assert set(shift.checks) == {"article", "sources", "campaigns"}
    assert all(map(shift.survives, shift.checks))
    assert "국회" in shift.words_before
    planted = analysis.posts.filter(pl.col("text").str.contains("소급 적용은|사는 곳입니다"))
    assert planted["campaign"].value_counts().sort("campaign").rows() == [(1, 64), (2, 31)]


def test_quotes_are_real_posts_and_no_author_is_named(sample_run):
    analysis, folder = sample_run
    source = pl.read_csv(analysis.posts["file"][0])
    quotes = re.findall(r"<blockquote[^>]*>\s*<p>(.*)</p>\s*<footer>.* (\d+)행", page_of(folder))
    assert len(quotes) > 10
    assert all(source["text"][int(row) - 2] == text for text, row in quotes)
    assert not re.search(r"synthetic\d|author-\d", page_of(folder))
    posts = pl.read_parquet(folder / "posts.parquet")
    assert posts["author"].str.starts_with("author-").all()
    assert posts["author"].n_unique() == source["author"].n_unique()


def test_the_document_and_a_notebook_show_the_first_screen(sample_run):
    analysis, folder = sample_run
    document = docx.Document(folder / "summary.docx")
    text, notebook = "\n".join(p.text for p in document.paragraphs), analysis._repr_html_()
    standing = analysis.report.summary[0][1]
    assert standing in text and standing in notebook and standing in page_of(folder)
    assert "synthetic" in text and len(document.inline_shapes) == 1
    assert "<path" in notebook and "<script" not in notebook


def test_the_forecast_starts_before_a_thin_tail(cli, tmp_path, write_posts, english_rows):
    rows = english_rows([40] * 20 + [3, 0, 1])
    posts = write_posts([*rows, rows[0] | {"text": ""}])
    result = cli("run", posts, "-o", tmp_path / "out", "--tz", "Europe/London", "--keep-authors")
    assert result.code == 0
    assert pl.read_csv(tmp_path / "out/forecast.csv")["ds"].min() == "2025-03-23"
    assert pl.read_csv(tmp_path / "out/skipped.csv").select("row", "reason").rows() == [
        (806, "blank")
    ]
    assert pl.read_parquet(tmp_path / "out/posts.parquet")["author"][0] == "writer_0_0"
    page = page_of(tmp_path / "out")
    assert "2 thin days" in page and "Days are cut in" in page and "writer_0" not in page


def test_two_days_give_a_report_that_says_why_there_is_no_forecast(
    cli, tmp_path, write_posts, english_rows
):
    result = cli(
        "run", write_posts(english_rows([3, 2])), "-o", tmp_path, "--binary", "--lang", "KO"
    )
    assert result.code == 0
    assert "3일 이상 필요한데 이 자료에는 2일뿐" in page_of(tmp_path)
    assert "중립" not in page_of(tmp_path)
    assert pl.read_csv(tmp_path / "forecast.csv").is_empty()
    assert pl.read_csv(tmp_path / "daily.csv")["neutral"].sum() == 0


def test_a_sparse_ending_is_summed_up_from_thirty_posts(write_posts, english_rows):
    recent = yeoron.analyze(write_posts(english_rows([10] * 5 + [0] * 30 + [10]))).findings.recent
    assert (recent.start, recent.shares["scored"]) == (date(2025, 3, 6), 30)


def test_a_data_frame_is_analysed_and_addresses_leave_with_the_authors(tmp_path, english_rows):
    frame = pl.DataFrame(english_rows([3, 3]))
    frame = frame.with_columns(url="https://example.org/" + pl.col("author"))
    yeoron.analyze(frame).save(tmp_path)
    assert "writer_" not in pl.read_parquet(tmp_path / "posts.parquet").write_csv()
    assert "Of 6 posts" in page_of(tmp_path)


def test_posts_that_no_model_reads_are_counted(tmp_path, write_posts):
    rows = [{"date": f"2025-03-0{day}", "text": "这项法案太糟糕了"} for day in range(1, 6)]
    analysis = yeoron.analyze(write_posts(rows), tmp_path / "out")
    assert analysis.daily["unscored"].to_list() == [1] * 5
    assert "could not be scored" in page_of(tmp_path / "out")


def test_a_day_without_a_match_is_zero_where_other_posts_were_collected(write_posts, english_rows):
    rows = english_rows([30] * 10)
    for row in rows[:60:2]:
        row["text"] = "The tram plan is wonderful"
    analysis = yeoron.analyze(write_posts(rows), match=["tram", "ferry"], exclude="bus")
    daily = analysis.daily
    page = analysis.report.page()
    assert "No scored post mentions ‘ferry’" in page and "‘bus’ were dropped" in page
    assert daily["posts"].to_list() == [15, 15] + [0] * 8
    assert set(daily["status"]) == {"ok"}


def test_news_has_a_series_of_its_own(tmp_path, write_posts, english_rows):
    news = [
        {"뉴스 식별자": f"0110.{day}", "일자": f"2025030{day}", "언론사": "가상일보"}
        | {"제목": f"예산안 통과 {day}", "본문": "국회가 예산안을 처리했다.", "분석제외 여부": ""}
        for day in (1, 4)
    ]
    files = [write_posts(english_rows([5, 5, 5])), write_posts(news, "news.csv")]
    analysis = yeoron.analyze(files, tmp_path / "out")
    assert analysis.daily["posts"].to_list() == [None, None, 5, 5, 5]
    assert analysis.daily["news_posts"].to_list() == [1, None, None, 1, None]
    assert analysis.posts.height == 17 and "The news, counted apart" in page_of(tmp_path / "out")


def test_a_rerun_replaces_its_own_files_and_a_failed_one_changes_nothing(
    cli, tmp_path, write_posts, english_rows, monkeypatch
):
    out = tmp_path / "out"
    assert cli("run", write_posts(english_rows([3, 3])), "-o", out).code == 0
    (out / "notes.txt").write_text("mine")
    earlier, longer = contents(out), write_posts(english_rows([4, 4, 4]))
    rename, refused = Path.rename, []

    def locked_once(source, target):
        if target == out / "daily.csv" and not refused:
            refused.append(target)
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked_once)
    failed = cli("run", longer, "-o", out)
    assert failed.code == 2 and "Permission denied" in failed.err
    assert contents(out) == earlier
    assert cli("run", out / "posts.parquet", "-o", out).code == 2
    assert cli("run", tmp_path / "missing.csv", "-o", out).code == 2
    assert contents(out) == earlier

    assert cli("run", longer, "-o", out).code == 0
    assert pl.read_csv(out / "daily.csv").height == 3
    assert set(contents(out)) == {*FILES, "notes.txt"} and (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("out/daily.csv", "my own", [], "not written by an earlier run"),
        ("out/run.json", '{"format_version": 99}', [], "newer yeoron"),
        ("out", "a file", [], "is a file"),
        ("t.toml", "topic = [", ["--topics", "t.toml"], "t.toml is not TOML"),
        (
            "t.toml",
            "[[topic]]\nwords = ['a']",
            ["--topics", "t.toml"],
            "only name, match and target",
        ),
        ("e.csv", "date,event\n2025-03-03,a\nsoon,b", ["--events", "e.csv"], "'soon'"),
        ("e.csv", "what\nvote", ["--events", "e.csv"], "`date` and `event`"),
        ("x", "", ["--lang", "fr"], "--lang ko"),
        ("x", "", ["--model", "x"], "not a model folder"),
        ("x", "", ["--forecaster", "x"], "not a model folder"),
    ],
)
def test_mistakes_are_refused_before_any_work(
    cli, tmp_path, write_posts, english_rows, monkeypatch, name, content, options, cause
):
    monkeypatch.chdir(tmp_path)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content)
    result = cli("run", write_posts(english_rows([2])), "-o", "out", *options)
    assert result.code == 2 and cause in result.err and "Read " not in result.err
    assert Path(name).read_text() == content and not Path("out/report.html").exists()
