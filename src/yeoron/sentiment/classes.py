"""The classes of two-, three- and five-class models, and how they fold into each other."""

import numpy as np

TONES = ["negative", "neutral", "positive"]
LEVELS = ["very negative", *TONES, "very positive"]
CLASSES = {2: ["negative", "positive"], 3: TONES, 5: LEVELS}


def fold_label(label: str, classes: list[str]) -> str | None:
    """Return the class that holds `label`, or None where the classes have no neutral."""
    return next((name for name in (label, label.removeprefix("very ")) if name in classes), None)


def fold(probabilities: np.ndarray, labels: list[str], classes: list[str]) -> np.ndarray:
    """Restate a model's probabilities over other classes."""
    holds = np.array([[fold_label(label, classes) == name for name in classes] for label in labels])
    folded = probabilities @ holds
    return folded / folded.sum(axis=1, keepdims=True)
