import pytest

from fuzzops.core import axes
from fuzzops.core.axes import Axis


def test_a_shape_is_read_as_jaxtyping_reads_it():
    assert axes.parsed(" *batch #H rows=3 2*D {k}+1 _ ", "x") == (
        Axis("batch", is_variadic=True),
        Axis("H", may_be_one=True),
        Axis("3"),
        Axis("2*D"),
        Axis("k+1"),
        Axis("x_axis_5"),
    )
    assert axes.parsed("... D", "x")[0].is_variadic
    assert axes.parsed("", "x") == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("B, D", "by spaces"),
        ("B (S", "'\\(S' is neither"),
        ("B * D", "is no axis"),
        ("*a *b", "only one part"),
        ("-1 D", "negative"),
        ("1.5", "neither"),
        ("2**D", "neither"),
        ("open('x')", "neither"),
        ("D.real", "neither"),
        (3, "must be a string"),
    ],
)
def test_a_wrong_shape_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        axes.parsed(text, "x")


@pytest.mark.parametrize(
    ("equations", "listed", "lengths"),
    [
        ([("H*G", 6), ("H", 3)], {}, {"H": 3, "G": 2}),
        ([("H*D", 384)], {"D": (5, 128)}, {"D": 128, "H": 3}),
        ([("S-T", 2), ("S", 7)], {}, {"S": 7, "T": 5}),
        ([("D//2", 3), ("D", 7)], {}, {"D": 7}),
        ([("2*D", 7)], {}, None),
        ([("D", 3), ("D", 4)], {}, None),
        ([("D", 3)], {"D": (4, 8)}, None),
    ],
)
def test_lengths_follow_from_shapes(equations, listed, lengths):
    assert axes.solved(equations, {}, listed) == lengths
