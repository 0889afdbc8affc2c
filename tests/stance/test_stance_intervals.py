import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yeoron.sentiment.model import softmax
from yeoron.stance import STANCE
from yeoron.stance.correction import from_sample
from yeoron.stance.powered import powered_shares


def collection(size, skill, shares=(0.15, 0.6, 0.25), seed=0):
    """True answers, and a model's probabilities that lean to the first label."""
    random = np.random.default_rng(seed)
    truth = np.eye(3)[random.choice(3, size, p=shares)]
    return truth, softmax(skill * truth + random.normal(size=(size, 3)) + [1, 0, 0])


def estimate(truth, p, drawn, weights=None):
    rest = (p.sum(axis=0) - p[drawn].sum(axis=0)) / max(1, len(p) - len(drawn))
    weights = np.ones(len(drawn)) if weights is None else weights
    return powered_shares(truth[drawn], p[drawn], rest, len(p), weights)


@pytest.mark.parametrize(
    ("size", "labels", "skill", "shares"),
    [
        (5_000, 100, 2.5, (0.15, 0.6, 0.25)),
        (220, 100, 2.5, (0.15, 0.6, 0.25)),
        (5_000, 40, 2.5, (0.03, 0.87, 0.1)),
        (5_000, 100, 0, (0.4, 0.4, 0.2)),
    ],
)
def test_intervals_hold_the_truth_and_beat_the_labels_alone(size, labels, skill, shares):
    truth, p = collection(size, skill, shares)
    random, true, held, ratios = np.random.default_rng(1), truth.mean(axis=0), [], []
    for _ in range(500):
        drawn = random.choice(size, labels, replace=False)
        found, alone = estimate(truth, p, drawn), estimate(truth, 0 * p, drawn)
        lead = from_sample(STANCE, found, p).lead
        held.append(
            [
                *((found.low <= true) & (true <= found.high)),
                lead["low"] <= true[0] - true[1] <= lead["high"],
            ]
        )
        ratios.append((found.high - found.low).sum() / (alone.high - alone.low).sum())
    assert np.mean(held, axis=0).min() >= 0.93
    assert np.mean(ratios) < (1.001 if not skill else 0.9 if labels >= 100 else 0.97)


def test_agrees_with_ppi_python():
    ppi = pytest.importorskip("ppi_py")
    # With two classes, our one factor for all labels is the one that PPI++ tunes.
    truth, p = collection(200_000, 1.0, (0.4, 0.6, 0))
    p = p[:, 0] / p[:, :2].sum(axis=1)
    found = estimate(truth[:, :2], np.column_stack([p, 1 - p]), np.arange(2_000))
    theirs = (truth[:2_000, 0], p[:2_000], p[2_000:])
    low, high = ppi.ppi_mean_ci(*theirs, alpha=0.05)
    assert found.shares[0] == pytest.approx(ppi.ppi_mean_pointestimate(*theirs)[0], abs=0.001)
    assert (found.low[0], found.high[0]) == pytest.approx((low[0], high[0]), abs=0.001)


def test_weights_undo_an_uneven_draw():
    truth, p = collection(200_000, 1.0)
    chance = np.where(truth[:, 0] == 1, 0.15, 0.03)
    drawn = np.flatnonzero(np.random.default_rng(7).random(len(p)) < chance)
    found = estimate(truth, p, drawn, 1 / chance[drawn])
    assert found.shares == pytest.approx(truth.mean(axis=0), abs=0.015)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(1, 60), st.integers(0, 60), st.floats(-3, 6), st.integers(0, 99))
def test_shares_add_up_and_lie_in_their_intervals(labels, more, skill, seed):
    truth, p = collection(labels + more, skill, seed=seed)
    found = estimate(truth, p, np.arange(labels))
    assert found.shares.sum() == pytest.approx(1)
    assert ((found.low >= 0) & (found.low <= found.shares) & (found.high <= 1)).all()
    assert (found.shares <= found.high).all()
    if not more:
        assert found.high == pytest.approx(truth.mean(axis=0), abs=1e-4)
