"""Scoring the posts for each target, and what is known of the model's error on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from yeoron.analysis.side_files import Topic
from yeoron.corpus import mentions
from yeoron.corpus.names import key
from yeoron.errors import YeoronError
from yeoron.series.scale import TONE, Scale
from yeoron.stance import STANCE, Correction, assess, labelled_targets


@dataclass(frozen=True)
class Judged:
    posts: pl.DataFrame
    target: str | None
    corrections: dict[str, Correction]
    """By the name of the scale. Empty where no post could be scored."""

    @property
    def scales(self) -> list[Scale]:
        """Stance leads where there is a target, and tone comes second."""
        return [self._corrected(scale) for scale in ([STANCE, TONE] if self.target else [TONE])]

    def _corrected(self, scale: Scale) -> Scale:
        if (correction := self.corrections.get(scale.name)) is None:
            return scale
        error = {
            label: (found["share"] - found["low"], found["high"] - found["share"])
            for label, found in correction.period.items()
        }
        return replace(scale, prefix="adjusted_", noise=correction.noise, error=error)

    def about(self, words: list[str]) -> "Judged":
        return replace(self, posts=self.posts.filter(mentions(self.posts, words)))


def judge(
    posts: pl.DataFrame, topics: list[Topic], labels: dict[str | None, Any], **scoring: Any
) -> tuple[Judged, dict[str, Judged]]:
    """What the report is about, and the topics to compare. Of several targets, the first leads."""

    def judged(posts: pl.DataFrame, target: str | None) -> Judged:
        found = assess(posts, target=target, labels=labels[target], text_column="text", **scoring)
        corrections = {"stance": found.stance, "tone": found.tone}
        return Judged(found.posts, target, {name: c for name, c in corrections.items() if c})

    if len(labels) == 1:
        whole = judged(posts, *labels)
        return whole, {topic.name: whole.about(topic.words) for topic in topics if len(topics) > 1}
    chosen = {t.name: posts.filter(mentions(posts, t.words) if t.words else True) for t in topics}
    if empty := [name for name, own in chosen.items() if own.is_empty()]:
        raise YeoronError(f"No post mentions the topic {empty[0]!r}. Change its words, or drop it.")
    each = {topic.name: judged(chosen[topic.name], topic.target) for topic in topics}
    return each[topics[0].name], each


def labels_by_target(files: Sequence[Any], targets: list[str | None]) -> dict[str | None, Any]:
    """Each target's labels, or None. Labels on one bill would teach the wrong thing of another."""
    if len(targets) == 1 and len(files) <= 1:
        return {targets[0]: files[0] if files else None}
    found: dict[str | None, Any] = dict.fromkeys(targets)
    for file in files:
        named = set(map(key, labelled_targets(file)))
        served = [target for target in targets if target and key(target) in named]
        if not served or any(found[target] is not None for target in served):
            raise YeoronError(
                f"{file}: with several targets or files of labels, each file needs a `target` "
                "column that names one of the targets, and each target one file at most."
            )
        found |= dict.fromkeys(served, file)
    return found


def all_posts(lead: Judged, compared: dict[str, Judged]) -> pl.DataFrame:
    """Every post once. With several targets, its stance is on the first whose topic it is in."""
    posts = lead.posts
    if any(other.target != lead.target for other in compared.values()):
        parts = [each.posts.with_columns(target=pl.lit(each.target)) for each in compared.values()]
        posts = pl.concat(parts, how="vertical_relaxed").unique("post", keep="first").sort("post")
    return posts.drop("post", "^adjusted_.*$")
