"""Pairs of posts that may be copies, found by MinHash without comparing all pairs."""

import numpy as np
import polars as pl

_HASHES = 192
_CHUNK = 2_000
_HANGUL_FROM = 0x1100
_LEAST_OVERLAP = 0.1
_LEAST_SHARED_BYTES = 24
_SURE_OVERLAP = 0.75
"""Texts of like length that overlap this much are far above the BLEU of an edited copy."""
_SURE_BYTES = 66  # Shorter ones may share only a stock phrase.
_MERGE_FROM = 20_000


def wordings(texts: pl.Series) -> pl.Series:
    """Each text's words alone; null where too short for a repeat to be more than a stock phrase."""
    words = (
        texts.str.head(600)
        .str.to_lowercase()
        .str.replace_all(r"https?://\S+|[@#]\w+", " ")
        .str.replace_all(r"[^a-z0-9가-힣]+", " ")
        .str.strip_chars()
    )
    hangul = (words.str.len_bytes() - words.str.len_chars()) // 2
    long = (hangul >= 20) | (words.str.count_matches(" ", literal=True) >= 9)
    return pl.select(wording=pl.when(long).then(words)).to_series()


def candidate_pairs(texts: pl.Series) -> pl.DataFrame:
    """`first`, `second`, `overlap` (about the part of their runs of letters in common), `sure`.

    Texts that agree in a band of two hashes are paired with their neighbour in that band only, so
    a campaign of any size costs pairs in proportion to its size, not to its square.
    """
    letters = texts.str.replace_all(" ", "", literal=True)
    signatures = np.vstack(
        [_signatures(letters.slice(at, _CHUNK)) for at in range(0, len(texts), _CHUNK)]
    )
    bands = signatures.view(np.uint32)
    sizes = letters.str.len_bytes().to_numpy()
    found, group, unmerged = [], np.arange(len(texts)), []
    for band in range(bands.shape[1]):
        # Ties are ordered by the next band, which puts the likest texts side by side.
        order = np.argsort(bands[:, band].astype(np.uint64) << 32 | bands[:, band - 1])
        at = np.flatnonzero((np.diff(bands[order, band]) == 0) & (np.diff(group[order]) != 0))
        first, second = np.sort([order[at], order[at + 1]], axis=0).astype(np.uint32)
        overlap = (signatures[first] == signatures[second]).mean(axis=1, dtype=np.float32)
        shorter, longer = np.sort([sizes[first], sizes[second]], axis=0)
        sure = (overlap >= _SURE_OVERLAP) & (shorter >= np.maximum(0.8 * longer, _SURE_BYTES))
        pairs = pl.DataFrame({"first": first, "second": second, "overlap": overlap, "sure": sure})
        shared = overlap / (1 + overlap) * (shorter + longer)
        found.append(pairs.filter((overlap >= _LEAST_OVERLAP) & (shared >= _LEAST_SHARED_BYTES)))
        unmerged.append(found[-1].filter("sure")["first", "second"].to_numpy())
        if sum(map(len, unmerged)) > _MERGE_FROM:
            group, unmerged = _merged(group, np.concatenate(unmerged)), []
    return pl.concat(found).unique().sort("overlap", "first", "second", descending=True)


def _merged(group: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Texts that sure pairs link already need no more pairs, of which they would get hundreds."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs), bool), group[pairs.T]), shape=(len(group),) * 2)
    return connected_components(links, directed=False)[1][group]


def _signatures(letters: pl.Series) -> np.ndarray:
    """The least hash of each text's runs of three Hangul letters, or of seven Latin ones."""
    lengths = letters.str.len_chars().to_numpy().astype(np.int64) + 1
    codes = np.frombuffer(("\0".join(letters) + "\0" * 7).encode("utf-32-le"), np.uint32)
    size = int(lengths.sum())
    starts = np.cumsum(lengths) - lengths
    left = np.repeat(starts + lengths - 1, lengths) - np.arange(size)
    width = np.where(codes[:size] >= _HANGUL_FROM, 3, 7)
    runs = np.zeros(size, np.uint32)
    for offset in range(7):
        runs = np.where(offset < width, runs * 0x9E3779B1 + codes[offset : offset + size], runs)
    # A run that would reach into the next text repeats its text's first run instead.
    runs = np.where(left >= width, runs, np.repeat(runs[starts], lengths))
    runs = (runs ^ runs >> 15) * 0x85EBCA6B
    runs ^= runs >> 13
    multipliers = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | 1
    least = [np.minimum.reduceat(runs * multiplier, starts) for multiplier in multipliers]
    return np.stack(least, axis=1).astype(np.uint16)
