from datetime import date

import pytest
from petition_makers import made_up

from yeoron import petitions


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("petitions") / "model"
    petitions.fit(made_up(400), folder, platform="시험 게시판")
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return petitions.load_model(model_folder)


@pytest.fixture(scope="session")
def later():
    return made_up(300, seed=1, start=date(2021, 5, 15))
