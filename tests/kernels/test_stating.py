"""What a kernel states of its inputs, and the cases that follow from it. No worker runs."""

# ruff: noqa: F722

from collections import defaultdict

import numpy as np
import pytest
import torch
from jaxtyping import Bool, Float, Float16, Int

import fuzzops
from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.conformance import conforms, named_lengths
from fuzzops.core.errors import UsageError
from fuzzops.core.limits import Limits
from fuzzops.core.traced_op import TracedOp
from fuzzops.generate.stated import StatedStructures
from fuzzops.kernels.contract import contract_of
from fuzzops.shrink.named_axes import named_cuts


def contract(kernel, reference=None, **keywords):
    declaration = fuzzops.kernel(reference=reference or kernel, **keywords).declaration
    return contract_of(kernel, declaration.statement, declaration.limits.dtypes, declaration.limits.writes)


def calls(inputs, count):
    rng = np.random.default_rng(0)
    structures = StatedStructures(
        TracedOp("op", inputs, None, False), dtypes.STORED, rng, Limits(inputs.dtypes, inputs=inputs)
    )
    for _ in range(count):
        structure = structures.take(1)
        structures.note(fitted=True)
        yield {n: v.fill(rng, rng.random()) if hasattr(v, "fill") else v for n, v in structure.items()}


PAGED = {
    "shapes": {"cache": "N P D", "key": "T D", "slots": "T", "starts": "B+1", "lens": "B", "scale": "#T"},
    "sizes": {"P": [16, 32], "D": range(8, 1025, 8)},
    "args": {"skip": [-1, -7]},
    "values": {
        "slots": fuzzops.indices("N*P", distinct=True, ignore="skip"),
        "starts": fuzzops.offsets("T"),
        "lens": fuzzops.lengths("P"),
        "scale": (0.01, 2),
    },
    "dtypes": {"cache": "float8_e4m3fn", "starts": torch.int32},
    "optional": "scale",
}


def paged(cache, key, slots, starts, lens, scale, skip): ...


def test_values_keep_to_what_is_stated():
    inputs, seen = contract(paged, **PAGED).inputs, set()
    for args in calls(inputs, 150):
        cache, key, slots, starts, lens, scale, skip = (getattr(v, "values", v) for v in args.values())
        kept = slots[slots != skip].tolist()
        assert len(set(kept)) == len(kept) and set(kept) <= set(range(len(cache) * cache.shape[1]))
        assert (starts[0], starts[-1], starts.dtype) == (0, len(key), "int32") and np.diff(starts).min() >= 1
        assert 1 <= lens.min() <= lens.max() <= cache.shape[1]
        assert scale is None or 0.0099 < scale.min() <= scale.max() <= 2
        assert cache.shape[2] % 8 == 0 and np.array_equal(cache, dtypes.convert(cache, "float8_e4m3fn"))
        assert conforms(inputs, args)
        seen |= {("ignored", len(kept) < len(slots)), ("absent", scale is None), args["key"].dtype}
    assert len(seen) == 7


def test_a_cut_along_a_named_axis_keeps_to_what_is_stated():
    inputs, shortened = contract(paged, **PAGED).inputs, set()
    for args in calls(inputs, 30):
        before = dict(named_lengths(inputs, args))
        for case in named_cuts(inputs, Case.of("op", args)):
            after = dict(named_lengths(inputs, case.args))
            assert after != before and all(after[name] <= before[name] for name in before)
            shortened |= {name for name in before if after[name] < before[name]}
    assert shortened == set("NPDTB")


def test_listed_sizes_come_first_and_drawn_ones_lie_on_both_sides_of_tiles():
    inputs = contract(lambda x: x, shapes={"x": "B S V"}, sizes={"S": range(1, 4), "V": [128000, 7]}).inputs
    lengths = [dict(named_lengths(inputs, args)) for args in calls(inputs, 400)]
    seen = defaultdict(set)
    for own in lengths:
        for name, length in own.items():
            seen[name].add(length)
    assert [own[name] for own, name in zip(lengths, "SSSVV", strict=False)] == [1, 2, 3, 7, 128000]
    assert (seen["S"], seen["V"]) == ({1, 2, 3}, {7, 128000})
    assert seen["B"] >= {1, 31, 32, 33, 63, 64, 65, 127, 129}


def test_annotations_state_shapes_dtypes_and_what_is_optional():
    def reference(
        x: Float[torch.Tensor, "*b D"],
        mask: Bool[torch.Tensor, " D"],
        ids: Int[torch.Tensor, " 3"],
        bias: Float16[torch.Tensor, " D"] | None,
    ): ...

    inputs = contract(lambda h, m, i, b: h, reference, values={"ids": fuzzops.indices("D")}).inputs
    assert [(t.name, t.dtypes, t.is_optional) for t in inputs.tensors] == [
        ("x", (), False),
        ("mask", ("bool",), False),
        ("ids", ("int64",), False),
        ("bias", ("float16",), True),
    ]


class Norm(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gain = torch.nn.Parameter(torch.ones(width))

    def forward(self, hidden): ...


@pytest.mark.parametrize(
    ("kernel", "call"),
    [
        (Norm(4), "module_call(KERNEL, {'gain': weight}, x)"),
        (lambda x, weight, eps=1e-5: x, "KERNEL(x, weight)"),
        (lambda h, w: h, "KERNEL(x, weight)"),
    ],
)
def test_the_parameters_of_a_module_are_inputs(kernel, call):
    found = contract(kernel, torch.nn.RMSNorm(4), shapes={"x": "B 4"})
    assert [tensor.name for tensor in found.inputs.tensors] == ["x", "weight"]
    assert (found.call, found.reference_call) == (call, "module_call(reference, {'weight': weight}, x)")


def test_a_builtin_takes_the_tensors_in_the_kernel_s_order_and_arguments_by_name():
    found = contract(lambda b, a, alpha: a, torch.sub, shapes={"a": "N", "b": "N"}, args={"alpha": 2})
    assert (found.call, found.reference_call) == ("KERNEL(b, a, alpha)", "reference(b, a, alpha=alpha)")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"shapes": {}}, "state the shapes"),
        ({"shapes": "B D"}, "shapes must be a dict"),
        ({"shapes": {"x": "B"}}, "the reference has a parameter y"),
        ({"shapes": {"x": "B", "y": "B", "z": "B"}}, "the reference has no parameter for z"),
        ({"sizes": {"d": [4]}}, "sizes names an unknown axis 'd'"),
        ({"sizes": {"D": [4.0]}}, "whole numbers"),
        ({"sizes": {"D": []}}, "it is empty"),
        ({"args": {"eps": [1e-5]}}, "neither the kernel nor its reference has a parameter eps"),
        ({"dtypes": {"y": "int64"}}, "say what its integers are"),
        ({"dtypes": {"y": "float31"}}, "Did you mean 'float32'"),
        ({"values": {"y": fuzzops.indices("V")}}, "unknown axis 'V'"),
        ({"values": {"y": (2, 1)}}, "the lower one first"),
        ({"optional": "bias"}, "optional names an unknown tensor"),
    ],
)
def test_a_mistake_is_named(keywords, message):
    with pytest.raises(UsageError, match=rf"{message}.*\(line \d+\)"):
        contract(lambda x, y: x, **{"shapes": {"x": "B D", "y": "D"}} | keywords)


def test_parameters_that_only_one_module_has_are_a_mistake():
    with pytest.raises(UsageError, match=r"only the reference has a parameter like bias, of shape \(4,\)"):
        contract(Norm(4), torch.nn.LayerNorm(4), shapes={"x": "B 4"})
