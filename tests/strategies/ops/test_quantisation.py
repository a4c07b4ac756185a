"""Quantisation and float8."""

import ml_dtypes
import numpy as np
import pytest

from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation, is_valid, is_well_typed

inf, nan = np.inf, np.nan
E4M3, E5M2 = "float8_e4m3fn", "float8_e5m2"
LEVELS = {"scale": 0.5, "zero_point": 1, "quant_min": 0, "quant_max": 3}


def result(case, **conventions):
    return Expectation(case, conventions).outputs[0]


def tensor(dtype, values):
    return Tensor(dtype, np.array(values, "float32" if "float" in dtype else dtype))


@pytest.mark.parametrize(
    ("dtype", "saturates", "right"),
    [
        (E4M3, False, [1, 1.25, 448, nan, nan, nan, nan]),
        (E4M3, True, [1, 1.25, 448, 448, -448, 448, nan]),
        (E5M2, False, [1, 1.25, 448, 448, -inf, inf, nan]),
        (E5M2, True, [1, 1.25, 448, 448, -57344, 57344, nan]),
    ],
)
def test_a_cast_to_float8_rounds_to_even_and_overflows_by_its_rule(call, dtype, saturates, right):
    found = result(
        call("cast", x=[1.0625, 1.1875, 464, 465, -1e6, inf, nan], dtype=dtype), saturates=saturates
    )
    np.testing.assert_array_equal(found.value, right)
    assert (found.dtype, found.error) == (dtype, None)


def test_only_a_tie_in_float32_leaves_a_float64_two_neighbours(call):
    found = result(call("cast", "float64", x=[1.0625 + 1e-12, 1.07], dtype=E4M3))
    assert found.error.tolist() == [0.125, 0]
    assert found.value[0] in (1, 1.125) and found.value[1] == 1.125


@pytest.mark.parametrize("dtype", [E4M3, E5M2])
def test_every_float8_widens_exactly(call, dtype):
    values = np.arange(256, dtype="uint8").view(getattr(ml_dtypes, dtype)).astype("float32")
    found = result(call("cast", dtype, x=values, dtype="float16"))
    np.testing.assert_array_equal(found.value, values)
    assert found.error is None


def test_other_ops_take_no_float8(call):
    assert not is_well_typed(call("zeros", shape=(1,), dtype=E4M3))
    assert not is_well_typed(call("neg", E4M3, x=[1]))


def test_scaled_mm_scales_rows_and_columns_before_its_bias(call):
    scales = {"scale_a": tensor("float32", [[1], [10]]), "scale_b": tensor("float32", [[0.5]])}
    case = call(
        "scaled_mm", E4M3, x=[[1, 2], [3, 4]], other=[[2], [1]], bias=tensor("float32", [1]), **scales
    ).changed({"out_dtype": "float32"})
    assert result(case).value.tolist() == [[3], [51]]
    assert np.all(result(case).radius < 1e-4)


def test_int_mm_sums_in_int32(call):
    found = result(call("int_mm", "uint8", x=[[255, 255]], other=tensor("int8", [[-128], [-128]])))
    assert (found.dtype, found.value.tolist(), found.error) == ("int32", [[-65280]], None)


def test_an_int4_weight_is_centred_on_eight(call):
    weight = tensor("int32", [[9] * 32 + [0] * 32])
    case = call(
        "weight_int4pack_mm",
        x=np.ones((1, 64)),
        weight=weight,
        group_size=32,
        scales_and_zeros=[[[2, 1]], [[1, 0]]],
    )
    assert result(case).value.tolist() == [[32 * 3 - 32 * 8]]


def test_quantising_saturates_and_takes_ties_to_even(call):
    case = call(
        "quantize_per_tensor", x=[0.25, 0.75, 0.3, 1e30, -inf, nan], scale=0.5, zero_point=1, dtype="uint8"
    )
    assert result(case).value[:5].tolist() == [1, 3, 2, 255, 0]
    assert result(case).error.tolist() == [0, 0, 0, 0, 0, inf]
    assert result(case, any_tie=True).error.tolist() == [1, 1, 0, 0, 0, inf]


def test_each_channel_has_its_own_grid(call):
    grid = {"scales": tensor("float32", [1, 0.25]), "zero_points": [0, 10], "axis": 1}
    assert result(call("quantize_per_channel", x=[[3, 3]], **grid)).value.tolist() == [[3, 22]]
    assert result(call("dequantize_per_channel", "int8", x=[[3, 22]], **grid)).value.tolist() == [[3, 3]]


def test_a_fake_quantisation_passes_the_gradient_until_it_clamps(call):
    case = call("fake_quantize_per_tensor_affine", upstream=(1,), x=[-0.8, -0.7, 0.3, 1.2, 1.3], **LEVELS)
    assert result(case).value.tolist() == [-0.5, -0.5, 0.5, 1, 1]
    gradient, by_range = (Expectation(case, {"by_range": flag}).gradients["x"] for flag in (False, True))
    assert (gradient.value.tolist(), by_range.value.tolist()) == ([0, 1, 1, 1, 0], [0, 0, 1, 0, 0])
    assert not np.any(gradient.radius) and not np.any(by_range.radius)


@pytest.mark.parametrize("change", [{"scale": 0.0}, {"zero_point": 4}, {"quant_min": 5}])
def test_a_grid_must_make_sense(call, change):
    assert not is_valid(call("fake_quantize_per_tensor_affine", x=[1], **LEVELS | change))
