"""The words said to move an estimate are those whose loss moves it."""

import re

import numpy as np
import polars as pl
import pytest
from petition_makers import made_up

from yeoron import petitions


@pytest.mark.parametrize("name", ["ko_2020", "uk"])
def test_the_first_word_named_moves_the_estimate_about_as_far_as_any(shared, name):
    table = pl.read_parquet(shared / "data" / "petitions" / f"{name}.parquet")
    table = table.drop_nulls("text").sort("date", "id").drop("status")
    model = petitions.fit(table[:400], page=False)
    drafts = table[400:425].select("title", pl.col("text").str.head(100))
    found = petitions.predict(drafts, model, explain=True)
    named, most = [], []
    for draft in found.iter_rows(named=True):
        words = sorted(set(re.findall(r"[^\W_]{2,}", f"{draft['title']} {draft['text']}".lower())))
        shorter = [
            {part: re.sub(rf"(?i)\b{word}\b", "", draft[part]) for part in ("title", "text")}
            for word in words
        ]
        without = petitions.predict(pl.DataFrame(shorter), model, explain=True)["x_wording"]
        losses = np.log(draft["x_wording"] / without.fill_null(draft["x_wording"]).to_numpy())
        first = (draft[way].split(", ")[0].lower() for way in ("words_up", "words_down"))
        named.append([losses[words.index(word)] if word else 0 for word in first])
        most.append([losses.max(), losses.min()])
    assert np.all(np.sum(named, axis=0) / np.sum(most, axis=0) > 0.75)


def test_words_are_named_for_each_row_whatever_stands_beside_it(model):
    titles = ["동물학대", "가 나 다", "주차 요금"]
    odd = pl.DataFrame({"title": titles, "text": [None, "라 마", None]})
    alone = [petitions.predict(row, model, explain=True) for row in odd.iter_slices(1)]
    mixed = pl.concat([made_up(3, seed=5).select(odd.columns), odd])
    together = petitions.predict(mixed, model, explain=True).tail(3)
    assert together["words_up"].to_list()[:2] == ["동물학대", ""]
    assert together["words_down"][2].startswith(("주차", "요금"))
    for way in ("words_up", "words_down"):
        assert together[way].to_list() == [row[way].item() for row in alone]
