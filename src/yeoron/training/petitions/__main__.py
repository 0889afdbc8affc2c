"""Rebuilds the shipped weights: `python -m yeoron.training.petitions PUBLIC_DATA data`."""

import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl
import typer
from safetensors.numpy import save

from yeoron.model_folder import CARD, SHIPPED, saving_model
from yeoron.petitions import prior, rater
from yeoron.petitions.openings import openings
from yeoron.petitions.storing import flatten
from yeoron.petitions.table import open_petitions, whole_texts
from yeoron.training.petitions.nouns import learn_nouns
from yeoron.training.petitions.pieces import learn_pieces
from yeoron.training.petitions.prior import learn_prior
from yeoron.training.petitions.rater import learn_rater

_TEST_BEGINS = date(2020, 7, 1)


def real(public: Path, name: str) -> pl.DataFrame:
    """The petitions as a fit reads them, with their `id` and `signatures`."""
    rows = pl.read_parquet(public / "petitions" / f"{name}.parquet")
    rows = rows.filter(pl.col("date") < _TEST_BEGINS)
    petitions = open_petitions(rows).petitions().hstack(rows.select("id", "signatures"))
    return petitions.drop_nulls("title")


def rated_petitions(public: Path, own: Path) -> pl.DataFrame:
    ratings = pl.read_csv(own / "ko_petition_ratings.csv", schema_overrides={"id": pl.String})
    parts = [
        real(public, name).join(ratings.filter(source=source), "id")
        for source, name in {"text": "ko_2020", "title": "ko_titles"}.items()
    ]
    return pl.concat(parts).drop("signatures").sort("date", "key", "id")


def main(public: Path, own: Path, output: Path = SHIPPED / "petitions") -> None:
    rated, is_whole = rated_petitions(public, own), pl.col("source") == "text"
    nouns = learn_nouns(whole_texts(rated.filter(is_whole)), whole_texts(rated.filter(~is_whole)))
    learned = learn_rater(rated, nouns, learn_pieces(openings(rated.filter(is_whole))))
    files = {
        prior.FILE: learn_prior(real(public, "ko_titles")),
        rater.FILE: flatten(replace(learned, opening=None), "rater"),
        rater.OPENING_FILE: flatten(learned.opening, "rater.opening"),
    }
    with saving_model(output, prior.KIND, {}) as folder:
        for name, arrays in files.items():
            (folder / name).write_bytes(save(arrays))
        shutil.copyfile(Path(__file__).with_name(CARD), folder / CARD)


if __name__ == "__main__":
    typer.run(main)
