"""For or against a named target, and shares that allow for the model's errors."""

from yeoron.series.scale import STANCE
from yeoron.stance.assessment import Assessment, assess
from yeoron.stance.correction import Correction
from yeoron.stance.labels import labelled_targets
from yeoron.stance.model import open_stance_model
from yeoron.stance.sample import label

__all__ = [
    "STANCE",
    "Assessment",
    "Correction",
    "assess",
    "label",
    "labelled_targets",
    "open_stance_model",
]
