import numpy as np

from fuzzops.reference import noise


def test_opposite_nudges_move_each_finite_element_both_ways():
    values = np.array([*np.linspace(0.1, 9, 50), np.inf])
    up, down = (noise.nudged(values, size, np.random.default_rng(3)) for size in (0.5, -0.5))
    assert set(np.round(up[:-1] / values[:-1], 9)) == {0.5, 1.5}
    np.testing.assert_allclose((up + down) / 2, values)


def test_whole_numbers_and_dtypes_are_kept():
    random = np.random.default_rng(3)
    moved = noise.nudged_fractions(np.array([0, 1, -7, 0.5], "float16"), 0.5, random)
    assert (moved.dtype, moved[:3].tolist(), abs(moved[3] - 0.5)) == ("float16", [0, 1, -7], 0.25)
    assert noise.nudged_fractions(np.array([2**60 + 1]), 0.5, random).tolist() == [2**60 + 1]


def test_distances_of_special_values_and_of_integers():
    first, second = np.array([[np.nan, np.inf, np.nan, np.inf, 1], [np.nan, np.inf, 1, -np.inf, 3]])
    assert noise.distances(first, second).tolist() == [0, 0, np.inf, np.inf, 2]
    assert noise.distances(np.array([0], "uint8"), np.array([255], "uint8")).tolist() == [255]
