import numpy as np

from yeoron.geometry import unit


def test_rows_get_length_one_and_zeros_stay_zeros():
    rows = unit(np.array([[3, -4], [0, 0]], np.float32))
    assert rows.dtype == np.float32
    assert np.allclose(rows, [[0.6, -0.8], [0, 0]])
    assert unit(np.array([0.0, 2.0])).tolist() == [0, 1]
