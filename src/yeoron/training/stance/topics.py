"""Topic vectors for n-grams, from which articles' comments use them (latent semantic analysis)."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import svds

from yeoron.stance.topics import topic_grams
from yeoron.training.rounding import in_int8

WIDTH = 48
COMMENTS_AN_ARTICLE = 40
SAY_OF_HEADLINE = 6


def learn_topics(stream: pl.DataFrame) -> dict[str, np.ndarray]:
    stream = stream.filter(pl.int_range(pl.len()).over("title") < COMMENTS_AN_ARTICLE)
    places = (stream["title"].rank("dense").to_numpy() - 1, np.arange(stream.height))
    comments = vstack([topic_grams(part["text"]) for part in stream.iter_slices(8_192)], "csr")
    counts = csr_array((np.ones(stream.height, np.float32), places)) @ comments
    counts = (counts + SAY_OF_HEADLINE * topic_grams(stream["title"].unique().sort())).tocoo()
    expected = counts.sum(axis=1)[counts.row] * (counts.sum(axis=0)[counts.col] + 10) / counts.sum()
    surprise = np.log(counts.data / expected)
    kept = (surprise > 1) & (counts.data >= 2)
    typical = csr_array((surprise[kept], (counts.row[kept], counts.col[kept])), counts.shape)
    _, strengths, axes = svds(typical, WIDTH + 1, v0=np.ones(min(typical.shape)))
    # The strongest axis only says how common an n-gram is.
    whole, steps = in_int8(axes[np.argsort(-strengths)[1:]])
    return {"topics": whole.T, "topic_steps": steps.T}
