"""Right values of the pointwise ops of several operands, and of their type promotion."""

import numpy as np
import pytest

from fuzzops.adapters.paddle import ADAPTER as PADDLE
from fuzzops.checks.compare import compare
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import dtypes
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation, is_valid

inf, nan, pi = np.inf, np.nan, np.pi


def tensor(dtype, values):
    return Tensor(dtype, dtypes.convert(values, dtype))


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("sub", {"x": 2, "other": [3], "alpha": 4}, [-10]),
        ("sub", {"x": [0], "other": [1], "of": "uint8"}, [255]),
        ("mul", {"x": [1j], "other": [1 + 1j], "of": "complex64"}, [-1 + 1j]),
        ("div", {"x": [2], "other": [1 + 1j], "of": "complex64"}, [1 - 1j]),
        ("floor_divide", {"x": [-7, 7], "other": -2, "of": "int8"}, [3, -4]),
        ("fmod", {"x": [1e37, -7, 7], "other": [2**-10, 3, -3]}, [0, -1, 1]),
        ("remainder", {"x": [-(2**31)], "other": [-1], "of": "int32"}, [0]),
        ("pow", {"x": [nan, 1, -2, -2, -inf], "other": [0, nan, 3, 0.5, 0.5]}, [1, 1, -8, nan, inf]),
        ("pow", {"x": 3, "other": [39], "of": "int64"}, [3**39]),
        ("minimum", {"x": [1, nan], "other": [2, 0]}, [1, nan]),
        ("fmax", {"x": [1, nan, nan], "other": [2, 0, nan]}, [2, 0, nan]),
        ("atan2", {"x": [0.0, -0.0, inf], "other": [-1, -1, inf]}, [pi, -pi, pi / 4]),
        ("hypot", {"x": [3 * 2.0**100, inf], "other": [2.0**102, nan]}, [5 * 2.0**100, inf]),
        ("copysign", {"x": [2, -3], "other": [-0.0, 0.0]}, [-2, 3]),
        (
            "nextafter",
            {"x": [1, 1, 0, inf], "other": [2, 0, -1, 0], "of": "bfloat16"},
            [1 + 2**-7, 1 - 2**-8, -(2.0**-133), dtypes.FORMATS["bfloat16"].max],
        ),
        ("heaviside", {"x": [-1, 0, 1], "other": [7]}, [0, 7, 1]),
        ("ldexp", {"x": [2.0**-100], "other": tensor("int32", [200])}, [2.0**100]),
        ("logaddexp", {"x": [-inf, 1, inf], "other": [-inf, 1, inf]}, [-inf, 1 + np.log(2), inf]),
        ("xlogy", {"x": [0, 0, 2], "other": [0, nan, 4]}, [0, nan, np.log(16)]),
        ("gcd", {"x": [-6, 0], "other": [-(2**63), 0], "of": "int64"}, [2, 0]),
        ("lcm", {"x": [2**30, -4], "other": [2**29, 6], "of": "int32"}, [2**30, 12]),
        ("lerp", {"x": [1], "end": [5], "weight": 1.5}, [7]),
        ("addcmul", {"x": [1], "tensor1": [2], "tensor2": [3], "value": 4}, [25]),
        ("addcdiv", {"x": [1], "tensor1": [3], "tensor2": [2], "value": 4}, [7]),
        ("clamp", {"x": [0, 9, nan], "min": 3, "max": 2}, [2, 2, nan]),
        ("clamp", {"x": [0, inf], "min": [1]}, [1, inf]),
        ("scale", {"x": [1], "scale": 2, "bias": 3, "bias_after_scale": False}, [8]),
        ("add_n", {"inputs": ([2**53], [1], [2]), "of": "int64"}, [2**53 + 3]),
        ("eq", {"x": [1e-9, nan, 0.0], "other": [0, nan, -0.0]}, [False, False, True]),
        ("ge", {"x": [nan, 1], "other": 1}, [False, True]),
        ("isclose", {"x": [0, inf, 1, 2], "other": [inf, inf, 2, 1], "rtol": 0.5, "atol": 0}, [0, 1, 1, 0]),
        ("allclose", {"x": [1, 2], "other": [2, 1], "rtol": 0.5, "atol": 0}, False),
        ("allclose", {"x": [nan, 2], "other": [nan, 2], "equal_nan": True}, True),
        ("equal", {"x": [1], "other": [[1]]}, False),
        ("logical_xor", {"x": [nan, 2], "other": [0, 3]}, [True, False]),
        ("bitwise_xor", {"x": [-1], "other": 5, "of": "int8"}, [-6]),
        ("bitwise_left_shift", {"x": [3], "other": 7, "of": "int8"}, [-128]),
        ("bitwise_right_shift", {"x": [-8], "other": 1, "of": "int8"}, [-4]),
        ("bitwise_right_shift", {"x": [-8], "other": 1, "logical": True, "of": "int8"}, [124]),
    ],
)
def test_right_values(call, op, args, expected):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert result.shape == np.shape(expected)
    if result.is_float:
        np.testing.assert_allclose(result.value, expected, rtol=1e-14)
    else:
        np.testing.assert_array_equal(result.value, expected)
    assert result.error is None or np.isfinite(result.error).all()


@pytest.mark.parametrize(
    ("op", "x", "other", "dtype"),
    [
        ("add", tensor("uint8", [1]), tensor("int8", [1]), "int16"),
        ("add", tensor("float16", [1]), tensor("bfloat16", [1]), "float32"),
        ("add", tensor("int64", [1]), tensor("float16", [1]), "float16"),
        ("add", tensor("float16", [1]), tensor("float64", 1), "float16"),
        ("add", tensor("float16", 1), tensor("float64", 1), "float64"),
        ("add", tensor("int32", [1]), tensor("float64", 1), "float64"),
        ("add", tensor("float64", [1]), tensor("complex64", [1]), "complex128"),
        ("add", tensor("float32", [1]), tensor("complex128", 1), "complex64"),
        ("mul", tensor("int8", [1]), 0.5, "float32"),
        ("mul", 2, tensor("bool", [1]), "int64"),
        ("div", tensor("int64", [1]), 2, "float32"),
    ],
)
def test_promotion(call, op, x, other, dtype):
    assert Expectation(call(op, x=x, other=other), {}).outputs[0].dtype == dtype


@pytest.mark.parametrize(
    ("op", "args", "name", "expected"),
    [
        ("pow", {"x": [0, 0, -2], "other": [0, 1, 3]}, "x", [0, 1, 12]),
        ("pow", {"x": [0], "other": [2]}, "other", [0]),
        ("ldexp", {"x": [1], "other": tensor("int64", [-3])}, "x", [1 / 8]),
        ("atan2", {"x": [0], "other": tensor("uint8", [128])}, "x", [1 / 128]),
        ("fmax", {"x": [nan, 1], "other": [0, nan]}, "x", [0, 1]),
        ("clamp", {"x": [0, 2, 4], "min": [1], "max": [3]}, "max", [1]),
        ("lerp", {"x": [1], "end": [5], "weight": [0.5]}, "weight", [4]),
    ],
)
def test_right_gradients(call, op, args, name, expected):
    gradient = Expectation(call(op, upstream=(1,), **args), {}).gradients[name]
    assert gradient.value.tolist() == expected
    assert np.all(gradient.radius < 1e-4)


def test_a_number_may_be_compared_rounded_or_not(call):
    (result,) = Expectation(call("eq", x=[0.1, 0.2], other=0.1), {}).outputs
    verdicts = [compare(0, result, tensor("bool", answer)) for answer in ([1, 0], [0, 0], [1, 1])]
    assert verdicts[:2] == [True, False]
    assert verdicts[2].wrong.tolist() == [False, True]


def test_the_gradient_of_a_promoted_operand_may_be_summed_in_its_own_dtype(call):
    case = call("add", x=[1], other=tensor("float64", [1, 1]), upstream=(1.1, -1.1))
    gradient = Expectation(case, {}).gradients["x"]
    assert gradient.value.tolist() == [0]
    assert 1e-7 < gradient.radius[0] < 1e-5


@pytest.mark.parametrize(
    ("op", "args", "answer", "wrong"),
    [
        ("sub", {"x": [1], "other": tensor("float16", [0.1]), "alpha": 3}, 0.7001953, 0.71),
        ("hypot", {"x": [1], "other": tensor("float16", [0.43])}, 1.08855, 1.1),
    ],
)
def test_a_narrow_operand_may_be_promoted_late(call, op, args, answer, wrong):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert compare(0, result, tensor("float32", [answer])) is True
    assert compare(0, result, tensor("float32", [wrong])).wrong.all()


def test_only_backward_of_atan2_may_promote_late(call):
    expected = Expectation(call("atan2", x=[0.1], other=tensor("float16", [0.43]), upstream=(1,)), {})
    assert expected.outputs[0].radius < 1e-6
    assert compare("x", expected.gradients["x"], tensor("float32", [2.2068775])) is True


@pytest.mark.parametrize(
    ("x", "dtype", "other", "answers"),
    [(nan, "float64", 1e-200, (nan, 1)), (-0.0, "int64", -(2**53) - 1, (-inf, inf))],
)
def test_an_exponent_may_be_rounded_to_the_dtype_of_the_result(call, x, dtype, other, answers):
    (result,) = Expectation(call("pow", x=[x], other=tensor(dtype, other)), {}).outputs
    assert [compare(0, result, tensor("float32", [answer])) in (True, False) for answer in answers] == [
        True
    ] * 2


def test_rounding_may_make_an_exponent_whole(call):
    def radius(exponent):
        return Expectation(call("pow", x=[-1], other=exponent, of="float16"), {}).outputs[0].radius

    assert np.isinf(radius(-2680.558))
    assert np.isfinite(radius(0.1))


def test_an_empty_sum_may_meet_an_infinite_factor(call):
    case = call("addcmul", x=np.zeros(0), tensor1=[1], tensor2=[inf], upstream=(1,))
    assert np.isinf(Expectation(case, {}).gradients["tensor1"].radius).all()
    for other, judged in ((nan, False), (2, True)):
        gradient = Expectation(call("hypot", x=np.zeros(0), other=[other], upstream=(1,)), {}).gradients[
            "other"
        ]
        assert (gradient.value.tolist(), np.isfinite(gradient.radius).all()) == ([0], judged)


def test_paddle_s_clip_keeps_the_dtype_of_x(call):
    case = call("clamp", x=tensor("int32", 3), max=tensor("int64", 1))
    (result,) = Expectation(case, PADDLE.reference_kwargs(case)).outputs
    assert (result.dtype, result.value) == ("int32", 1)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("add", {"x": 1, "other": 2}),
        ("add", {"x": tensor("uint32", [1]), "other": tensor("int32", [1])}),
        ("bitwise_and", {"x": [1], "other": 0.5, "of": "int32"}),
        ("fmod", {"x": [1], "other": 0, "of": "int32"}),
        ("clamp", {"x": [1]}),
        ("add_n", {"inputs": ([1], [1, 2])}),
    ],
)
def test_invalid_calls(call, op, args):
    assert not is_valid(call(op, **args))


def test_the_smallest_integer_as_an_exponent(call):
    case = call("pow", x=[-inf, -1], other=tensor("int64", [-(2**63)]), upstream=(1,))
    expected = Expectation(case, {}, Outcome())
    assert expected.outputs[0].value.tolist() == [0, 1]
    assert expected.gradients["x"].value[1] == 2**63


def test_a_bfloat16_operand_underflows_in_a_float16_result(call):
    case = call("hypot", x=tensor("bfloat16", 1e-8), other=tensor("float16", [0.0]))
    (result,) = Expectation(case, {}).outputs
    assert result.dtype == "float16"
    assert result.value[0] <= result.radius[0] < 1e-6


@pytest.mark.parametrize(
    ("op", "x", "other", "slope"),
    [
        ("hypot", [6e-8], 1e-5, 6e-3),
        ("hypot", [300], 1e5, 3e-3),
        ("atan2", [300], [1e3], 9.17e-4),
        ("pow", [1.0], 1e5, 99840),
    ],
)
def test_a_backward_that_meets_bfloat16_may_have_the_range_of_float16(call, op, x, other, slope):
    """Each has a step that leaves the range of float16, and not that of bfloat16."""
    other = tensor("bfloat16", other)
    mixed, alike = (
        Expectation(call(op, dtype, (0.4,), x=x, other=other), {}).gradients["x"]
        for dtype in ("float16", "bfloat16")
    )
    assert mixed.value == pytest.approx([0.4 * slope], rel=0.02)
    assert not isinstance(compare("x", mixed, tensor("float16", [0])), Mismatch)
    assert compare("x", alike, tensor("bfloat16", [0])).wrong.all()


def test_a_backward_that_meets_bfloat16_is_bounded_within_the_range_of_float16(call):
    case = call("hypot", "float16", (1,), x=[3], other=tensor("bfloat16", 4))
    gradient = Expectation(case, {}).gradients["x"]
    assert compare("x", gradient, tensor("float16", [0.6])) is True
    assert compare("x", gradient, tensor("float16", [0.7])).wrong.all()
