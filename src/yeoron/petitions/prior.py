"""Which words drew signatures on earlier Blue House petitions. Each fit weighs this for itself."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from yeoron.model_folder import SHIPPED, open_model
from yeoron.petitions.grams import BUCKETS

KIND = "petition prior"
FILE = "prior.safetensors"


def shipped_weights() -> Path:
    return open_model(SHIPPED / "petitions", KIND).path


def prior_weights(buckets: np.ndarray) -> np.ndarray:
    """For each bucket, its int8 weight in each of the shipped regressions."""
    prior = load_file(shipped_weights() / FILE)
    weights = np.zeros((BUCKETS, prior["weights"].shape[1]), np.int8)
    weights[prior["buckets"]] = prior["weights"]
    return weights[buckets]
