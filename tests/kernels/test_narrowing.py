import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks.compare import compare
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue, dtypes
from fuzzops.core.limits import COMPOSED, Limits
from fuzzops.core.tensor import Tensor
from fuzzops.generate.cases import Generator
from fuzzops.generate.drawing import draw_many
from fuzzops.kernels.narrowing import narrowed
from fuzzops.reference.expectation import Expectation, is_valid


@pytest.mark.parametrize(
    ("op", "limits", "holds"),
    [
        (
            "softmax",
            Limits(ranks=(2,), multiples=((None, 64),)),
            lambda a: not np.any(np.array(a["x"].shape) % 64),
        ),
        ("softmax", Limits(last_axis=True, fixed=(("dim", -1),)), lambda a: a["dim"] == -1),
        (
            "layer_norm",
            Limits(last_axis=True, ranks=(3,)),
            lambda a: a["normalized_shape"] == a["x"].shape[2:],
        ),
        (
            "matmul",
            Limits(ranks=(2,), multiples=((None, 16),)),
            lambda a: not sum(n % 16 for n in a["other"].shape),
        ),
        (
            "matmul",
            Limits(ranks=(3,), broadcast=False),
            lambda a: len(a["x"].values) == len(a["other"].values),
        ),
        (
            "add",
            Limits(broadcast=False, empty=False),
            lambda a: a["x"].shape == a["other"].shape and a["x"].size,
        ),
        ("conv2d", Limits(multiples=((1, 8),), ranks=(4,)), lambda a: a["x"].shape[1] % 8 == 0),
        ("mm", Limits(multiples=((None, 128),)), lambda a: not sum(n % 128 for n in a["x"].shape)),
        (
            "nll_loss",
            Limits(sentinel=False, fixed=(("ignore_index", -100),)),
            lambda a: (a["target"].values >= 0).all(),
        ),
        ("sort", Limits(finite=True, max_size=32), lambda a: np.isfinite(a["x"].values).all()),
        (
            "gather",
            Limits(dtypes=("float16",), contiguous=True),
            lambda a: a["index"].numpy().flags.c_contiguous,
        ),
    ],
)
def test_cases_are_built_within_the_limits_and_not_sieved(monkeypatch, op, limits, holds):
    drawn, draw = [], draw_many
    monkeypatch.setattr(
        "fuzzops.generate.structures.draw_many", lambda *args: drawn.append(args[1]) or draw(*args)
    )
    generator = Generator(catalogue.ops()[op], dtypes.ALL, np.random.default_rng(0), 0.5, limits)
    cases = generator.cases(30, fills=1)
    assert all(holds(case.args) and is_valid(case) for case in cases)
    assert len({tuple(tensor.shape for tensor in case.tensors.values()) for case in cases}) >= 6
    assert sum(drawn) <= 6 * 30


def is_wrong(case, result, limits, *profiles, slot=0):
    reference_kwargs = narrowed(
        registry.adapter("torch"), [catalogue.ops()[case.op]], limits, *profiles
    ).reference_kwargs(case)
    expected = Expectation(case, reference_kwargs)
    ball = expected.gradients[slot] if slot else expected.outputs[0]
    return isinstance(compare(slot, ball, Tensor(ball.dtype, dtypes.convert(result, ball.dtype))), Mismatch)


def cut(values, bits):
    return (values.astype("float32").view("uint32") >> (23 - bits) << (23 - bits)).view("float32")


@pytest.mark.parametrize(
    ("op", "more"), [("matmul", {}), ("einsum", {"x_labels": (0, 1), "y_labels": (1, 2)})]
)
def test_tf32_allows_ten_bits_and_no_fewer(call, op, more):
    a, b = np.random.default_rng(0).uniform(0.5, 1.5, (2, 20, 20)).astype("float32")
    case = call(op, x=a, **{"other" if op == "matmul" else "y": b}, **more)
    tf32 = Limits(accuracy=("tf32",))
    assert is_wrong(case, cut(a, 10) @ cut(b, 10), Limits())
    assert not is_wrong(case, cut(a, 10) @ cut(b, 10), tf32)
    assert is_wrong(case, cut(a, 7) @ cut(b, 7), tf32)


@pytest.mark.parametrize(
    ("op", "function"), [("tanh", np.tanh), ("exp", np.exp), ("log", np.log), ("sin", np.sin)]
)
def test_fast_math_allows_coarse_functions_but_not_in_float64(call, op, function):
    x = np.linspace(0.1, 9, 50).astype("float32")
    fast, coarse = Limits(accuracy=("fast-math",)), function(x.astype(float)) * (1 + 2.0**-12) + 2.0**-22
    assert is_wrong(call(op, x=x), coarse, Limits())
    assert not is_wrong(call(op, x=x), coarse, fast)
    assert is_wrong(call(op, x=x), coarse * 1.002, fast)
    assert is_wrong(call(op, "float64", x=x), coarse, fast)


def test_a_finite_kernel_need_not_return_an_infinity(call):
    case = call("exp", x=[1000, 0])
    assert is_wrong(case, [0, 1], Limits())
    assert not is_wrong(case, [0, 1], Limits(finite=True))
    assert is_wrong(case, [0, 2], Limits(finite=True))


def test_autograd_may_leave_a_row_s_rounding_on_its_largest_logit_only(call):
    case = call("softmax", "float16", upstream=(1.6,), x=[1.01, *[1] * 753], dim=0)
    residue = np.eye(754)[0] * 0.0273
    assert is_wrong(case, residue, Limits(), slot="x")
    assert not is_wrong(case, residue, Limits(), COMPOSED, slot="x")
    assert is_wrong(case, residue[::-1], Limits(), COMPOSED, slot="x")


def test_float32_range_demands_a_norm_whose_squares_overflow_float16(call):
    case, wide = (
        call("rms_norm", "float16", x=[1, 1000], normalized_shape=(2,)),
        Limits(accuracy=("float32-range",)),
    )
    assert not is_wrong(case, [0, 0], Limits())
    assert is_wrong(case, [0, 0], wide)
    assert not is_wrong(case, [0.001414, 1.414], wide)


def test_autograd_may_overflow_beside_the_largest_float(call):
    for x, is_judged in ((3e38, False), (1e30, True)):
        assert (
            is_wrong(call("gelu", x=[x], upstream=(3,)), [np.nan], Limits(), COMPOSED, slot="x") == is_judged
        )


def test_the_profiles_allow_what_the_hardware_does_near_zero(call):
    assert not is_wrong(call("sigmoid", x=[-10]), [1.7e-5], Limits(accuracy=("fast-math",)))
    assert is_wrong(call("sigmoid", x=[-10]), [1e-3], Limits(accuracy=("fast-math",)))
    assert not is_wrong(call("mm", x=[[1e38]], other=[[8e-43]]), [[0]], Limits(accuracy=("tf32",)))


@pytest.mark.parametrize(("max_size", "longest"), [(None, (1000, 4097)), (40_000, (32_000, 40_000))])
def test_axes_reach_a_stated_size_and_no_further(max_size, longest):
    limits = Limits(max_size=max_size, multiples=((-1, 8),))
    generator = Generator(catalogue.ops()["softmax"], ["float32"], np.random.default_rng(0), 0, limits)
    shapes = [case.args["x"].shape for case in generator.cases(400, fills=1)]
    assert longest[0] < max(shape[-1] for shape in shapes) <= longest[1]
    assert not any(shape[-1] % 8 for shape in shapes)
