"""The mapping is held to Paddle itself, and to the adapter's spellings."""

import json
from collections import Counter

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.core import catalogue, dtypes
from fuzzops.core.tensor import Tensor
from fuzzops.generate.cases import Generator
from fuzzops.reference.expectation import is_valid
from fuzzops.workloads import apis, call_lines, scaling, values, writing
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import like
from fuzzops.workloads.plan import Plan, Unmapped

# Paddle's call has lost an argument of these, or is that of another op.
NOT_THE_SAME = {
    "empty",
    "argwhere",
    "bias_add",
    "slice",
    "batch_norm",
    "instance_norm",
    "layer_norm",
    "outer",
    "conv1d",
    "conv2d",
    "conv3d",
    "dropout1d",
    "take_along_dim",
    "slice_scatter",
    "histogram",
    "gaussian",
    "istft",
}
# Paddle's form of these is several calls.
NOT_WRITTEN = """cast_scale fused_scale_tril batch_norm_relu uniform histogramdd segment_reduce sum_to_size
    as_strided ctc_loss"""
# Their spellings call bare kernels, with arguments that they make.
KERNEL_FAMILIES = ("backward", "optimiser", "recurrent", "quantisation")

# Each is made as it is written, and must give what the reference gives for the call that it becomes.
CALLS = """
Tensor.__rsub__(T[3], 2)
reshape(T[2, 3, 4], list[0, -1])
tile(T[2, 3], list[2])
split(T[2, 9], list[2, -1, 3], 1)
slice(T[4, 5, 6], list[2, -3], list[1, -3], list[1000, -1])
crop(T[4, 5], list[2, -1], list[1, 2])
cumsum(T[2, 3])
sum(T[2, 3], list[])
std(T[4, 3], 0, False)
median(T[4, 3], 0)
linalg.norm(T[2, 3, 4], 1, 1)
cross(T[2, 3, 3], T[2, 3, 3])
tensordot(T[2, 3, 4], T[4, 3, 4], list[list[1, 2], list[1]])
einsum("Ab,bc", T[2, 3], T[3, 4])
F.linear(T[2, 3], T[3, 4], T[4])
F.pad(T[2, 3], list[1, 0, 0, 2])
F.pad(T[1, 3, 3, 4], list[1, 0, 0, 2], "reflect", data_format="NHWC")
F.conv2d(T[1, 5, 5, 2], T[3, 2, 3, 3], None, 2, "SAME", data_format="NHWC")
F.conv2d(T[1, 2, 5, 5], T[3, 2, 3, 3], padding=list[list[0, 0], list[0, 0], list[1, 1], list[2, 2]])
F.conv2d_transpose(T[1, 2, 3, 3], T[2, 1, 3, 3], None, 2, 1, 0, 2, 1, list[8, 7])
F.conv1d_transpose(T[1, 2, 3], T[2, 1, 3], None, 2, 1, 1, 2, 1)
F.avg_pool1d(T[1, 2, 7], 3, 2, 1, False, True)
F.avg_pool2d(T[1, 6, 5, 2], 3, 2, 1, data_format="NHWC")
F.unfold(T[1, 2, 5, 5], 2, 1, list[1, 0, 1, 0])
F.layer_norm(T[2, 3, 4], list[3, 4], T[12], T[12])
F.thresholded_relu(T[9])
median(T[4, 3], dim=0)
divide(T[5], T[5], "floor")
mean(T[2, 3], 0, False, "float64")
linalg.norm(T[2, 3], 3, 1, False, None, "float64")
unsqueeze(T[2, 3], list[0, -1, 2])
msort(T[4, 3])
matrix_transpose(T[2, 3, 4])
Tensor.repeat(T[2, 3], 2, 1, 2)
increment(T[1], 2.5)
F.zeropad2d(T[1, 2, 3, 3], list[1, 0, 0, 2])
compat.F.pad(T[2, 3], list[1, 0, 0, 2])
slice_scatter(T[4, 6], T[2, 2], list[1, 0], list[1, 0], list[5, 2], list[2, 1])
incubate.F.fused_linear(T[2, 3], T[4, 3], None, True)
nanmedian(T[4, 3], 0)
linalg.cov(T[5, 3], False, False)
linalg.norm(T[2, 3, 4], 1, list[2, 0])
F.dropout(T[2, 3], 0.25, None, False, False, "downscale_in_infer")
"""
AS_WRITTEN = """
import functools, json, sys
import numpy as np, paddle
from fuzzops.reference.expectation import Expectation
from fuzzops.workloads import apis, call_lines, values
from fuzzops.workloads.api_call import Blank

for line in sys.argv[1:]:
    call = call_lines.parse(line)
    case = values.filled(plan := apis.mapped(call), np.random.default_rng(0))
    memories = (tensor.storage() for tensor in case.tensors.values())
    args = [paddle.to_tensor(next(memories).reshape(e.shape)) if type(e) is Blank else e for e in call.args]
    result = functools.reduce(getattr, call.api.split(".")[1:], paddle)(*args, **call.keywords)
    result = result[0] if isinstance(result, tuple) else result
    actual = (result[1] if isinstance(result, list) else result).numpy()
    expected = Expectation(case, {}).outputs[isinstance(result, list)].value
    expected = np.moveaxis(expected, 1, -1) if "NHWC" in line else expected
    print(json.dumps([line, actual.shape == expected.shape and np.allclose(actual, expected, atol=1e-5)]))
"""


def line(short):
    text = short.replace("F.", "nn.functional.").replace("T[", "Tensor([")
    parts = text.split("Tensor([")
    return "paddle." + "Tensor([".join(
        [parts[0], *(part.replace("]", '],"float32")', 1) for part in parts[1:])]
    )


def plan(short):
    return apis.mapped(call_lines.parse(line(short)))


def test_a_call_means_what_paddle_makes_of_it(project):
    project.write("as_written.py", AS_WRITTEN)
    lines = list(map(line, CALLS.strip().splitlines()))
    done = project(*lines, module="as_written")
    assert list(map(json.loads, done.stdout.splitlines())) == [[line, True] for line in lines], done.stderr


def test_a_weight_with_only_an_offset_comes_back_contiguous(call):
    case = call("linear", x=[[1, 2]], weight=Tensor("float32", np.ones((3, 2), "float32"), (2, 1), 4))
    back = apis.mapped(call_lines.parse(call_lines.write(writing.api_call_of(case)[0])))
    assert back.args["weight"] == Plan.of(case).args["weight"]


def test_the_cases_of_every_op_come_back_from_paddle_s_form():
    adapter, ways = registry.adapter("paddle"), Counter()
    for name, op in catalogue.ops().items():
        if op.family in KERNEL_FAMILIES:
            continue
        rng = np.random.default_rng(list(name.encode()))
        for case in Generator(op, dtypes.ALL, rng, 0).cases(6, fills=1):
            try:
                call = writing.api_call_of(case)[0]
            except Unmapped:
                ways["gap" if adapter.gap(case) else name] += 1
                continue
            if name not in NOT_THE_SAME:
                back, own = apis.mapped(call_lines.parse(call_lines.write(call))).args, Plan.of(case).args
                assert [n for n in own if own[n] != back[n] and own[n] == own[n]] == [], name
                ways["back"] += 1
    assert ways.keys() == {"back", "gap", *NOT_WRITTEN.split()}
    assert ways["back"] > 1500


def test_the_values_suit_the_calls_of_nearly_every_op():
    rng, valid = np.random.default_rng(0), Counter()
    for op in catalogue.ops().values():
        for case in Generator(op, dtypes.ALL, rng, 0).cases(4, fills=1):
            valid[is_valid(values.filled(Plan.of(case), rng))] += 1
    assert valid[False] < valid[True] / 50


@pytest.mark.parametrize(
    "call",
    [
        "F.conv2d(T[16, 256, 56, 56], T[256, 8, 3, 3], groups=32)",
        "reshape(T[4096, 513, 19], list[2101248, 19])",
        "split(T[64, 35, 15000], 35, 1)",
        "F.layer_norm(T[8, 500, 7000], list[500, 7000], T[3500000])",
        "matmul(T[16, 35, 15000], T[15000, 100000])",
    ],
)
def test_a_large_call_has_a_valid_small_version(call):
    smaller = list(scaling.smaller(plan(call), 2**16))
    assert all(plan.largest <= 2**16 for plan in smaller)
    assert any(is_valid(values.filled(plan, np.random.default_rng(0))) for plan in smaller)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("reshape(T[4], T[2])", "given as a tensor"),
        ("F.conv2d(T[1, 1, 4, 4], T[1, 1, 2, 2], padding=list[1, 0, 0, 0])", "differs on the two sides"),
        ("abs(T[1], colour=1)", "the argument colour of paddle.abs"),
        ("take_along_axis(T[1, 3], T[4, 2], 1)", "broadcasts to its index"),
        ("diag(T[2], 0, 9)", "another padding_value"),
        ("abs(T[2], out=T[3])", "out of paddle.abs is covered only as None"),
        ("linalg.norm(T[2], 2, 0, False, T[1])", "out of paddle.linalg.norm"),
        ("abs(T[2], 'a', 'b')", "too many arguments"),
        ("sum(T[2, 3], 0, axis=1)", "axis twice"),
        ("sum(T[2, 3], dim=0, axis=1)", "axis twice"),
        ("gather(T[2, 3], T[2, 3], axis=0, dim=1)", "both axis and dim"),
        ("argmax(T[2], dtype='float32')", "another dtype"),
        ("var(T[4], unbiased=True, correction=2)", "both unbiased and correction"),
        ("median(T[4], mode='max')", "another mode"),
        ("linalg.norm(T[2, 3, 4], 'fro', list[0, 1, 2])", "up to two axes"),
        ("F.gelu(T[2], 'sigmoid')", "another approximate"),
        ("F.avg_pool1d(T[1, 1, 4], 2, exclusive='False')", "argument exclusive"),
        ("F.interpolate(T[1, 1, 4], 2, align_corners=T[1])", "argument align_corners"),
        ("F.conv2d(T[1, 1, 4, 4], T[1, 1, 2, 2], data_format='NHCW')", "argument data_format"),
        ("F.conv2d(T[1, 1, 4, 4], T[1, 1, 2, 2], data_format='NLC')", "another rank"),
        ("F.max_pool2d(T[1, 1, 4, 4], 2, 2, [[0, 0], [1, 1], [0, 0], [0, 0]])", "the batch or the channels"),
        ("F.conv1d_transpose(T[1, 1, 4], T[1, 1, 2], None, 2, 0, 1, output_size=8)", "output_padding"),
        ("F.instance_norm(T[2, 4, 4, 3], data_format='NHWC')", "another data_format"),
        ("F.softmax_with_cross_entropy(T[2, 3], T[2, 3], True, return_softmax=True)", "return_softmax"),
        ("F.cross_entropy(T[2, 3], T[2, 5])", "several classes"),
        ("F.cross_entropy(T[2, 3], T[2, 3], soft_label=True, axis=2)", "axis that the tensor lacks"),
        ("F.linear(T[2, 3], T[3, 4, 5])", "do not fit"),
        (
            "F.scaled_dot_product_attention(T[1, 3, 4, 8], T[1, 3, 2, 8], T[1, 3, 2, 8], enable_gqa=False)",
            "only with enable_gqa",
        ),
        ("slice(T[4, 5], [2], [0], [1])", "axis that the tensor lacks"),
        ("slice(T[4, 5], [1, -1], [0, 1], [1, 2])", "same axis twice"),
        ("Tensor.__getitem__(T[4, 5], [0, slice(1, 2)])", "array of integers"),
        ("put_along_axis(T[2, 3], T[2, 3], T[5], 0)", "do not broadcast"),
        ("put_along_axis(T[2, 3], T[2, 3], 0.0, 0, 'mul')", "a number for its values"),
    ],
)
def test_a_call_that_would_mean_something_else_is_not_taken(call, reason):
    with pytest.raises(Unmapped, match=reason):
        plan(call)


@pytest.mark.parametrize(
    ("call", "planned"),
    [
        ("abs(T[2], name='a', out=None, device='cpu')", "abs(x=float32[2])"),
        ("add(T[2], T[2], None)", "add(x=float32[2], other=float32[2])"),
        ("add(T[2], T[2], alpha=2)", "add(x=float32[2], other=float32[2], alpha=2)"),
        (
            "linalg.norm(T[2], 3, 0, False, None, 'float64')",
            "vector_norm(x=float32[2], ord=3, dim=0, dtype='float64')",
        ),
        ("median(T[4, 3], dim=0)", "median(x=float32[4, 3], dim=0)"),
    ],
)
def test_an_argument_goes_to_the_parameter_that_paddle_gives_it(call, planned):
    assert str(plan(call)) == planned


def test_an_argument_that_the_op_lacks_is_not_dropped():
    with pytest.raises(Unmapped, match="abs is not covered with alpha"):
        like("abs", "x alpha=1").build(x=Blank((2,), "float32"), alpha=2)


def test_an_infinite_fill_of_integers_is_kept():
    assert (
        apis.mapped(call_lines.parse('paddle.full_like(Tensor([2],"int32"), math.inf, )')).args["fill_value"]
        == np.inf
    )
