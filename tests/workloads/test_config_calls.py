"""A config becomes the call that Paddle's script makes, or is refused with the cause."""

import pytest

from fuzzops.workloads import config_calls
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.configs import Config
from fuzzops.workloads.plan import Unmapped


def tensor(*shape, dtype="float32"):
    return Blank(shape, dtype)


def first_call(op, api="", **parameters):
    return next(config_calls.calls(Config(op, parameters, api=api)))[1]


X, IMAGE, LABEL = tensor(2, 3), tensor(2, 3, 4, 5), tensor(2, dtype="int64")
ALL = (None, None, None)
CALLS = [
    (
        "p_norm",
        {"x": X, "porder": 3.0, "axis": -1, "asvector": False},
        "vector_norm",
        {"ord": 3.0, "dim": -1},
    ),
    ("p_norm", {"x": X, "porder": "fro", "axis": -1}, "vector_norm", {"ord": 2}),
    (
        "set_value",
        {"x": tensor(2, 600), "value": tensor(2, 1), "is_tensor_value": True},
        "setitem",
        {"key": (ALL, (10, 500, 2)), "value": tensor(2, 1)},
    ),
    (
        "set_value",
        {"x": tensor(2, 30, 4), "is_tensor_value": False},
        "setitem",
        {"key": (ALL, (0, 20, None), (None, None, 2)), "value": 10000},
    ),
    ("elementwise", {"x": IMAGE, "y": X}, "add", {"other": tensor(2, 3, 1, 1)}),
    ("elementwise", {"x": IMAGE, "y": tensor(3, 5)}, "add", {"other": tensor(3, 1, 5)}),
    ("elementwise", {"x": IMAGE, "y": tensor(4, 1)}, "add", {"other": tensor(4, 1)}),
    ("elementwise", {"x": tensor(3, 3), "y": tensor(3), "axis": -1}, "add", {"other": tensor(3)}),
    ("add", {"x": tensor(3, 3), "y": tensor(3)}, "add", {"other": tensor(3)}),
    ("remainder", {"x": IMAGE, "y": tensor(3), "axis": 1}, "remainder", {"other": tensor(3, 1, 1)}),
    (
        "layer_norm",
        {"x": IMAGE, "epsilon": 0.1},
        "layer_norm",
        {"normalized_shape": (3, 4, 5), "weight": None, "eps": 0.1},
    ),
    (
        "layer_norm",
        {"input": IMAGE, "begin_norm_axis": 2, "scale": True, "shift": False},
        "layer_norm",
        {"weight": tensor(4, 5), "bias": None},
    ),
    ("instance_norm", {"x": IMAGE}, "instance_norm", {"weight": None, "bias": None}),
    (
        "group_norm",
        {"x": IMAGE, "num_groups": 1, "bias": None},
        "group_norm",
        {"weight": tensor(3), "bias": None},
    ),
    (
        "batch_norm",
        {"x": tensor(2, 3, dtype="float16")},
        "batch_norm",
        {"weight": tensor(3), "running_var": tensor(3)},
    ),
    (
        "batch_norm",
        {"input": IMAGE, "data_layout": "NHWC", "is_test": True, "use_global_stats": False},
        "batch_norm",
        {"axis": -1, "training": False, "weight": tensor(5)},
    ),
    ("batch_norm", {"input": IMAGE, "is_test": False, "act": None}, "batch_norm", {"training": True}),
    ("nll_loss", {"input": X, "label": LABEL}, "nll_loss", {"reduction": "none"}),
    (
        "cross_entropy",
        {"input": X, "label": LABEL, "reduction": "sum"},
        "cross_entropy",
        {"reduction": "sum"},
    ),
    ("binary_cross_entropy", {"input": X, "label": X}, "binary_cross_entropy", {"reduction": "none"}),
    (
        "interp_area",
        {"x": IMAGE, "size": [2, 2], "align_corners": True, "interp_mode": "area"},
        "interpolate",
        {"mode": "area", "align_corners": False},
    ),
    (
        "conv2d_transpose",
        {"input": IMAGE, "num_filters": 6, "filter_size": 2, "groups": 3, "use_cudnn": True},
        "conv_transpose2d",
        {"weight": tensor(3, 2, 2, 2)},
    ),
    ("cholesky", {"x": IMAGE}, "cholesky", {"x": tensor(2, 3, 4, 4)}),
    ("expand", {"x": tensor(2, 3, 1), "shape": [3, 7]}, "expand", {"size": (2, 3, 7)}),
    ("einsum", {"equation": "ab,ab->a", "x": X, "y": X}, "einsum", {"y": X, "output": (0,)}),
    ("lerp", {"x": X, "y": X, "w": 0.25}, "lerp", {"weight": 0.25}),
    ("bincount", {"x": LABEL, "w": tensor(2)}, "bincount", {"weights": tensor(2)}),
    ("leaky_relu", {"x": X, "alpha": 0.3}, "leaky_relu", {"negative_slope": 0.3}),
    ("scale", {"x": X, "scale": 2.0, "bias": -1.0}, "scale", {"bias": -1.0}),
    ("logsumexp", {"x": X}, "logsumexp", {"dim": 1}),
    ("remainder", {"x": IMAGE, "y": X}, "remainder", {"other": tensor(2, 3, 1, 1)}),
    ("shard_index", {"input": tensor(2, 1, dtype="int64")}, "shard_index", {"nshards": 100}),
    ("determinant", {"x": tensor(3, 3), "y": X}, "det", {"x": tensor(3, 3)}),
]
REFUSALS = [
    ("p_norm", {"x": X, "asvector": True}, "asvector of paddle.linalg.norm is covered only as False"),
    ("p_norm", {"x": X, "p": 1, "porder": 3}, "p twice"),
    ("reduce", {"x": X, "axis": 0, "dim": 1}, "axis twice"),
    ("set_value", {"x": X}, "is_tensor_value must be"),
    ("set_value", {"x": X, "is_tensor_value": True}, "no value"),
    ("set_value", {"x": X, "is_tensor_value": False, "steps": [2]}, "steps of"),
    ("elementwise", {"x": X, "y": X, "act": "relu"}, "act of paddle.add is covered only as None"),
    ("elementwise", {"x": X, "y": tensor(3), "axis": 2}, "parameter axis"),
    ("elementwise", {"x": X}, "no y"),
    ("matmul", {"x": X, "y": X, "alpha": 0.5}, "alpha of paddle.matmul is covered only as 1"),
    ("relu", {"x": X, "alpha": 1}, "alpha of paddle.nn.functional.relu is not covered"),
    ("cumsum", {"x": X, "reverse": True}, "reverse of"),
    ("max_pool1d", {"x": tensor(2, 3, 4), "kernel_size": 2, "data_format": "NLC"}, "data_format of"),
    ("layer_norm", {"x": X, "normalized_shape": [3], "begin_norm_axis": 0}, "begin_norm_axis of"),
    ("interp_nearest", {"x": IMAGE, "size": [2, 2], "interp_mode": "area"}, "interp_mode contradicts"),
    ("logical", {"x": X, "y": X, "out": X}, "out of"),
    ("abs relu", {"x": X}, "not in the catalogue"),
]


@pytest.mark.parametrize(("op", "parameters", "own_op", "args"), CALLS, ids=[row[0] for row in CALLS])
def test_a_config_is_the_call_of_its_script(op, parameters, own_op, args):
    plan = first_call(op, **parameters)
    assert (plan.op, {name: plan.args[name] for name in args}) == (own_op, args)


@pytest.mark.parametrize("value", [None, 0, X])
@pytest.mark.parametrize(("op", "parameters"), [row[:2] for row in CALLS], ids=[row[0] for row in CALLS])
def test_no_script_drops_an_unknown_parameter(op, parameters, value):
    assert "the parameter colour of" in str(first_call(op, **parameters, colour=value))


@pytest.mark.parametrize(("op", "parameters", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_a_refusal_names_its_cause(op, parameters, cause):
    refusal = first_call(op, **parameters)
    assert isinstance(refusal, Unmapped) and cause in str(refusal)


def test_paddle_api_names_the_function_with_its_module():
    assert (
        first_call("f", "paddle.nn.functional.unfold(x, kernel_sizes)", x=IMAGE, kernel_sizes=2).op
        == "im2col"
    )
    assert first_call("elementwise", "paddle.multiply", x=X, y=tensor(2), axis=0).args["other"] == tensor(
        2, 1
    )
    assert (
        first_call("nll_loss", "paddle.nn.functional.nll_loss", input=X, label=LABEL).args["reduction"]
        == "mean"
    )


@pytest.mark.parametrize(
    ("op", "members"), [("bitwise", "bitwise_and bitwise_or bitwise_xor"), ("reduce_all_any", "all any")]
)
def test_the_families_of_bools(op, members):
    names = "xy" if op == "bitwise" else "x"
    config = Config(op, dict.fromkeys(names, tensor(2, dtype="bool")))
    assert [plan.op for _, plan in config_calls.calls(config)] == members.split()
