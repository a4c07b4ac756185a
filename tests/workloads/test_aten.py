"""The op that an ATen call becomes gives what torch gave for that call."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.utils._python_dispatch import TorchDispatchMode

from fuzzops.core.case import Case, with_members
from fuzzops.core.op import Unspecified
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation, is_valid
from fuzzops.workloads import aten, scaling, values
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.aten_call import AtenCall
from fuzzops.workloads.plan import Unmapped, plan

from . import write_schemas

ops = torch.ops.aten


class Calls(TorchDispatchMode):
    """Each call, its tensors and its first result. A blank's range holds the number of its tensor."""

    def __init__(self):
        super().__init__()
        self.made = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        arrays, kwargs = [], kwargs or {}

        def described(value):
            if isinstance(value, torch.Tensor):
                arrays.append(value.numpy(force=True).copy())
                return Blank(tuple(value.shape), str(arrays[-1].dtype), range=(len(arrays) - 1,) * 2)
            if isinstance(value, (list, tuple)):
                return tuple(map(described, value))
            return (
                str(value).removeprefix("torch.") if isinstance(value, (torch.dtype, torch.layout)) else value
            )

        call = AtenCall(str(func), described(args), {name: described(v) for name, v in kwargs.items()})
        result = first = func(*args, **kwargs)
        first = args[0] if first is None else first
        first = first[0] if isinstance(first, (list, tuple)) else first
        if isinstance(first, torch.Tensor) and func not in (ops.detach.default, ops.lift_fresh.default):
            self.made.append((call, arrays, first.numpy(force=True).copy()))
        return result


def expected(made, arrays):
    def tensor(blank):
        array = arrays[blank.range[0]].reshape(blank.shape) if blank.range else np.zeros(blank.shape)
        return Tensor(blank.dtype, array.astype(blank.dtype))

    tensors = {name: tensor(blank) for name, blank in made.blanks.items()}
    return Expectation(Case.of(made.op, with_members(made.args, tensors)), {}).outputs[0]


def with_backward(function):
    return lambda x: function(x.requires_grad_()).square().sum().backward()


INDEX, STATISTIC = torch.tensor([1, 0]), torch.rand(4, generator=torch.Generator().manual_seed(0)) + 1
PROGRAMS = {
    "views": lambda x: (x.view(8, -1).t(), x[:, 1:, ::2], x.split([1, 3], 1), x.expand(3, -1, -1, -1, -1)),
    "indexing": lambda x: (x[:, INDEX], x[INDEX, INDEX], x.index_put((INDEX,), x), x.nonzero()),
    "writes": lambda x: (x.clone().copy_(x[0]), x.double().copy_(x), x.clone().fill_(2), x.clone().zero_()),
    "writes by index": lambda x: (x.clone().__setitem__((slice(None), INDEX), x[:, :2]), x.fill_(x.max())),
    "constructors": lambda x: (x.new_full([2], 3), x.new_ones([]), torch.arange(4), torch.scalar_tensor(2)),
    "arithmetic": lambda x: (2 - x, 2**x, x.clamp_min(0.5), x.add_(x, alpha=2), torch.where(x > 0, x, 0.0)),
    "reductions": lambda x: (x.amax(()), x.max(1), x.std(), x.sum(2, True), ops.norm(x, 3, [1], True)),
    "joins": lambda x: (torch.cat([x.new_empty(0), x], 2), F.pad(x.long(), (0, 1), value=-100), x.roll(1)),
    "search": lambda x: torch.searchsorted(x.sort().values, x),
    "fourier": lambda x: torch.fft.irfft2(torch.fft.ifft(torch.fft.rfft2(x, norm="forward"), norm="ortho")),
    "foreach": lambda x: (torch._foreach_addcdiv([x], [x], [x], [0.5]), torch._foreach_norm([x], 1)),
    "convolution": lambda x: (
        F.conv2d(x, x[:, :2], None, 2, 1, groups=2),
        F.conv_transpose1d(x[0], x[1, 0, :, None], None, 2, 0, 1),
    ),
    "pooling": with_backward(
        lambda x: F.avg_pool2d(F.max_pool2d(x, 3, 1, 1), 2) + F.adaptive_avg_pool2d(x, 3)
    ),
    "resizing": lambda x: (
        F.interpolate(x, scale_factor=1.3),
        F.interpolate(x, 4, mode="bicubic", antialias=True),
    ),
    "sampling": lambda x: (
        F.grid_sample(x, x[..., :2], "nearest", "border", True),
        F.pad(x, [1] * 4, "reflect"),
    ),
    "activations": with_backward(lambda x: F.selu(F.gelu(F.silu(x).relu().tanh()).softmax(1).log_softmax(2))),
    "norms": with_backward(
        lambda x: F.layer_norm(F.group_norm(F.batch_norm(x, None, None, training=True), 2), [6])
    ),
    "inference norm": lambda x: ops._native_batch_norm_legit_no_training(
        x, None, None, STATISTIC, STATISTIC, 0.1, 0.5
    ),
    "losses": with_backward(
        lambda x: F.cross_entropy(x[0, 0, :2], INDEX) + F.mse_loss(x, x.exp(), reduction="sum")
    ),
    "embedding": with_backward(
        lambda x: F.embedding(INDEX, x[0, 0], padding_idx=1) + F.embedding(INDEX, x[1, 0])
    ),
    "attention": with_backward(
        lambda x: F.scaled_dot_product_attention(x, x[:, :2], x[:, 2:], enable_gqa=True)
    ),
    "lstm": lambda x: torch.lstm(
        x[0], [x[1, :1, :, :1].clone()] * 2, [x[1, 0, :4], x[1, 1, :4, :1]], False, 1, 0, True, False, False
    ),
    "fused sgd": lambda x: torch._fused_sgd_(
        [x],
        [x.sin()],
        [x.cos()],
        weight_decay=0.1,
        momentum=0.5,
        lr=0.25,
        dampening=0.0,
        nesterov=True,
        maximize=False,
        is_first_step=False,
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_mapped_call_means_what_torch_computed(name):
    x = torch.randn(2, 4, 6, 6, generator=torch.Generator().manual_seed(1))
    with Calls() as calls:
        PROGRAMS[name](x)
    assert calls.made
    for call, arrays, result in calls.made:
        (made,) = aten.mapped(call)
        ball = expected(made, arrays)
        assert ball.shape == result.shape, call
        if not isinstance(ball, Unspecified):
            np.testing.assert_allclose(result, ball.value, 1e-3, 1e-4, err_msg=str(call))


def test_the_schemas_are_those_of_torch():
    assert write_schemas.PATH.read_text() == write_schemas.text(), (
        "run python -m tests.workloads.write_schemas"
    )


def test_every_rule_is_for_an_operator_that_exists():
    names = {
        overload.partition(".")[0].removesuffix("_") for overload in write_schemas.PATH.read_text().split()
    }
    assert {*aten.tensors.RULES, *aten.layers.RULES, *aten.training.RULES} - names == set()


def floats(*shape):
    return Blank(shape, "float32")


def test_a_call_on_lists_gives_its_distinct_members():
    tensors = (floats(2), floats(3), floats(2))
    found = aten.mapped(AtenCall("aten._foreach_mul_.Scalar", (tensors, 0.5), {}))
    assert [str(made) for made in found] == [f"mul(x=float32[{n}], other=0.5) as foreach" for n in (2, 3)]


def test_an_argument_that_the_op_lacks_is_not_dropped():
    index = Blank((2,), "int64")
    with pytest.raises(Unmapped, match="scatter is not covered with reduce"):
        aten.mapped(AtenCall("aten.scatter.reduce", (floats(2), 0, index, floats(2)), {"reduce": "add"}))


def test_a_backward_that_is_no_op_becomes_its_forward():
    call = AtenCall("aten.upsample_linear1d_backward.default", (floats(1, 2, 6), (6,), (1, 2, 3), True), {})
    assert aten.mapped(call) == [
        plan("interpolate", x=floats(1, 2, 3), size=(6,), mode="linear", align_corners=True)
    ]


def test_a_call_that_writes_keeps_its_form():
    x = floats(2)
    calls = AtenCall("aten.mul.out", (x, x), {"out": x}), AtenCall("aten.mul_.Tensor", (x, x), {})
    assert [made.probe for call in calls for made in aten.mapped(call)] == ["out=", "in-place"]


@pytest.mark.parametrize(
    ("operator", "args"),
    [
        ("_embedding_bag", (floats(9, 4), Blank((7,), "int64"), Blank((3,), "int64"), False, 1, True)),
        ("_ctc_loss", (floats(8, 2, 5), Blank((2, 3), "int64"), (8, 8), (3, 2))),
        ("_amp_foreach_non_finite_check_and_unscale_", ((floats(2), floats(3)), floats(1), floats(1))),
    ],
)
def test_a_call_whose_values_are_tied_gets_valid_ones(operator, args):
    (made,) = aten.mapped(AtenCall(f"aten.{operator}.default", args, {}))
    assert is_valid(values.filled(made, np.random.default_rng(0)))


def test_a_gpu_s_attention_becomes_the_op_with_its_mask():
    heads = (floats(1, 4, 5, 8), floats(1, 2, 5, 8), floats(1, 2, 5, 8))
    call = AtenCall("aten._scaled_dot_product_efficient_attention.default", (*heads, floats(5, 5), True), {})
    (made,) = aten.mapped(call)
    assert (made.args["attn_bias"], made.args["enable_gqa"]) == (floats(5, 5), True)


@pytest.mark.parametrize(
    "large",
    [
        (
            "lstm",
            {
                "x": floats(3, 2, 512),
                "hx": floats(1, 2, 1024),
                "cx": floats(1, 2, 1024),
                "params": (floats(4096, 512), floats(4096, 1024)),
            },
        ),
        (
            "max_pool2d_with_indices_backward",
            {
                "grad_output": floats(64, 64, 6, 6),
                "x": floats(64, 64, 12, 12),
                "indices": Blank((64, 64, 6, 6), "int64"),
                "kernel_size": (3, 3),
                "stride": (2, 2),
                "padding": (1, 1),
                "dilation": (1, 1),
                "ceil_mode": False,
            },
        ),
    ],
    ids=lambda large: large[0],
)
def test_a_large_call_with_tied_lengths_has_a_valid_small_one(large):
    smaller = scaling.smaller(plan(large[0], **large[1]), 2000)
    assert any(is_valid(values.filled(made, np.random.default_rng(0))) for made in smaller)
