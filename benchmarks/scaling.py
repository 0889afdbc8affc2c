"""The promises of docs/scale.md that go by the clock. Run them on a quiet machine.

    python benchmarks/scaling.py start whole update cores ray [--posts 40000] [--peer-posts 300]

`whole` always takes all of ko_news_comments. The others take `--posts` of the streams' posts.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import polars as pl
from measuring import STREAMS, posts_of, python, yeoron
from polars.testing import assert_frame_equal


def saved(posts, path):
    posts.write_parquet(path)
    return path


def start(scratch, options):
    """Start-up, in times `import polars`. They take turns, so that each meets the same load."""
    jobs = {
        "import polars": ("-c", "import polars"),
        "import yeoron (1.5 at most)": ("-c", "import yeoron"),
        "yeoron --help (1.5)": ("-m", "yeoron", "--help"),
    }
    for language in STREAMS:
        source = scratch / f"{language}.csv"
        posts_of(language).head(100).write_csv(source)
        jobs[f"score, 100 posts, {language} (6)"] = "-m", "yeoron", "score", source, "-o", "{}.csv"
        jobs[f"run, 100 posts, {language} (20)"] = "-m", "yeoron", "run", source, "-o", "{}"
    costs = {name: [] for name in jobs}
    for turn in range(options.turns):
        for number, (name, job) in enumerate(jobs.items()):
            fresh = scratch / f"start-{turn}-{number}"
            costs[name].append(python(*(str(word).replace("{}", str(fresh)) for word in job)))
    clock, processor = (
        {name: statistics.median(getattr(cost, kind) for cost in costs[name]) for name in jobs}
        for kind in ("seconds", "processor_seconds")
    )
    for name in jobs:
        print(
            f"{name}: {clock[name]:.3f} s, {clock[name] / clock['import polars']:.2f} times "
            f"({processor[name] / processor['import polars']:.2f} in processor time)"
        )


def whole(scratch, options):
    """All of the Korean stream, beside the peer, and then its update with 1% more posts."""
    from report import PEER, PEER_POSTS, peer_seconds

    cost = yeoron("run", STREAMS["ko"], "-o", scratch / "whole")
    posts = pl.read_parquet(scratch / "whole" / "posts.parquet")
    print(f"run, {posts.height:,} posts: {cost}", flush=True)
    more = posts_of("ko").head(posts.height // 100).with_columns(pl.col("text") + " 다시")
    again = yeoron(
        "run", STREAMS["ko"], saved(more, scratch / "more.parquet"), "-o", scratch / "whole"
    )
    print(f"with 1% more: {again}: {again.seconds / cost.seconds:.0%} of the first run", flush=True)
    if options.peer_posts:
        sample = posts["text"].sample(options.peer_posts, seed=0).to_list()
        a_post = peer_seconds(sample)[0] / PEER_POSTS
        print(
            f"{PEER}: {1 / a_post:.1f} posts a second. In the first run's time it reads "
            f"{cost.seconds / a_post / posts.height:.2%} of the posts (2% at most)"
        )


def update(scratch, options):
    for language, size in (("ko", options.posts), ("en", options.posts // 5)):
        posts = posts_of(language)
        first = saved(posts.head(size), scratch / "first.parquet")
        more = saved(posts.slice(size, size // 100), scratch / "more.parquet")
        folder = scratch / f"update-{language}"
        cost, again = yeoron("run", first, "-o", folder), yeoron("run", first, more, "-o", folder)
        print(
            f"{size:,} posts, {language}: {cost}\nwith 1% more: {again}: "
            f"{again.seconds / cost.seconds:.0%} of the first run (50% at most)",
            flush=True,
        )


def cores(scratch, options):
    source = saved(posts_of("ko").head(options.posts), scratch / "cores.parquet")
    for command in options.commands:
        one, two = (
            yeoron(command, source, "-o", scratch / f"{command}{count}.parquet", cores=count)
            for count in (1, 2)
        )
        print(
            f"{command}, {options.posts:,} posts, one core: {one}\ntwo cores: {two}: "
            f"{one.seconds / two.seconds:.2f} times as fast (1.7 at least)",
            flush=True,
        )


def ray(scratch, options):
    """The same part of each stream. Ray's time includes starting and stopping its cluster."""
    tables = {language: pl.read_parquet(path) for language, path in STREAMS.items()}
    part = options.posts / sum(table.height for table in tables.values())
    files = [
        saved(table.head(round(table.height * part)), scratch / f"{language}.parquet")
        for language, table in tables.items()
    ]
    local = yeoron("run", *files, "-o", scratch / "local")
    spread = yeoron("run", *files, "-o", scratch / "ray", "--ray")
    assert_frame_equal(*(pl.read_parquet(scratch / n / "posts.parquet") for n in ("local", "ray")))
    print(
        f"run, {min(part, 1):.0%} of both streams: {local.seconds:.1f} s here, "
        f"{spread.seconds:.1f} s on Ray: "
        f"{local.seconds / spread.seconds:.0%} of the local rate (70% at least)"
    )


if __name__ == "__main__":
    checks = {check.__name__: check for check in (start, whole, update, cores, ray)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=checks)
    parser.add_argument("--posts", type=int, default=40_000)
    parser.add_argument("--peer-posts", type=int, default=300)
    parser.add_argument("--turns", type=int, default=5, help="Of each start-up.")
    parser.add_argument("--commands", nargs="+", default=["score", "run"], help="For `cores`.")
    arguments = parser.parse_args()
    for name in arguments.checks:
        with tempfile.TemporaryDirectory() as folder:
            checks[name](Path(folder), arguments)
