import numpy as np
import pytest

from fuzzops.core import catalogue
from fuzzops.core.op import Invalid
from fuzzops.reference.ball import Ball, backward


def refer(op, **args):
    with np.errstate(all="ignore"):
        return catalogue.ops()[op].reference(**args)


def floats(values):
    return Ball(np.array(values, float), "float64")


def integers(values):
    return Ball(np.array(values), "int64")


@pytest.fixture
def normal():
    rng = np.random.default_rng(0)

    def tracked(*shape):
        ball = floats(rng.standard_normal(shape))
        ball.tracked = True
        return ball

    return tracked


def assert_pullback(found, result, upstream, inputs):
    expected = backward(result, upstream)
    for gradient, given in zip(found, inputs, strict=True):
        np.testing.assert_allclose(gradient.value, expected[given].value, atol=1e-12)


def test_layer_norm_s_backward_on_its_own_statistics_is_its_gradient(normal):
    g, given = normal(2, 3, 4), {"x": normal(2, 3, 4), "weight": normal(4), "bias": normal(4)}
    result, mean, rstd = refer("native_layer_norm", normalized_shape=(4,), **given)
    saved = {"mean": mean, "rstd": rstd}
    found = refer("native_layer_norm_backward", grad_out=g, normalized_shape=(4,), **saved, **given)
    assert_pullback(found, result, g, given.values())


def test_group_norm_s_backward_on_its_own_statistics_is_its_gradient(normal):
    g, x, weight, bias = normal(2, 6, 3), normal(2, 6, 3), normal(6), normal(6)
    result, mean, rstd = refer("native_group_norm", x=x, weight=weight, bias=bias, group=2)
    found = refer("native_group_norm_backward", grad_out=g, x=x, mean=mean, rstd=rstd, weight=weight, group=2)
    assert_pullback(found, result, g, (x, weight, bias))


def test_batch_norm_s_backward_on_its_own_statistics_is_its_gradient(normal):
    g, x, weight, bias = normal(2, 3, 4), normal(2, 3, 4), normal(3), normal(3)
    result, mean, rstd = refer("native_batch_norm", x=x, weight=weight, bias=bias, training=True)
    saved = {"save_mean": mean, "save_invstd": rstd}
    found = refer("native_batch_norm_backward", grad_out=g, x=x, weight=weight, train=True, **saved)
    assert_pullback(found, result, g, (x, weight, bias))


def test_attention_s_backward_on_its_own_logsumexp_is_its_gradient(normal):
    g, query, key, value = normal(1, 4, 3, 4), normal(1, 4, 3, 4), normal(1, 2, 5, 4), normal(1, 2, 5, 4)
    shared = {"key": key, "value": value, "is_causal": True}
    out = refer("scaled_dot_product_attention", x=query, enable_gqa=True, **shared)
    scores = query.value @ key.value.repeat(2, 1).swapaxes(2, 3) / 2
    saved = {"out": out, "logsumexp": floats(np.log((np.exp(scores) * np.tri(3, 5)).sum(3)))}
    op = "scaled_dot_product_flash_attention_for_cpu_backward"
    found = refer(op, grad_out=g, query=query, dropout_p=0.0, **saved, **shared)
    assert_pullback(found, out, g, (query, key, value))


def test_saved_statistics_are_used_as_they_are_given():
    saved = {"mean": floats([10]), "rstd": floats([2]), "weight": floats([1, 1])}
    given = {"grad_out": floats([1, 3]), "x": floats([0, 1]), "normalized_shape": (2,)}
    (of_weight,) = refer("native_layer_norm_backward", output_mask=(False, True, False), **given, **saved)
    assert of_weight.value.tolist() == [-20, -54]


def test_relu_s_backward_passes_nothing_where_its_result_is_zero():
    gradient = refer("threshold_backward", grad_output=floats([3, 4]), x=floats([0, 1]))
    assert gradient.value.tolist() == [0, 4] and not np.any(gradient.radius)


def test_nll_loss_s_backward_divides_by_the_saved_weight():
    given = {"x": floats(np.zeros((2, 2))), "target": integers([1, -100]), "weight": floats([1, 3])}
    options = {"reduction": 1, "ignore_index": -100, "total_weight": floats(4)}
    gradient = refer("nll_loss_backward", grad_output=floats(2), **given, **options)
    assert gradient.value.tolist() == [[0, -1.5], [0, 0]]


def unpooled(indices):
    window = {"kernel_size": (1, 2), "stride": (1,), "padding": (0,), "dilation": (1,), "ceil_mode": False}
    given = {"grad_output": floats([[[1, 2]]]), "x": floats([[[0, 0, 0]]]), "indices": integers([[indices]])}
    return refer("max_pool2d_with_indices_backward", **given, **window)


def test_overlapping_windows_add_up_at_their_maximum():
    assert unpooled([1, 1]).value.tolist() == [[[0, 3, 0]]]


@pytest.mark.parametrize(("indices", "breach"), [([2, 1], None), ([0, 3], "index")])
def test_only_an_index_outside_the_plane_must_be_rejected(indices, breach):
    with pytest.raises(Invalid) as raised:
        unpooled(indices)
    assert raised.value.breach == breach
