"""What debiasing learns from a file's words, and the change that it then makes to any of them."""

from dataclasses import dataclass

import numpy as np

from yeoron.bias.vectors import definitional, geometry
from yeoron.bias.vectors.definitional import TAUGHT_ON, Vocabulary
from yeoron.bias.vectors.leace import Eraser, fit_eraser
from yeoron.bias.vectors.lexicon import Lexicon
from yeoron.bias.vectors.words import Words
from yeoron.errors import YeoronError
from yeoron.progress import log

METHODS = ("hard", "leace")
ROLES = ("neutralized", "definitional", "listed", "equalized")
_FEWEST_NEUTRAL = 2


@dataclass(frozen=True)
class Plan:
    subspace: np.ndarray
    explained: float
    """The share of the pairs' differences that lies in the subspace."""
    pairs: np.ndarray
    roles: np.ndarray
    """Each word's place in `ROLES`."""
    equalized: tuple[np.ndarray, np.ndarray]
    """Rows, and their new vectors."""
    eraser: Eraser
    f1: float | None

    def apply(self, method: str, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """New vectors for the words in `rows`, from their old unit `vectors`."""
        moved, roles = vectors.copy(), self.roles[rows]
        neutral = (roles == 0) & vectors.any(axis=1)
        if method == "hard":
            moved[neutral] = geometry.neutralize(vectors[neutral], self.subspace)
        else:  # LEACE leaves every word at the mean's lean, so all are shifted alike to none.
            moved[neutral] = geometry.outside(self.eraser(vectors[neutral]), self.subspace)
        paired = roles == ROLES.index("equalized")
        moved[paired] = self.equalized[1][np.searchsorted(self.equalized[0], rows[paired])]
        return moved


def make_plan(matrix: np.ndarray, lexicon: Lexicon, words: Words, size: int, folds: int) -> Plan:
    pairs = lexicon.pairs(words.pairs)
    if not len(pairs):
        example = f", such as {'/'.join(words.pairs[0])}" if words.pairs else ""
        raise YeoronError(
            f"it has vectors for none of the pairs{example}. Check --lang, or give --pairs."
        )
    if len(pairs) < len(words.pairs):
        log.info(f"{len(pairs)} of the {len(words.pairs)} pairs have vectors.")
    subspace, explained = geometry.find_subspace(matrix, pairs, size)
    listed = lexicon.forms(words.listed)
    roles, f1 = np.zeros(len(matrix), np.int8), None
    roles[listed] = ROLES.index("listed")
    unlisted = np.flatnonzero(roles == 0)
    if min(len(listed), len(unlisted)) >= definitional.FEWEST_EXAMPLES:
        vocabulary = Vocabulary(matrix, lexicon.keys, pairs, size)
        found, f1 = definitional.find_definitional(vocabulary, listed, unlisted, folds)
        roles[np.setdiff1d(found, lexicon.forms(words.neutral))] = ROLES.index("definitional")
    else:
        log.info("Too few words to learn which are definitional, so only the listed ones are kept.")
    every_pair = lexicon.paired_forms(words.pairs + words.equalize)
    equalized = geometry.equalize(matrix, every_pair, subspace)
    roles[equalized[0]] = ROLES.index("equalized")
    neutral = matrix[np.flatnonzero(roles == 0)[:TAUGHT_ON]]
    if len(neutral) < _FEWEST_NEUTRAL:
        raise YeoronError(
            "nearly all of its words are definitional, so there is none to neutralize."
        )
    eraser = fit_eraser(neutral, neutral @ subspace)
    return Plan(subspace, explained, pairs, roles, equalized, eraser, f1)
