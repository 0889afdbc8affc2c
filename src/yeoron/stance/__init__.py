"""For or against a named target, and shares that allow for the model's errors."""

from yeoron.stance.assessment import Assessment, assess
from yeoron.stance.correction import Correction
from yeoron.stance.labels import labelled_targets
from yeoron.stance.model import open_stance_model
from yeoron.stance.scale import STANCE

__all__ = ["STANCE", "Assessment", "Correction", "assess", "labelled_targets", "open_stance_model"]
