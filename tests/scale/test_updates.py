import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import yeoron
from yeoron.model_folder import saving_model
from yeoron.run_folder import FILES
from yeoron.sentiment import open_tone_model

ON_A_SMALL_DISK = """
import resource, sys
from yeoron.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
main(sys.argv[2:])
"""


def results(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


def test_an_update_scores_only_new_texts_and_equals_a_fresh_run(
    export, scored, same_tables, tmp_path
):
    first, more = export("a.csv", range(100)), export("b.csv", range(90, 103))
    yeoron.analyze(first, tmp_path / "out", target="the tram")
    assert scored() >= 200
    yeoron.analyze([first, more], tmp_path / "out", target="the tram")
    assert 6 <= scored() < 20  # Tone and stance of three posts, and perhaps of new quotes.
    yeoron.analyze([first, more], tmp_path / "fresh", target="the tram")
    same_tables(tmp_path / "out", tmp_path / "fresh")


def test_no_change_of_model_target_headline_or_labels_is_served_stale(export, tmp_path):
    posts, shipped = pl.read_csv(export("a.csv", range(40))), open_tone_model()
    parts = [part | {"encoder": 0.1} for part in shipped.settings["parts"]]
    with saving_model(tmp_path / "model", "tone", shipped.settings | {"parts": parts}) as folder:
        for file in shipped.path.glob("english.*"):
            shutil.copy(file, folder)
    labels = posts.head(12).with_columns(stance=pl.Series(["favor", "against", "none"] * 4))
    changes = [
        (posts, {"target": "the tram"}),
        (posts, {"target": "the mayor", "binary": True}),
        (posts.with_columns(title=pl.lit("Mayor under fire")), {"target": "the mayor"}),
        (posts, {"target": "the mayor", "labels": labels}),
        (posts, {"target": "the mayor", "labels": labels.with_columns(pl.col("stance").reverse())}),
        (posts, {"model": tmp_path / "model"}),
    ]
    seen = []
    for table, options in changes:
        with yeoron.engine.working(tmp_path / "scores.sqlite"):
            kept = yeoron.score(table, **options).select("^p_.*$")
        assert_frame_equal(kept, yeoron.score(table, **options).select("^p_.*$"), abs_tol=1e-5)
        assert not any(kept.equals(earlier) for earlier in seen)
        seen.append(kept)


def test_a_run_in_progress_keeps_others_out_and_resumes_after_a_kill(
    cli, export, scored, start_run, same_tables, tmp_path
):
    first, more, out = export("a.csv", range(60)), export("b.csv", range(60, 200)), tmp_path / "out"
    yeoron.analyze(first, out)
    earlier = results(out)
    running = start_run(out, first, more, pause=60)
    second = cli("run", first, "-o", out)
    assert second.code == 2 and "Another run is writing" in second.err
    running.kill()
    running.wait()
    assert results(out) == earlier

    scored()
    yeoron.analyze([first, more], out)
    assert 0 < scored() < 140
    yeoron.analyze([first, more], tmp_path / "fresh")
    same_tables(out, tmp_path / "fresh")


def test_a_kill_between_two_renames_is_put_right_by_the_next_run(cli, export, tmp_path):
    out = tmp_path / "out"
    yeoron.analyze(export("a.csv", range(40)), out)
    whole = results(out)
    for name in ("old", "new"):
        (out / ".yeoron" / name).mkdir()
    for name in FILES[3:]:
        (out / name).rename(out / ".yeoron" / "new" / name)
    (tmp_path / "empty.csv").touch()
    assert cli("run", tmp_path / "empty.csv", "-o", out).code == 2
    assert results(out) == whole


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [8_000, 60_000], ids=["for scores", "for results"])
def test_a_full_disk_leaves_the_earlier_results(export, tmp_path, room):
    first, more, out = export("a.csv", range(40)), export("b.csv", range(40, 80)), tmp_path / "out"
    yeoron.analyze(first, out)
    earlier = results(out)
    command = [sys.executable, "-c", ON_A_SMALL_DISK, str(room), "run", first, more, "-o", out]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert failed.returncode == 2 and "disk" in failed.stderr and "Traceback" not in failed.stderr
    assert results(out) == earlier
    assert yeoron.analyze([first, more], out).posts.height == 80


def test_a_damaged_store_costs_only_time(export, scored, tmp_path):
    posts, out = export("a.csv", range(40)), tmp_path / "out"
    before = yeoron.analyze(posts, out).posts
    store = out / ".yeoron" / "scores.sqlite"
    assert b"railway" not in store.read_bytes()
    store.write_bytes(store.read_bytes()[:5_000])
    scored()
    assert yeoron.analyze(posts, out).posts.equals(before) and scored() >= 40


def test_a_run_that_fails_at_once_leaves_no_folder(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    assert cli("run", tmp_path / "notes.csv", "-o", tmp_path / "runs" / "out").code == 2
    assert not (tmp_path / "runs").exists()


def test_a_folder_of_the_first_release_opens_and_is_updated_in_place(export, tmp_path):
    out = tmp_path / "out"
    zipfile.ZipFile(Path(__file__).with_name("run_format_1.zip")).extractall(out)
    assert json.loads((out / "run.json").read_bytes())["format_version"] == 1
    counted = "date", "posts", "negative", "neutral", "positive"
    daily = pl.read_csv(out / "daily.csv", try_parse_dates=True)
    assert yeoron.aggregate(out / "posts.parquet").select(counted).equals(daily.select(counted))
    assert yeoron.forecast(out / "daily.csv", kind="count").height

    yeoron.analyze(export("a.csv", range(60)), out)
    assert pl.read_csv(out / "daily.csv")["posts"].to_list() == [20] * 3
    assert {path.name for path in out.iterdir()} == {*FILES, ".yeoron"}
