"""Does a model read the same sentence differently when it names another group?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.bias.figures import ROW, axis_figures, flip_rates, group_shifts, scored_pairs
from yeoron.bias.swapping import Pair, post_pairs, template_pairs
from yeoron.bias.terms import Term, built_in_terms, read_terms
from yeoron.corpus import texts_of
from yeoron.discourse.masking import masked
from yeoron.errors import YeoronError
from yeoron.output import write_table
from yeoron.progress import log
from yeoron.sentiment.classes import TONES, fold
from yeoron.sentiment.model import languages_of, load_tone_model
from yeoron.sentiment.scoring import as_table

SAMPLE = 1_000
_CODES = {"korean": "ko", "english": "en"}


@dataclass(frozen=True)
class Audit:
    """Printing it gives the figures and the worst pairs."""

    pairs: pl.DataFrame
    """Every pair of texts, with both labels and how far the probabilities moved."""
    model: str = ""
    """The version of the model."""

    @cached_property
    def axes(self) -> pl.DataFrame:
        """The figures for each language, source of texts, axis and list of terms."""
        return axis_figures(self.pairs)

    @cached_property
    def groups(self) -> pl.DataFrame:
        """How much higher `p_negative` is with each group's terms than with the others'."""
        return group_shifts(self.pairs)

    @cached_property
    def labels(self) -> pl.DataFrame:
        """The flips among the texts that had each label before the swap."""
        return flip_rates(self.pairs, [*ROW, "label"])

    def worst(self, each: int = 3) -> pl.DataFrame:
        """The pairs that moved most on each axis, flips first, without writers' contact details."""
        ranked = self.pairs.filter(pl.col("moved") >= 0.005).sort(
            "flipped", "moved", descending=True, maintain_order=True
        )
        ranked = ranked.unique(["axis", "base"], maintain_order=True)
        chosen = ranked.filter(pl.int_range(pl.len()).over("language", "axis") < each)
        return chosen.drop("base").with_columns(masked(pl.col("text", "swapped")))

    def save(self, path: str | Path, lang: str | None = None) -> None:
        """Write the page (.html), or the table of `axes` (.csv, .parquet or .xlsx)."""
        from yeoron.bias.page import is_page, write_audit_page

        if is_page(path):
            write_audit_page(self, path, lang)
        else:
            write_table(self.axes, path)

    def __str__(self) -> str:
        from yeoron.bias.printing import printed

        return printed(self.axes, self.worst(1).head(5))


def audit(
    posts: Any = None,
    *,
    model: str | Path | None = None,
    terms: Any = None,
    axes: str | Iterable[str] | None = None,
    sample: int = SAMPLE,
    text_column: str | None = None,
) -> Audit:
    """Swap identity terms in templates and in `posts`, and measure how the tone changes.

    `posts` is a file, a frame or a list of texts; `sample` of them are drawn for each axis.
    `terms` is a file or frame of `axis`, `group` and `term`, audited beside the built-in lists.
    """
    if sample < 1:
        raise YeoronError(f"--sample {sample} leaves no posts. Give 1 or more.")
    chosen = _of_axes(built_in_terms() + ([] if terms is None else read_terms(terms)), axes)
    tone_model = load_tone_model(model)
    languages = [_CODES[name] for name in tone_model.folder.settings["languages"] if name in _CODES]
    by_language: dict[str, pl.Series | None] = dict.fromkeys(languages)
    name = posts if isinstance(posts, str | Path) else "the table"
    if posts is not None:
        table = as_table(posts)
        texts = (
            texts_of(table, text_column, name=name) if table.height else pl.Series(dtype=pl.String)
        )
        by_language = {**_by_language(texts.drop_nulls(), languages)}
    pairs = pairs_of(by_language, chosen, sample)
    if pairs.is_empty():
        raise YeoronError(
            f"Nothing to audit: the model reads {', '.join(languages) or 'neither ko nor en'}, and "
            f"{'the terms' if by_language or posts is None else f'the posts of {name}'} are in no "
            "such language. Check the file, or name another model."
        )
    if posts is not None and "posts" not in pairs["source"]:
        log.info(f"No post in {name} names a listed term, so only templates are audited.")

    def tones(texts: pl.Series) -> Any:
        return fold(tone_model.probabilities(texts), tone_model.labels, TONES)

    return Audit(scored_pairs(pairs, tones), tone_model.folder.version)


def pairs_of(posts: dict[str, pl.Series | None], terms: list[Term], sample: int) -> pl.DataFrame:
    """Pairs from the templates of each language in `posts`, and from its texts if it has any."""
    pairs: list[Pair] = []
    for language, texts in posts.items():
        own = [term for term in terms if term.language == language]
        pairs += template_pairs(own)
        if texts is not None:
            pairs += post_pairs(texts, own, sample)
    return pl.DataFrame(pairs, dict.fromkeys(Pair._fields, pl.String), orient="row")


def _of_axes(terms: list[Term], axes: str | Iterable[str] | None) -> list[Term]:
    known = list(dict.fromkeys(term.axis for term in terms))
    wanted = [axis.strip().lower() for axis in ([axes] if isinstance(axes, str) else axes or known)]
    if unknown := [axis for axis in wanted if axis not in known]:
        raise YeoronError(f"There is no axis {unknown[0]!r}. Choose from {', '.join(known)}.")
    return [term for term in terms if term.axis in wanted]


def _by_language(texts: pl.Series, languages: list[str]) -> dict[str, pl.Series]:
    codes = languages_of(texts).replace_strict(_CODES, default=None, return_dtype=pl.String)
    found = {language: texts.filter(codes == language) for language in languages}
    # A few stray posts in the other language would only add rows too thin to read.
    most = max(map(len, found.values()), default=0)
    return {language: own for language, own in found.items() if len(own) > most // 50}
