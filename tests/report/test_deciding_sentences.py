"""The report marks the deciding sentences of long quotes, lists points, and charts ratings."""

import re
from datetime import date, timedelta

import polars as pl
import pytest

import yeoron
from yeoron.analysis.voices import sentence_judge

FACTS = " ".join(f"Section {n} of the railway bill was read on Tuesday." for n in range(15))
BLAME = "The railway bill is a shameful and disgusting waste, write to me@a.example about it."
GRANTED = "I do love the wonderful new stations, they are beautiful."
PRAISE = "What a wonderful budget, thank you all so much for this great work."


def section(page, name):
    return page.partition(f'id="{name}"')[2].partition("</section>")[0]


def test_an_article_is_quoted_by_its_deciding_sentence():
    article = f"{GRANTED} {FACTS} <i onclick=x>Note</i> this. {BLAME}\n\nIt is an awful disgrace."
    texts = [article, f"We met at the town hall at ten and stayed until about noon. {PRAISE}"]
    posts = pl.DataFrame(
        {
            "date": [date(2025, 3, 3) + timedelta(day) for day in range(4)],
            "text": [*texts, "Lovely!", "Terrible!"],
            "stars": [1, 5, 5, 1],
        }
    )
    analysis = yeoron.analyze(posts)
    page = analysis.report.page()
    voices = section(page, "voices")
    masked = BLAME.replace("me@a.example", "•••@•••")
    assert f'<mark class="negative">{masked}</mark>' in voices
    assert f'until about noon. <mark class="positive">{PRAISE}</mark>' in voices
    assert re.search(r"<p>… Section \d+ of", voices)
    assert "Section 3 " not in voices
    assert "<i onclick" not in page
    assert "me@a.example" not in page
    # The article is negative, and its one sentence of praise is a point for the other side.
    praise = voices.partition("In praise")[2].partition("</ul>")[0]
    assert f"<li>{GRANTED}<small>" in praise

    low, high = analysis.findings.ratings.to_dicts()
    assert (low["rating"], low["texts"], low["segments"], high["segments"]) == (1, 2, 20, 3)
    assert low["negative"] > high["negative"] == 0
    assert section(page, "ratings").count('class="bar"') == 2


def test_with_a_target_the_marks_are_of_stance():
    verdict = "I oppose the railway bill, it is a terrible idea and must be scrapped."
    text = f"We met at the town hall at ten and stayed until about noon. {verdict}"
    posts = pl.DataFrame({"date": [date(2025, 3, 3)], "text": [text]})
    page = yeoron.analyze(posts, target="the railway bill").report.page()
    assert re.findall(r'<mark class="(\w+)">(.*?)</mark>', page) == [("against", verdict)]
    assert 'id="ratings"' not in page


def test_reading_sentences_repeats_no_note_about_the_posts(cli, tmp_path):
    texts = [f"{PRAISE} {GRANTED}", f"{BLAME} {FACTS} Это ужасный закон.", "Это ужасный закон."]
    posts = pl.DataFrame({"text": texts, "stars": [5, 1, 1]}).with_columns(date=date(2025, 3, 3))
    posts.write_csv(tmp_path / "in.csv")
    result = cli("run", tmp_path / "in.csv", "-o", tmp_path / "out", "--target", "철도 법안")
    assert result.code == 0
    assert result.err.count("No label for") == result.err.count("not in the language") == 1


def test_sentences_get_the_stance_that_they_would_as_posts():
    texts = ["I oppose the railway bill.", "Это ужасный закон.", "Pass it now, it is wonderful!"]
    posts = pl.DataFrame({"text": texts, "title": ["Railway bill is read", None, None]})
    judged = sentence_judge("the railway bill", None)(posts)
    scored = yeoron.score(posts, target="the railway bill")
    assert judged["stance"].equals(scored["stance"])
    assert judged["p_favor"].to_list() == pytest.approx(scored["p_favor"].fill_null(0), abs=1e-6)
