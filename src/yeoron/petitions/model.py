"""A fitted model of signatures. It holds all that it needs, so later releases answer alike."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save

from yeoron.model_folder import CARD, PAGE, ModelFolder, open_model, saving_model
from yeoron.petitions.rater import Rater
from yeoron.petitions.scorer import Scorer
from yeoron.petitions.storing import flatten, rebuild
from yeoron.sentiment.distinct import once_each
from yeoron.sentiment.encoder import Encoder

KIND = "petitions"
_ARRAYS = "model.safetensors"


@dataclass(frozen=True)
class TitleEncoder:
    """One language's encoder: the shipped one during a fit, and then the model's own copy."""

    folder: ModelFolder
    name: str

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.folder, self.name)

    def meaning(self, titles: pl.Series) -> np.ndarray:
        return once_each(titles, lambda distinct: self._encoder.run(distinct, "pooled"))

    def copy_to(self, path: Path) -> None:
        for file in (f"{self.name}.onnx", f"{self.name}.tokenizer.json"):
            shutil.copyfile(self.folder.path / file, path / file)


def meaning_of(titles: pl.Series, encoder: TitleEncoder | None) -> np.ndarray:
    return encoder.meaning(titles) if encoder else np.empty((len(titles), 0), np.float32)


@dataclass(frozen=True, repr=False)
class PetitionModel:
    fitted_on: dict[str, Any]
    """The file's name, platform, language, days, petitions used and rows left out."""
    scorers: dict[str, Scorer]
    """`title` for petitions without a text and, if the table had texts, `text` for the rest."""
    cues: dict[str, str]
    encoder: TitleEncoder | None
    rater: Rater | None
    """Only for Korean."""
    study: dict[str, Any] | None
    """The factors' effects and what each block adds, unless the page was declined."""

    @property
    def record(self) -> dict[str, Any]:
        """How the design did on the table's last quarter, when fitted on earlier petitions."""
        return self.scorers.get("text", self.scorers["title"]).record

    @property
    def effects(self) -> pl.DataFrame:
        """For each factor, the signatures that go with it as a multiple, and its 95% interval."""
        return pl.DataFrame(self.study["effects"] if self.study else [])

    @property
    def blocks(self) -> pl.DataFrame:
        """What the factors explain, as each block is added to those before it."""
        return pl.DataFrame(self.study["blocks"] if self.study else [])

    def page(self, lang: str | None = None) -> str:
        from yeoron.petitions.page import model_page

        return model_page(self, lang)

    def save(self, path: str | Path, lang: str | None = None) -> None:
        """Write a model folder, with its card and, if the factors were studied, its page."""
        from yeoron.petitions.summary import card

        parts = self.scorers | {"rater": self.rater}
        leaves = {k: v for name, part in parts.items() for k, v in flatten(part, name).items()}
        arrays = {name: leaf for name, leaf in leaves.items() if isinstance(leaf, np.ndarray)}
        settings = {
            "fitted_on": self.fitted_on,
            "scorers": list(self.scorers),
            "values": {name: leaf for name, leaf in leaves.items() if name not in arrays},
            "cues": self.cues,
            "encoder": self.encoder and self.encoder.name,
            "study": self.study,
        }
        with saving_model(path, KIND, settings) as folder:
            (folder / _ARRAYS).write_bytes(save(arrays))
            if self.encoder:
                self.encoder.copy_to(folder)
            (folder / CARD).write_text(card(self), encoding="utf-8", errors="replace")
            if self.study:
                (folder / PAGE).write_text(self.page(lang), encoding="utf-8", errors="replace")

    def __repr__(self) -> str:
        from yeoron.petitions.summary import in_brief

        return in_brief(self)


def load_model(path: str | Path) -> PetitionModel:
    """Open a folder that `fit` wrote."""
    folder = open_model(path, KIND)
    settings = folder.settings
    leaves = settings["values"] | load_file(folder.path / _ARRAYS)
    return PetitionModel(
        settings["fitted_on"],
        {name: rebuild(Scorer, name, leaves) for name in settings["scorers"]},
        settings["cues"],
        TitleEncoder(folder, settings["encoder"]) if settings["encoder"] else None,
        rebuild(Rater | None, "rater", leaves),
        settings["study"],
    )
