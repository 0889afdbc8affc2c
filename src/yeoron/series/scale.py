"""A set of labels that posts are sorted into. Series and reports work on any such set."""

from dataclasses import dataclass, replace

import polars as pl


@dataclass(frozen=True)
class Scale:
    name: str
    column: str
    """Holds each post's label. Its probabilities are in `p_LABEL`."""
    labels: tuple[str, ...]
    """The first one leads the report."""
    sides: tuple[str, str]
    """The two that oppose each other."""

    def used_in(self, posts: pl.DataFrame) -> "Scale":
        """This scale without the labels that the model cannot give, as neutral under `binary`."""
        used = tuple(label for label in self.labels if posts[f"p_{label}"].sum() > 0)
        return replace(self, labels=used) if len(used) > 1 else self


TONE = Scale("tone", "label", ("negative", "neutral", "positive"), ("negative", "positive"))
