import re

import pytest

from yeoron import YeoronError
from yeoron.report.frame import render, write_page
from yeoron.report.plots import Bars, Dots, Estimate, Point, Scatter
from yeoron.report.wording import Wording

MARKUP = "</style><script>alert(1)</script> {{ 7*7 }}"


def page_of(folder, *shown):
    (folder / "en.toml").write_text('[page]\nown = "{count:,} {count:cat|cats}"')
    (folder / "own.html").write_text(
        '{% extends "base.html" %}{% block main %}{{ say("page.own", count=1200) }} '
        '{{ say("page.save") }}{% for p in shown %}{{ plots.figure(p) }}{% endfor %}{% endblock %}'
    )
    say = Wording("en", folder)
    return render(folder / "own.html", say, subject=MARKUP, headline=MARKUP, shown=shown)


def test_a_feature_adds_its_words_and_users_text_stays_text(tmp_path):
    row = Estimate(MARKUP, 1, 0, 2, series=MARKUP, note=MARKUP)
    point = Point(0, 0, MARKUP, label=MARKUP, tip=MARKUP)
    page = page_of(tmp_path, Dots(MARKUP, [row]), Bars(MARKUP, [row]), Scatter(MARKUP, [point]))
    assert "1,200 cats Save PNG" in page and "default-src 'none'" in page
    assert "<script" not in page and "script-src" not in page


@pytest.mark.parametrize(
    ("unit", "values", "places"),
    [("share", (0, 0.25, 1), [0, 25, 100]), ("times", (0.1, 1, 10), [0, 50, 100])],
)
def test_dots_stand_at_their_values(tmp_path, unit, values, places):
    rows = [Estimate(str(value), value) for value in (*values, float("nan"))]
    page = page_of(tmp_path, Dots("", rows, unit))
    assert [float(x) for x in re.findall(r'<circle cx="([\d.]+)%', page)] == places


@pytest.mark.parametrize("unit", ["number", "share", "points", "count", "times", "magnitude"])
@pytest.mark.parametrize("values", [(), (0,), (1, 1), (0.7, 1.2), (3, 90_000)])
def test_any_values_can_be_drawn(tmp_path, unit, values):
    rows = [Estimate(str(n), value) for n, value in enumerate(values)]
    points = [Point(value, value) for value in values]
    ruled = Scatter("", points, names=("x", "y"), units=(unit, unit), diagonal=True)
    page = page_of(tmp_path, Dots("", rows, unit), Bars("", rows, unit), ruled)
    assert page.count("<circle") == 2 * len(values)


def test_a_page_is_written_only_as_html(tmp_path):
    write_page("한", tmp_path / "new" / "page.html")
    assert (tmp_path / "new" / "page.html").read_text(encoding="utf-8") == "한"
    with pytest.raises(YeoronError, match=r"\.html"):
        write_page("", tmp_path / "page.csv")
