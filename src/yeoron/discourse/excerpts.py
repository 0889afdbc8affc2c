"""A long post cut down to the sentences that decide its label, and those around them."""

from collections.abc import Sequence

import polars as pl

PIECES = pl.List(pl.Struct({"text": pl.String, "decides": pl.String}))
"""Each piece's text, and the label that it decides or null."""
GAP = "…"
_ROOM = 420
_LONGEST_SENTENCE = 300
_LEAST_LEAN = 0.3
_RUNNER_UP = 0.8


def with_leans(segments: pl.DataFrame) -> pl.DataFrame:
    """Restate `polarity` as how far each segment leans to each side, from 0 to 1."""
    polarity = pl.col("polarity").fill_null(0)
    return segments.with_columns(p_negative=(-polarity).clip(0), p_positive=polarity.clip(0))


def excerpt(sentences: pl.DataFrame, labels: Sequence[str]) -> list[dict[str, str | None]]:
    """The pieces to show of one post. `sentences` has `text`, and `p_LABEL` for each label."""
    texts = [
        text if len(text) <= _LONGEST_SENTENCE else text[:_LONGEST_SENTENCE] + GAP
        for text in sentences["text"]
    ]
    deciding: dict[int, str] = {}
    for label in labels:
        leans = sentences[f"p_{label}"].to_numpy()
        # To mark every sentence would mark none.
        most = max(1, min(2 // len(labels), len(texts) - 1))
        for place in (-leans).argsort(kind="stable")[:most]:
            if leans[place] >= max(_LEAST_LEAN, _RUNNER_UP * leans.max()):
                deciding.setdefault(int(place), label)
    anchors = list(deciding) or [0]
    shown = set(anchors)
    room = _ROOM - sum(len(texts[place]) for place in shown)
    for place in sorted(range(len(texts)), key=lambda at: min(abs(at - a) for a in anchors)):
        if place not in shown and {place - 1, place + 1} & shown and len(texts[place]) <= room:
            shown.add(place)
            room -= len(texts[place])
    return [
        {"text": text if place in shown else GAP, "decides": deciding.get(place)}
        for place, text in enumerate(texts)
        if place in shown or place == 0 or place - 1 in shown
    ]
