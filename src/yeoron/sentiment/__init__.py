"""Posts to tone."""

from yeoron.sentiment.by_segment import sentences
from yeoron.sentiment.evaluation import Evaluation, evaluate
from yeoron.sentiment.model import open_tone_model
from yeoron.sentiment.scoring import embed, score

__all__ = ["Evaluation", "embed", "evaluate", "open_tone_model", "score", "sentences"]
