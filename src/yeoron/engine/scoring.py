"""The one way from texts to a model's answers."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
import polars.selectors as cs

import yeoron
from yeoron.device import device_in_use
from yeoron.engine.setting import current, spread
from yeoron.progress import progress

_CHUNK_BYTES = 300_000
"""About a second's work: what a kill can lose, and how long a worker may wait for the last one."""
_ROW_BYTES = 30


def scored_once(
    answer: Callable[[pl.DataFrame], np.ndarray],
    inputs: pl.DataFrame,
    key: Sequence[object],
    networks: bool = True,
) -> np.ndarray:
    """`answer(inputs)`, worked out only for the rows that were not met before.

    Rows are the same if their text columns are, so any other column must follow from those. `key`
    names all else that the answers depend on, such as the models' versions and the target. A row's
    answer must not depend on the other rows, and `inputs` must have a row. Without
    `networks`, `answer` runs on one thread at a time and is given no GPU.
    """
    joined = pl.concat_str(cs.string().fill_null("\x01"), separator="\0").alias("row")
    same = inputs.select(joined).with_row_index("index")
    same = same.with_columns(first=pl.col("index").first().over("row"))
    is_first = same["index"] == same["first"]
    place = (is_first.cum_sum() - 1).gather(same["first"]).to_numpy()
    distinct, spelled = inputs.filter(is_first), same["row"].filter(is_first)

    setting = current()
    blocks: list[tuple[np.ndarray, np.ndarray]] = []
    missing = np.arange(distinct.height)
    if setting:
        device = setting.cluster.device if setting.cluster else device_in_use()
        shelf = setting.store.shelf([yeoron.__version__, device, *key])
        digests = _digests(spelled)
        order = np.argsort(digests)  # Neighbours in this order share the store's pages.
        known, stored = shelf.get(digests[order])
        blocks += [(order[known], stored)] if known.any() else []
        missing = order[~known]
    chunks = _chunks(missing, spelled.str.len_bytes().to_numpy()[missing])
    with progress("Scoring", len(missing)) as advance:
        fresh = spread(answer, (distinct[rows] for rows in chunks), networks)
        for answers, rows in zip(fresh, chunks, strict=True):
            if setting:
                shelf.put(digests[rows], answers)
            blocks.append((rows, answers))
            advance(len(rows))
    rows, answers = (np.concatenate(column) for column in zip(*blocks, strict=True))
    return answers[np.argsort(rows)[place]]


def _chunks(rows: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    chunk = np.cumsum(sizes + _ROW_BYTES, dtype=np.int64) // _CHUNK_BYTES
    return np.split(rows, np.flatnonzero(np.diff(chunk)) + 1) if len(rows) else []


def _digests(rows: pl.Series) -> np.ndarray:
    """128 bits a row that are the same on every machine and in every release of Polars."""
    sha256 = hashlib.sha256
    joined = b"".join([sha256(row).digest()[:16] for row in rows.cast(pl.Binary).to_list()])
    return np.frombuffer(joined, "V16")
