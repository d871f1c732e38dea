import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from gazekey.continuous import filters


@given(st.integers(0, 2**32), st.sampled_from([0, 1, 2, 7, 300, 9000]), st.integers(1, 41))
def test_each_filter_gives_scipys_result(seed, length, size):
    chance = np.random.default_rng(seed)
    pairs = chance.normal(size=(length, 2))
    line, gaps = pairs[:, 0], np.where(chance.random((length, 1)) < 0.01, np.nan, pairs)
    for radius in (None, size // 4):
        ours, theirs = (
            each.gaussian_filter1d(gaps, size / 9, 0, radius=radius) for each in (filters, ndimage)
        )
        np.testing.assert_allclose(ours, theirs, atol=1e-12)
    for values in (line, line > 1.5):
        assert np.array_equal(filters.maximum_filter1d(values, size), ndimage.maximum_filter1d(values, size))
    if length > size:
        assert np.array_equal(filters.median_filter(line, size), ndimage.median_filter(line, size))
    if length:
        places = chance.uniform(-50, length + 50, (20, 5))
        theirs = ndimage.map_coordinates(line, [places], mode="nearest")
        np.testing.assert_allclose(filters.cubic_spline(line, places), theirs, atol=1e-5)
