"""Where the models' work is done: once for each text, on this machine or on a cluster."""

from yeoron.engine.scoring import scored_once
from yeoron.engine.setting import spread, working

__all__ = ["scored_once", "spread", "working"]
