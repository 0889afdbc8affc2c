import re

import polars as pl
import pytest

import yeoron

MARKUP = [
    "<b>찬성</b> </script><script>alert(1)</script> {{ 7*7 }}",
    "<img src=x onerror=alert(1)> <!-- <script>",
    "=1+1 법안 반대",
    "NA",
]


def posts_on(page, day):
    if page.locator("#day").is_hidden():
        page.locator("svg[data-start]").press("Enter")
    page.fill("#day input", day)
    return page.locator("#day blockquote p").all_text_contents()


@pytest.mark.parametrize("width", [1100, 360])
def test_every_chart_is_drawn_and_fits(sample_run, visit, width):
    page = visit(sample_run[1], width)
    drawn = 0
    for tab in page.locator(".tabs button").all():
        tab.click()
        assert page.locator(".tab:visible").count() == 1
        for chart in page.locator(".chart:visible .plot > svg").all():
            widths = chart.evaluate(
                "c => [...c.querySelectorAll('path')].map(p => p.getBBox().width)"
            )
            assert max(widths) > 550 and chart.bounding_box()["width"] > width / 2
            drawn += 1
    assert drawn == 4 * 4  # The main and topic charts, and each tab's fan and backtest.
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert not re.search(r"\b(None|nan|NaN|undefined)\b", page.content())
    assert "<i>본회의</i> 통과" in page.inner_text(".events")


def test_a_click_on_a_day_shows_its_posts(sample_run, visit):
    analysis, folder = sample_run
    page = visit(folder)
    chart = page.locator("svg[data-start]")
    across = 46.5 / int(chart.get_attribute("data-days"))
    chart.click(position={"x": chart.bounding_box()["width"] * across, "y": 150})
    assert page.input_value("#day input") == "2020-07-31"
    own = analysis.posts.filter(date=pl.date(2020, 7, 31))["text"]
    shown = page.locator("#day blockquote p").all_text_contents()
    assert len(shown) == 20 and set(shown) <= set(own)
    assert f"글 {len(own)}건" in page.inner_text("#day > p")
    chart.hover()
    assert "부정" in page.inner_text(".tip")
    page.click("[data-step='1']")
    assert page.input_value("#day input") == "2020-08-01"
    page.click("#day .close")
    assert page.is_hidden("#day")


def test_a_chart_saves_as_png_and_the_page_prints_on_a4(sample_run, visit):
    page = visit(sample_run[1])
    with page.expect_download() as download:
        page.locator(".save").first.click()
    picture = download.value.path().read_bytes()
    assert picture.startswith(b"\x89PNG") and len(picture) > 100_000
    pdf = page.pdf(prefer_css_page_size=True)
    assert re.search(rb"/MediaBox \[0 0 59[45][.\d]* 84[12]", pdf)


def test_markup_stays_text(visit, tmp_path, write_posts):
    rows = [{"date": "2025-03-12", "text": text, "title": text, "source": text} for text in MARKUP]
    rows.append(rows[0] | {"date": "2025-03-13", "text": "@kim 010-1234-5678 전화 주세요"})
    yeoron.analyze(write_posts(rows), tmp_path / "out", title=MARKUP[0], note=MARKUP[1])
    page = visit(tmp_path / "out")
    assert sorted(posts_on(page, "2025-03-12")) == sorted(MARKUP)
    assert posts_on(page, "2025-03-13") == ["@••• ••• 전화 주세요"]
    assert page.inner_text(".subject") == MARKUP[0] and MARKUP[1] in page.inner_text("#counts")
    assert page.locator("script").count() == 2 and page.locator("img").count() == 0


def test_the_shared_markup_case_stays_text(shared, visit, tmp_path):
    yeoron.analyze(shared / "cases" / "markup.csv", tmp_path)
    assert "<b>찬성</b> </script> {{ 7*7 }}" in posts_on(visit(tmp_path), "2025-03-12")
