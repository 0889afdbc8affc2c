"""Fits the shipped prior for Korean petitions.

python -m yeoron.training.petitions ../shared/data/petitions/ko_titles.parquet OUT
"""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import typer
from safetensors.numpy import save_file

from yeoron.model_folder import CARD, saving_model
from yeoron.petitions import prior
from yeoron.petitions.grams import Vocabulary, count_grams
from yeoron.petitions.ridge import ridge
from yeoron.petitions.table import open_petitions

_NEW_RULES = date(2019, 4, 1)
"""From this day, a petition needed 100 signatures to be listed."""
_UNTIL = date(2019, 12, 1)
"""Petitions opened before this day had closed before 2020, where the measured ones begin."""
_CARD = """# The prior for Korean petitions

Three ridge regressions from the hashed character 1- to 3-grams of a title to the logarithm of its
signatures, in int8. `yeoron petitions fit` gives their scores to its own regression as columns, and
learns from the user's petitions how far to trust them. They never set a count of signatures.

| regression | Blue House petitions | target |
|---|---|---|
| 1 | {early:,}, from December 2018 to March 2019 | all counts |
| 2 | the same | only how far a count passes 32 |
| 3 | {late:,}, from the second half of 2019, when listing needed 100 signatures | all counts |

The titles and counts come from choi-jiwoo/21-1-data-analytics-in-R (MIT licence), which does not
cover the rights of the petitions' writers. The weights hold no text. They reflect what that
platform's visitors signed in those months, its campaigns included, and not a petition's merit.

```sh
python -m yeoron.training.petitions ../shared/data/petitions/ko_titles.parquet \\
    src/yeoron/weights/petitions
```
"""


def main(titles: Path, output: Path) -> None:
    table = open_petitions(titles)
    petitions = table.texts().with_columns(table.days("date"), table.signatures())
    petitions = petitions.filter(pl.col("title").is_not_null(), pl.col("date") < _UNTIL)
    counts = count_grams(petitions["title"])
    words = Vocabulary.of(counts)
    grams, logs = words.rows(counts), np.log1p(petitions["signatures"].to_numpy())
    early = (petitions["date"] < _NEW_RULES).to_numpy()
    columns = []
    for rows, target, penalty in ((early, logs, 3), (early, logs.clip(3.5), 6), (~early, logs, 3)):
        no_columns = np.empty((rows.sum(), 0), np.float32)
        weights = ridge(grams[rows], no_columns, target[rows], penalty)[0]
        columns.append((weights * 127 / np.abs(weights).max()).round().astype(np.int8))
    with saving_model(output, prior.KIND, {"until": _UNTIL.isoformat()}) as folder:
        arrays = {"buckets": words.buckets, "weights": np.column_stack(columns)}
        save_file(arrays, folder / prior.FILE)
        card = _CARD.format(early=early.sum(), late=(~early).sum())
        (folder / CARD).write_text(card, encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
