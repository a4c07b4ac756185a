"""The general rules, which read the configs that no script is listed for."""

import numpy as np
import pytest

from fuzzops.reference.expectation import is_valid
from fuzzops.workloads import apis, configs, values
from fuzzops.workloads.operator_names import function_name
from fuzzops.workloads.plan import Unmapped

from .test_config_calls import IMAGE, LABEL, X, first_call, tensor

INDEX = tensor(4, dtype="int32")
CALLS = [
    (
        "elementwise_floordiv",
        {"x": IMAGE, "y": tensor(3), "axis": 1},
        "floor_divide",
        {"other": tensor(3, 1, 1)},
    ),
    ("reduce_prod", {"input": X, "dim": [1], "keep_dim": True}, "prod", {"dim": 1, "keepdim": True}),
    ("hard_swish", {"x": X, "threshold": 6.0, "scale": 6.0, "offset": 3.0}, "hardswish", {}),
    ("sum", {"x": [X, X]}, "add_n", {"inputs": (X, X)}),
    ("unfold", {"x": IMAGE, "kernel_size": 2, "stride": 2}, "im2col", {"stride": (2, 2)}),
    ("cosine_similarity", {"x": X, "y": tensor(1, 3)}, "cosine_similarity", {"x": X, "other": tensor(1, 3)}),
    ("meshgrid", {"y": tensor(3), "x": tensor(2)}, "meshgrid", {"tensors": (tensor(2), tensor(3))}),
    ("index_sample", {"x": X, "ids": tensor(2, 1, dtype="int64")}, "gather", {"dim": 1}),
    (
        "lookup_table_v2",
        {"input": LABEL, "size": [7, 3], "is_sparse": False},
        "embedding",
        {"weight": tensor(7, 3)},
    ),
    (
        "pad2d",
        {"input": IMAGE, "paddings": [1, 2, 3, 0], "mode": "edge"},
        "pad",
        {"pad": (3, 0, 1, 2), "mode": "replicate"},
    ),
    ("pad2d", {"x": IMAGE, "pad": [1, 2, 3, 0]}, "pad", {"pad": (1, 2, 3, 0)}),
    (
        "pool2d",
        {"input": IMAGE, "pool_type": "avg", "pool_size": [-1, -1], "global_pooling": True},
        "avg_pool2d",
        {"kernel_size": (4, 5)},
    ),
    (
        "bilinear_interp_v2",
        {"input": IMAGE, "out_shape": [8, 8]},
        "interpolate",
        {"mode": "bilinear", "align_corners": True},
    ),
    ("lrn", {"input": IMAGE, "n": 3, "alpha": 0.5}, "local_response_norm", {"size": 3, "alpha": 1.5}),
    ("mul", {"x": IMAGE, "y": tensor(20, 7), "x_num_col_dims": 2}, "mm", {"x": tensor(6, 20)}),
    (
        "conv2d",
        {"input": IMAGE, "num_filters": 6, "filter_size": 2, "groups": 3},
        "conv2d",
        {"weight": tensor(6, 1, 2, 2)},
    ),
    ("sync_batch_norm", {"x": X}, "batch_norm", {"training": True}),
    ("dropout", {"x": X, "p": 0.1, "mode": "upscale_in_train", "axis": None}, "dropout", {"p": 0.1}),
    (
        "dropout",
        {"x": X, "dropout_prob": 0.1, "is_test": True},
        "dropout_nd",
        {"training": False, "upscale": False},
    ),
    ("uniform_random", {"shape": [2, 3], "seed": 7}, "uniform", {"x": X, "low": -1.0}),
    ("gaussian_random", {"shape": [2], "mean": 1.0, "std": 2.0}, "gaussian", {"mean": 1.0, "std": 2.0}),
    (
        "scatter",
        {"x": X, "index": INDEX, "updates": tensor(4, 3), "overwrite": False},
        "scatter_reduce",
        {"include_self": False},
    ),
    (
        "segment_pool",
        {"x": tensor(50, 2), "segment_ids": tensor(50, dtype="int32")},
        "segment_reduce",
        {"lengths": (20, 20, 10)},
    ),
    (
        "graph_send_recv",
        {"x": X, "src_index": INDEX, "dst_index": INDEX, "pool_type": "max"},
        "send_u_recv",
        {"reduce_op": "max"},
    ),
    (
        "roi_align",
        {"x": IMAGE, "boxes": tensor(5, 4), "boxes_num": tensor(2, dtype="int32"), "output_size": 2},
        "roi_align",
        {"aligned": True},
    ),
    (
        "adamw",
        {"param": X, "learning_rate": 0.1, "weight_decay": 0.2},
        "adamw",
        {"lr": 0.1, "weight_decay": 0.2, "exp_avg": X},
    ),
    (
        "gru",
        {"inputs": tensor(2, 5, 3), "hidden_size": 4, "num_layers": 2, "direction": "bidirect"},
        "gru",
        {"hx": tensor(4, 2, 4)},
    ),
    (
        "fused_rotary_position_embedding",
        {"q": tensor(1, 3, 2, 4), "k": tensor(1, 3, 1, 4)},
        "rotary_embedding",
        {"num_heads": 3},
    ),
]
REFUSALS = [
    ("cond", {"input": tensor(1), "x": X, "y": X}, "cond"),
    ("where", {"x": X, "a": X, "b": X}, "the parameter a"),
    ("clip", {"x": X, "mi": 0.0}, "the parameter mi"),
    ("add", {"x": X, "out": X}, "out of paddle.add"),
    ("hard_swish", {"x": X, "offset": 2.0}, "offset of paddle.nn.functional.hardswish is covered only as 3"),
    ("nearest_interp", {"input": IMAGE, "scale": 2.0, "align_corners": True}, "align_corners"),
    ("max_pool2d", {"x": IMAGE, "pool_size": 2, "pool_type": "avg"}, "pool_type contradicts"),
    ("adam", {"x": X}, "no param"),
    ("lstm", {"inputs": tensor(2, 5, 3), "hidden_size": 4, "initial_states": X}, "initial states"),
]


@pytest.mark.parametrize(("op", "parameters", "own_op", "args"), CALLS, ids=[row[0] for row in CALLS])
def test_a_config_is_a_valid_call_of_the_function_that_it_names(op, parameters, own_op, args):
    plan = first_call(op, **parameters)
    assert (plan.op, {name: plan.args[name] for name in args}) == (own_op, args)
    assert is_valid(values.filled(plan, np.random.default_rng(0)))
    assert isinstance(first_call(op, **parameters, colour=X), Unmapped)


@pytest.mark.parametrize(("op", "parameters", "cause"), REFUSALS, ids=[row[0] for row in REFUSALS])
def test_what_has_two_readings_or_another_meaning_is_refused(op, parameters, cause):
    refusal = first_call(op, **parameters)
    assert isinstance(refusal, Unmapped) and cause in str(refusal)


def test_a_name_that_only_looks_like_an_older_one_stays():
    assert list(map(function_name, ("reshape2", "atan2", "log2", "reduce_as"))) == [
        "reshape",
        "atan2",
        "log2",
        "reduce_as",
    ]


def test_a_function_keeps_the_name_of_its_own_module():
    assert apis.full_names("conv2d") == ["paddle.nn.functional.conv2d"]
    assert apis.full_name("bernoulli_") == "paddle.bernoulli_"


def test_a_shape_may_lack_its_last_bracket():
    text = '{"op": "abs", "param_info": {"x": {"type": "Variable", "dtype": "float32", "shape": "[-1L, 3L"}}}'
    assert next(configs.parse(text, 2))[1].parameters == {"x": X}
