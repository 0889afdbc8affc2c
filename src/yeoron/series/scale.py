"""A set of labels that posts are sorted into. Series and reports work on any such set."""

from dataclasses import dataclass, field, replace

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
    prefix: str = "p_"
    """Starts the columns whose mean over a group of posts is its share."""
    noise: dict[str, float] = field(default_factory=dict, compare=False)
    """By label, how many times noisier those columns are than true labels."""
    error: dict[str, tuple[float, float]] = field(default_factory=dict, compare=False)
    """By label, how far the model's error may put every share too high and too low (95%)."""

    def value(self, label: str) -> pl.Expr:
        return pl.col(self.prefix + label).cast(pl.Float64)

    def used_in(self, posts: pl.DataFrame) -> "Scale":
        """This scale without the labels that the model cannot give, as neutral under `binary`."""
        used = tuple(label for label in self.labels if posts[f"p_{label}"].sum() > 0)
        return replace(self, labels=used) if len(used) > 1 else self


TONE = Scale("tone", "label", ("negative", "neutral", "positive"), ("negative", "positive"))
STANCE = Scale("stance", "stance", ("favor", "against", "none"), ("favor", "against"))
