import numpy as np
import pytest

from fuzzops.core import features, triggers
from fuzzops.core.tensor import Tensor


@pytest.mark.parametrize(
    ("name", "kind", "implies", "is_edge"),
    [
        ("infinity", "values", "huge values", True),
        ("large values", "values", "", False),
        ("an empty tensor", "other", "", True),
        ("256+ elements", "size", "8+ elements", False),
        ("past 2^31 elements", "other", "", False),
        ("bfloat16", "dtype", "half precision", False),
        ("dtype: float64", "dtype", "", False),
        ("int32 indices", "other", "", False),
        ("gradient of x", "gradient", "", False),
        ("invalid axis", "invalid", "", True),
        ("huge diagonal", "other", "diagonal", True),
        ("negative dim", "other", "dim", False),
        ("mode=reflect", "other", "", False),
    ],
)
def test_the_record_of_a_stored_name(name, kind, implies, is_edge):
    assert features.feature(name)[:4] == (name, kind, implies, is_edge)


@pytest.mark.parametrize(
    ("trigger", "named"),
    [
        ({"infinity", "huge values", "large values"}, ["infinity"]),
        ({"dim", "negative dim", "rank 2+", "gradient of x"}, ["negative dim"]),
        ({"a transposed view", "a strided view", "NaN"}, ["a transposed view", "NaN"]),
    ],
)
def test_a_title_names_only_the_strongest_features(trigger, named):
    assert triggers.notable(frozenset(trigger)) == named


@pytest.mark.parametrize(
    ("strides", "offset", "traits"),
    [
        (None, 0, set()),
        ((3, 1), 2, {"has_offset"}),
        ((0, 1), 0, {"is_expanded"}),
        ((1, 2), 0, {"is_transposed", "is_stepped"}),
        ((6, 2), 0, {"is_stepped", "is_sliced"}),
        ((4, 1), 0, {"is_sliced"}),
    ],
)
def test_the_layout_of_a_tensor(strides, offset, traits):
    layout = features.layout_of(Tensor("float32", np.ones((2, 3), "float32"), strides, offset))
    assert {trait for trait, holds in layout._asdict().items() if holds} == traits
