"""Finding listed words among a file's, whatever their letter case, particle or tag."""

import numpy as np
import polars as pl

from yeoron.bias.particles import attach

_PARTICLES = (
    "은 이 을 과 이랑 이나 이라 이라는 이라고 이다 아 "
    "의 도 만 에게 한테 께 께서 에 보다 처럼 들 들은 들이 들을 들과 들의 들도 들만 들에게 들한테"
)


class Lexicon:
    def __init__(self, words: list[str]) -> None:
        self.words = pl.Series("word", words)
        self._written = self.words.str.normalize("NFC")
        # Korean vectors are often of tagged morphemes, such as 여자/NNG.
        bare = self._written.str.replace(r"(\p{Hangul})(?:/|__\d*/?)[A-Za-z]+$", "$1")
        self.keys = bare.str.replace_all(" ", "_").str.to_lowercase()
        self._bare = bare.str.replace_all(" ", "_")

    def rows(self, words: list[str]) -> np.ndarray:
        """One row for each word that has a vector: as it is spelled, or else in any case."""
        found = self._first(words)
        return np.array(list(dict.fromkeys(found[word] for word in words if word in found)), int)

    def pairs(self, pairs: list[list[str]]) -> np.ndarray:
        found = self._first([word for pair in pairs for word in pair])
        return _both(found, pairs)

    def forms(self, words: list[str]) -> np.ndarray:
        """The rows of every form of these words."""
        keys = [_plain(form).lower() for word in words for form in _inflected(word)]
        return self.keys.is_in(keys).arg_true().to_numpy().astype(int)

    def paired_forms(self, pairs: list[list[str]]) -> np.ndarray:
        """Each pair, and its forms that match: He and She, 아들이 and 딸이."""
        forms = [
            [case(_plain(one)), case(_plain(other))]
            for pair in pairs
            for one, other in zip(*map(_inflected, pair), strict=False)
            for case in (str.lower, str.title, str.upper)
        ]
        found = _places(self._bare, [word for pair in forms for word in pair])
        return np.unique(np.vstack([self.pairs(pairs), _both(found, forms)]), axis=0)

    def _first(self, words: list[str]) -> dict[str, int]:
        plain = [_plain(word) for word in words]
        exact = _places(self._bare, plain) | _places(self._written, plain)
        loose = _places(self.keys, [word.lower() for word in plain])
        rows = (exact.get(word, loose.get(word.lower())) for word in plain)
        return {word: row for word, row in zip(words, rows, strict=True) if row is not None}


def _places(names: pl.Series, wanted: list[str]) -> dict[str, int]:
    rows = names.is_in(pl.Series(wanted, dtype=pl.String).implode()).arg_true().reverse()
    return dict(zip(names.gather(rows), rows, strict=True))


def _both(found: dict[str, int], pairs: list[list[str]]) -> np.ndarray:
    rows = [(found[a], found[b]) for a, b in pairs if a in found and b in found]
    return np.array([pair for pair in rows if pair[0] != pair[1]], int).reshape(-1, 2)


def _plain(word: str) -> str:
    return word.strip().replace(" ", "_")


def _inflected(word: str) -> list[str]:
    # One syllable and a particle is too often another word: 그만, 형도, 딸기.
    if len(word) < 2 or not "가" <= word[-1] <= "힣":
        return [word]
    return [word, *(attach(word, particle) for particle in _PARTICLES.split())]
