import tomllib
from datetime import date, timedelta
from pathlib import Path
from string import Formatter

import polars as pl
import pytest

import yeoron.report
from yeoron.analysis.counts import other_counts
from yeoron.analysis.figures import number_of
from yeoron.analysis.shifts import explain
from yeoron.discourse.quotes import Quoter
from yeoron.discourse.terms import terms_of
from yeoron.series.scale import Scale
from yeoron.series.turning_points import TurningPoint

STANCE = Scale("stance", "stance", ("favor", "against"), ("favor", "against"))
DAY = date(2025, 3, 10)


def posts_of(*groups):
    """Each group is (days from the turning point, posts, share in favour, other columns)."""
    rows = [
        {"date": DAY + timedelta(day), "text": "the bill", "campaign": None}
        | {"stance": "favor", "p_favor": share, "p_against": 1 - share}
        | columns
        for day, count, share, columns in groups
        for _ in range(count)
    ]
    posts = pl.DataFrame(rows, schema_overrides={"campaign": pl.Int64})
    return posts.with_columns(terms_of(posts["text"]))


def shift_of(posts):
    before, after = (
        {label: side[f"p_{label}"].mean() for label in STANCE.labels}
        for side in posts.partition_by("date")
    )
    point = TurningPoint(DAY, DAY - timedelta(1), DAY, before, after)
    figures = posts.with_columns(number_of(name) for name in {"title"} & set(posts.columns))
    return explain(point, figures.lazy(), posts, STANCE, Quoter("stance"))


def test_a_shift_that_one_article_made_does_not_survive():
    shift = shift_of(
        posts_of(
            (-1, 100, 0.4, {"title": "a"}),
            (-1, 90, 0.4, {"title": "b"}),
            (0, 50, 0.4, {"title": "c"}),
            (0, 50, 0.9, {"title": "scandal"}),
        )
    )
    assert shift.articles == (2, 2) and shift.change == pytest.approx(0.25)
    assert shift.checks["article"] == pytest.approx(0) and not shift.survives("article")
    assert shift.headlines["title"][0] == "scandal"


def test_a_shift_in_the_mix_of_sources_does_not_survive():
    mixes = [(-1, 80, 0.2, "x"), (-1, 20, 0.8, "y"), (0, 20, 0.2, "x"), (0, 80, 0.8, "y")]
    shift = shift_of(posts_of(*((day, n, p, {"source": name}) for day, n, p, name in mixes)))
    assert shift.change == pytest.approx(0.36)
    assert shift.checks == {"sources": pytest.approx(0)}


def test_each_way_of_counting_weighs_posts_as_it_says():
    posts = posts_of(
        (0, 3, 1.0, {"author": "loud", "likes": 0, "campaign": 1}),
        (0, 1, 0.0, {"author": "quiet", "likes": 8}),
    )
    correlation = dict.fromkeys(STANCE.labels, 0.0)
    assert dict(other_counts(posts, STANCE, correlation)["group", "estimate_favor"].rows()) == (
        pytest.approx({"all": 0.75, "without_campaigns": 0, "by_author": 0.5, "by_likes": 0.25})
    )


def test_both_languages_have_every_sentence_with_the_same_values():
    def fields(table, prefix=""):
        for key, value in table.items():
            if isinstance(value, dict):
                yield from fields(value, f"{prefix}{key}.")
            elif not prefix.startswith(("text_kind", "metric", "reason", "unit", "version")):
                yield prefix + key, {field for _, field, _, _ in Formatter().parse(value) if field}

    folder = Path(yeoron.report.__file__).parent / "languages"
    korean, english = (
        dict(fields(tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8"))))
        for language in ("ko", "en")
    )
    assert korean == english
