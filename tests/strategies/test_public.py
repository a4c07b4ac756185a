import math

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops import strategies as fs
from fuzzops.core import dtypes

SEARCH = settings(max_examples=3000, database=None, derandomize=True)
FLOATS = fs.tensors(dtype="float32", shape=(6,), contiguous=True).map(lambda tensor: tensor.values)


@pytest.mark.parametrize(
    ("strategy", "condition", "smallest"),
    [
        (fs.shapes(), lambda shape: True, (1,)),
        (fs.shapes(), lambda shape: not shape, ()),
        (fs.shapes(), lambda shape: 0 in shape, (0,)),
        (fs.shapes(), lambda shape: len(shape) > 6, (1,) * 7),
        (fs.sizes(), lambda size: size > 4096, 4097),
        (fs.sizes(), lambda size: 32 < size < 65 and size % 2, 33),
        (fs.dtypes(), lambda dtype: True, "float32"),
        (fs.dtypes(), lambda dtype: dtype[0] == "u", "uint8"),
        (fs.broadcastable_shapes((2, 3)), lambda shape: True, (2, 3)),
        (fs.diagonals(3, 4), lambda diagonal: True, 0),
        (fs.diagonals(3, 4), lambda diagonal: diagonal < -(2**31), -(2**32)),
        (fs.axes(3), lambda axis: axis < 0, -3),
        (fs.paddings((2, 3)), lambda pad: True, (0, 0)),
        (fs.layouts((2, 3)), lambda layout: True, fs.Layout()),
        (fs.layouts((2, 3)), lambda layout: layout.strides, fs.Layout((1, 2))),
        (fs.layouts((2, 3)), lambda layout: layout.offset, fs.Layout((3, 1), 1)),
        (fs.layouts((2, 3)), lambda layout: 0 in (layout.strides or ()), fs.Layout((0, 1))),
        (fs.scalars("uint8", allow_overflow=True), lambda value: value > 255, 256),
    ],
)
def test_finds_and_shrinks_to(strategy, condition, smallest):
    assert find(strategy, condition, settings=SEARCH) == smallest


@pytest.mark.parametrize(
    ("strategy", "condition"),
    [
        (FLOATS, lambda v: np.isnan(v).sum() == 1),
        (FLOATS, lambda v: np.inf in v and -np.inf in v),
        (FLOATS, lambda v: ((v == 0) & np.signbit(v)).any()),
        (FLOATS, lambda v: ((v > 0) & (v < 1e-38)).any()),
        (FLOATS, lambda v: np.isfinite(v).all() and np.abs(v).max() > 1e30),
        (FLOATS, lambda v: ((v > 87) & (v < 90)).any()),
        (FLOATS, lambda v: 0 < v.astype(float).std() < abs(v.astype(float).mean()) / 1e4),
        (FLOATS, lambda v: len(set(v)) == 1),
        (fs.tensors(dtype="int64", shape=(6,)), lambda t: {-(2**63), -1} <= set(t.values.tolist())),
        (fs.tensors(dtype="int64", shape=(6,)), lambda t: 2**53 + 1 in t.values.tolist()),
        (fs.masks((4, 5)), lambda t: t.shape == (4, 1) and t.values.all()),
        (fs.indices(5, shape=(4,)), lambda t: t.dtype == "int32" and len(set(t.values)) == 1),
        (fs.paddings((4, 4), allow_negative=True), lambda pad: min(pad) < 0),
    ],
)
def test_reaches(strategy, condition):
    with np.errstate(all="ignore"):
        assert condition(find(strategy, condition, settings=SEARCH))


def test_ordinary_values_stay_common():
    ordinary = []

    @settings(max_examples=500)
    @given(FLOATS)
    def collect(values):
        ordinary.append((np.abs(values) < 16).all())

    collect()
    assert np.mean(ordinary) > 0.4


@given(fs.tensors())
def test_a_tensor_has_its_values_in_its_layout(tensor):
    array = tensor.numpy()
    assert array.tobytes() == tensor.values.tobytes() == dtypes.convert(tensor.values, tensor.dtype).tobytes()
    assert tensor.strides in (None, tuple(stride // array.itemsize for stride in array.strides))


@given(st.data(), st.integers(0, 4), st.integers(0, 3), st.integers(3, 300), st.integers(81, 500))
def test_shapes_keep_their_bounds(data, rank, low, high, most):
    shape = data.draw(fs.shapes(min_rank=rank, max_rank=5, min_size=low, max_size=high, max_elements=most))
    assert rank <= len(shape) <= 5
    assert all(low <= size <= high for size in shape)
    assert math.prod(shape) <= most
    assert np.broadcast_shapes(shape, data.draw(fs.broadcastable_shapes(shape))) == shape


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda: fs.shapes(min_rank=3, max_rank=2), "min_rank=3, max_rank=2"),
        (lambda: fs.dtypes(among=["flaot32"]), "Did you mean 'float32'"),
        (lambda: fs.tensors(kinds=["nan"]), "Did you mean 'nans'"),
        (lambda: fs.paddings((3,), mode="reflect"), "needs rank 2 to 5"),
        (lambda: fs.indices(0, shape=(2,)), "size=0"),
    ],
)
def test_bad_arguments_are_named(strategy, message):
    with pytest.raises(InvalidArgument, match=message):
        find(strategy(), lambda _: True)
