"""What stance is read from: a target, a post and its headline."""

import polars as pl

from yeoron.corpus.language import is_korean
from yeoron.corpus.names import key
from yeoron.corpus.tables import text_fields
from yeoron.errors import YeoronError

LONGEST_TARGET = 300


def check_target(target: str | None) -> None:
    if target is not None and not (key(target) and len(target) <= LONGEST_TARGET):
        raise YeoronError(
            f"--target must name a bill, a policy or a person in up to {LONGEST_TARGET} "
            'characters, such as --target "rent control".'
        )


def main_language(texts: pl.Series) -> str:
    some = texts.gather_every(1 + len(texts) // 5_000)
    return "korean" if is_korean(some).sum() * 2 >= len(some) else "english"


def texts_and_titles(table: pl.DataFrame, text_column: str | None, name: object) -> pl.DataFrame:
    """For every row: `text` (null where blank), `title` (empty where absent) and `kind`."""
    if table.is_empty():
        return pl.DataFrame(schema=dict.fromkeys(["text", "title", "kind"], pl.String))
    found = text_fields(table, text_column, name)
    title = pl.col("title").fill_null("") if "title" in found.columns else pl.lit("")
    return found.select("text", title=title, kind="kind")


def as_matched(*names: str) -> pl.Expr:
    """Spreadsheets change line ends and spaces."""
    return pl.col(names).str.head(2_000).str.replace_all(r"\s", "")


def find_labelled(posts: pl.DataFrame, labelled: pl.DataFrame) -> pl.Series:
    """The row in `posts` of each labelled row, or null. No post is given out twice."""
    # A file of labels may have no headlines.
    names = ["text", "title"] if (labelled["title"] != "").any() else ["text"]
    keys = as_matched(*names)
    copy = pl.int_range(pl.len()).over(names)
    wanted = labelled.select(keys).with_columns(copy=copy)
    offered = posts.select(keys).with_row_index("post").join(wanted, names, "semi").sort("post")
    offered = offered.with_columns(copy=copy)
    return wanted.join(offered, [*names, "copy"], "left", maintain_order="left")["post"]
