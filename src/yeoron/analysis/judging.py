"""Scoring the posts for each target, and what is known of the model's error on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from yeoron.analysis.figures import about
from yeoron.analysis.side_files import Topic
from yeoron.corpus import Corpus
from yeoron.corpus.names import key
from yeoron.errors import YeoronError
from yeoron.series.scale import TONE, Scale
from yeoron.stance import STANCE, Correction, labelled_targets
from yeoron.stance.assessment import assess_parts


@dataclass(frozen=True)
class Judged:
    posts: pl.DataFrame
    """Their figures and scores, without words."""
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
        prefix = "adjusted_" if _is_adjusted(correction) else scale.prefix
        return replace(scale, prefix=prefix, noise=correction.noise, error=error)

    def about(self, topic: Topic) -> "Judged":
        return replace(self, posts=self.posts.filter(about(topic)))


def judge(
    figures: pl.DataFrame,
    corpus: Corpus,
    topics: list[Topic],
    labels: dict[str | None, Any],
    **scoring: Any,
) -> tuple[Judged, dict[str, Judged]]:
    """What the report is about, and the topics to compare. Of several targets, the first leads."""

    def judged(target: str | None, topic: Topic | None = None) -> Judged:
        chosen = figures[about(topic)] if topic else None
        if topic and chosen is not None and not chosen.any():
            raise YeoronError(
                f"No post mentions the topic {topic.name!r}. Change its words, or drop it."
            )
        parts = partial(_texts, corpus, chosen)
        found = assess_parts(parts, target=target, labels=labels[target], **scoring)
        by_scale = {"stance": found.stance, "tone": found.tone}
        corrections = {name: correction for name, correction in by_scale.items() if correction}
        own = figures if chosen is None else figures.filter(chosen)
        return Judged(own.hstack(_compact(found.posts, corrections)), target, corrections)

    if len(labels) == 1:
        whole = judged(next(iter(labels)))
        return whole, {topic.name: whole.about(topic) for topic in topics if len(topics) > 1}
    each = {topic.name: judged(topic.target, topic) for topic in topics}
    return each[topics[0].name], each


def _texts(corpus: Corpus, chosen: pl.Series | None) -> Iterator[pl.DataFrame]:
    start = 0
    for part in corpus.parts("text", "title", "kind"):
        yield part if chosen is None else part.filter(chosen.slice(start, part.height))
        start += part.height


def _compact(scores: pl.DataFrame, corrections: dict[str, Any]) -> pl.DataFrame:
    """Labels in a byte each, and no adjusted probabilities where no sample adjusted them."""
    for scale in (scale for scale in (TONE, STANCE) if scale.column in scores.columns):
        scores = scores.cast({scale.column: pl.Enum(scale.labels)})
        if not _is_adjusted(corrections.get(scale.name)):
            scores = scores.drop((f"adjusted_{label}" for label in scale.labels), strict=False)
    return scores


def _is_adjusted(correction: Correction | None) -> bool:
    return correction is not None and correction.basis == "sample"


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


def all_scores(lead: Judged, compared: dict[str, Judged]) -> pl.DataFrame:
    """Every post once. With several targets, its stance is on the first whose topic it is in."""
    posts = lead.posts
    if any(other.target != lead.target for other in compared.values()):
        parts = [each.posts.with_columns(target=pl.lit(each.target)) for each in compared.values()]
        posts = pl.concat(parts, how="diagonal_relaxed").unique("post", keep="first").sort("post")
    return posts.select("^(campaign|label|stars|stance|p_.*|target)$")
