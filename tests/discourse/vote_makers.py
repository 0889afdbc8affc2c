import numpy as np
import polars as pl


def planted(sizes=(40, 25), items=24, seed=0, seen=0.8, loyalty=0.92):
    """A wide table and each person's camp. All agree with item 0, and all reject item 1."""
    rng = np.random.default_rng(seed)
    camp = np.repeat(range(len(sizes)), sizes)
    lines = np.where((np.arange(items) % len(sizes)) == np.arange(len(sizes))[:, None], 1, -1)
    lines[:, :2] = 1, -1
    cells = lines[camp] * np.where(rng.random((len(camp), items)) < loyalty, 1.0, -1.0)
    cells[rng.random(cells.shape) < 0.05] = 0
    cells[rng.random(cells.shape) > seen] = np.nan
    table = pl.DataFrame(cells, [f"bill {n}" for n in range(items)], orient="row")
    names = pl.Series("participant", [f"member_{n:04}" for n in range(len(camp))])
    return table.fill_nan(None).cast(pl.Int8).insert_column(0, names), camp


def long_of(wide):
    return wide.unpivot(index="participant", variable_name="item", value_name="vote").drop_nulls()
