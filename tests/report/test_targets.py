import json

import polars as pl
import pytest

import yeoron


def run_of(folder):
    return json.loads((folder / "run.json").read_bytes())


def page_of(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_stance_leads_and_no_side_is_called_without_the_interval(
    cli, tmp_path, write_posts, english_rows
):
    out = tmp_path / "out"
    assert (
        cli("run", write_posts(english_rows([6] * 5)), "-o", out, "--target", "the budget").code
        == 0
    )
    run, page = run_of(out), page_of(out)
    assert set(run["stance"]) == {"favor", "against", "none"}
    assert sum(found["share"] for found in run["stance"].values()) == pytest.approx(1)
    assert run["corrections"]["stance"]["ahead"] is None
    assert "<h1>Neither side can be called ahead" in page
    assert f"about {run['corrections']['stance']['labels_needed']:,} posts" in page
    assert page.index("Share of posts by stance") < page.index("Share of posts by tone")
    daily, posts = pl.read_csv(out / "daily.csv"), pl.read_parquet(out / "posts.parquet")
    assert daily["favor"].sum() == (posts["stance"] == "favor").sum()
    assert daily["negative"].sum() == (posts["label"] == "negative").sum()
    assert not [name for name in posts.columns if name.startswith("adjusted")]
    assert {"estimate_favor", "negative"} < set(pl.read_csv(out / "forecast.csv")["unique_id"])
    # A day's interval holds the model's error, which `aggregate` cannot know.
    by_chance = yeoron.aggregate(posts)
    assert by_chance["estimate_favor"].to_list() == pytest.approx(daily["estimate_favor"].to_list())
    assert (daily["high_favor"] > by_chance["high_favor"]).all()


def test_a_labelled_sample_corrects_the_shares_and_keeps_a_shift(cli, tmp_path, write_posts):
    """The angry posts are the supporters: 90% of the posts, and 60% from the 16th."""
    words = ("Lovely free market", "Awful landlords, shame")
    rows = [
        {
            "date": f"2025-03-{day:02}",
            "text": f"{words[post < (18 if day < 16 else 12)]} {day}x{post}",
        }
        for day in range(1, 31)
        for post in range(20)
    ]
    posts, sample, out = write_posts(rows), tmp_path / "sample.csv", tmp_path / "out"
    drawn = pl.DataFrame(rows).sample(120, seed=0).with_columns(weight=5, drawn_from=600)
    stance = pl.when(pl.col("text").str.contains("Awful")).then(pl.lit("favor"))
    drawn.with_columns(stance=stance.otherwise(pl.lit("against"))).write_csv(sample)
    assert cli("run", posts, "-o", out, "--target", "rent cap", "--labels", sample).code == 0
    favor, page = run_of(out)["stance"]["favor"], page_of(out)
    assert favor["low"] <= 0.75 <= favor["high"] and favor["high"] - favor["low"] < 0.16
    assert "<h1>More posts are in favour" in page and "corrected by 120 labelled posts" in page
    assert f"{favor['share']:.1%} are in favour" in page
    series, day, before, after = pl.read_csv(out / "turning_points.csv").row(0)
    assert (series, day) == ("estimate_favor", "2025-03-16")
    assert after - before == pytest.approx(-0.3, abs=0.05)


def test_several_bills_are_compared_each_on_its_own_posts(tmp_path, write_posts, english_rows):
    topics = tmp_path / "bills.toml"
    topics.write_text(
        '[[topic]]\nmatch = "budget"\ntarget = "the budget"\n'
        '[[topic]]\nname = "Rail"\nmatch = "railway"\ntarget = "the new railway"\n'
    )
    analysis = yeoron.analyze(write_posts(english_rows([10] * 3)), tmp_path / "out", topics=topics)
    posts, run = analysis.posts, analysis.run
    on_budget = posts["text"].str.contains("budget")
    assert posts.height == 30 and (on_budget == (posts["target"] == "the budget")).all()
    assert analysis.daily["posts"].sum() == on_budget.sum()
    assert run["targets"]["the budget"] == run["stance"]
    rail = posts.filter(~on_budget)["p_favor"].mean()
    assert run["targets"]["Rail"]["favor"]["share"] == pytest.approx(rail, abs=1e-5)
    assert analysis.findings.topics["estimate_favor"][1] == pytest.approx(rail, abs=1e-5)


def test_labels_go_only_to_the_target_that_they_name(cli, tmp_path, write_posts, english_rows):
    posts, options = write_posts(english_rows([4])), ["--target", "a tax", "--target", "a ban"]
    labels = [{"text": "Tax them", "stance": "favor"}, {"text": "Never", "stance": "against"}]
    unnamed = write_posts(labels, "labels.csv")
    refused = cli("run", posts, "-o", tmp_path / "out", *options, "--labels", unnamed)
    assert refused.code == 2 and "`target` column" in refused.err
    named = write_posts([row | {"target": "a ban"} for row in labels], "labels.csv")
    result = cli("run", posts, "-o", tmp_path / "out", *options, "--labels", named, "--lang", "ko")
    assert result.code == 0 and result.err.count("learned stance") == 1
    run = run_of(tmp_path / "out")
    assert list(run["targets"]) == ["a tax", "a ban"]
    assert run["corrections"]["stance"]["labels_learned"] == 0
