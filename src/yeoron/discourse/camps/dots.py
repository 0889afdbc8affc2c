"""The map's dots. Each is the middle of at least five like people, so none shows one person."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from yeoron.discourse.camps.grouping import SMALLEST

_MOST_DOTS = 400


def dots_of(places: np.ndarray, camps: np.ndarray, names: list[str | None]) -> pl.DataFrame:
    """`camp`, `x`, `y` and `people`."""
    size = max(SMALLEST, len(places) // _MOST_DOTS)
    rows = [
        (name, *part.mean(axis=0).round(3), len(part))
        for camp, name in enumerate(names)
        for part in _parts(places[camps == camp, :2], size)
    ]
    schema = {"camp": pl.String, "x": pl.Float64, "y": pl.Float64, "people": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _parts(points: np.ndarray, size: int) -> Iterator[np.ndarray]:
    parts = len(points) // size
    if parts < 2:
        yield points
        return
    ordered = points[np.argsort(points[:, points.std(axis=0).argmax()], kind="stable")]
    for half in np.split(ordered, [len(points) * (parts // 2) // parts]):
        yield from _parts(half, size)
