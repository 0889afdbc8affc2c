"""Training the forecaster: from scratch on a collection, or fine-tuned on a user's series."""

from pathlib import Path

import polars as pl

from yeoron.corpus import find_column, read_table
from yeoron.device import training_device
from yeoron.errors import YeoronError
from yeoron.forecasting.table import KINDS, read_series, series_in
from yeoron.model_folder import check_destination
from yeoron.training.forecaster.recipes import fine_tune, pretrain
from yeoron.training.forecaster.sources import from_collection

_OWN = "your series"


def train_forecaster(
    files: list[Path],
    output: Path,
    *,
    kind: str | None = None,
    from_scratch: bool = False,
    steps: int | None = None,
    seed: int = 0,
    device: str | None = None,
) -> bool:
    """Train on tables of series, and say whether a model was written to `output`.

    By default the shipped model is fine-tuned, and kept only if it beats the shipped one on the
    last days, which it never saw. A table may have `kind` and `source` columns of its own.
    """
    if not files:
        raise YeoronError("Name a table of series to train on, with `unique_id`, `ds` and `y`.")
    if (steps is not None and steps < 1) or seed < 0:
        raise YeoronError("--steps must be at least 1, and --seed at least 0.")
    check_destination(output)
    device = training_device(device)
    tables = [_read(Path(file), kind) for file in dict.fromkeys(files)]
    if len(tables) > 1:  # Two files may each have a series called `posts`.
        tables = [t.with_columns(pl.col("unique_id") + f" ({i})") for i, t in enumerate(tables, 1)]
    table = from_collection(pl.concat(tables))
    names = ", ".join(Path(file).name for file in files)
    return (pretrain if from_scratch else fine_tune)(
        table, names, Path(output), steps, seed, device
    )


def _read(file: Path, kind: str | None) -> pl.DataFrame:
    table = read_table(file)
    kinds, source, name = (find_column(table, column) for column in ("kind", "source", "unique_id"))
    if not (kinds and name and set(table[kinds].unique()) <= {*KINDS, "index"}):
        rows = read_series(file, kind)
        kind_of_row = pl.when("is_share").then(pl.lit("share")).otherwise(pl.lit("count"))
        return rows.with_columns(kind=kind_of_row, source=pl.lit(_OWN))
    rows = pl.concat(
        series_in(part, own, str(file)).with_columns(kind=pl.lit(own))
        for (own,), part in table.group_by(kinds, maintain_order=True)
    )
    if rows.select("unique_id", "kind").unique()["unique_id"].is_duplicated().any():
        raise YeoronError(f"{file}: a series has two kinds. Give each its own `unique_id`.")
    sources = table.select(
        unique_id=pl.col(name).cast(pl.String).str.strip_chars(),
        source=pl.col(source).cast(pl.String).fill_null(_OWN) if source else pl.lit(_OWN),
    )
    return rows.join(sources.unique("unique_id", keep="first"), "unique_id", maintain_order="left")
