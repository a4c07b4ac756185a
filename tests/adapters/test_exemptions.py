"""The one rule by which exemptions are matched, and the effect of each form."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzops import Convention, Gap, Leniency, Refusal
from fuzzops.adapters import numpy, registry
from fuzzops.adapters.call_scope import CallScope
from fuzzops.adapters.calls import call_of, leading_dtype
from fuzzops.adapters.mode import Mode
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.errors import UsageError
from fuzzops.core.tensor import Tensor

BARE = replace(numpy.ADAPTER, exemptions=(), modes={"jit": Mode(build="program")})


def tensor(dtype):
    return Tensor(dtype, np.ones(2, dtype))


CASE = Case.of("abs", {"x": tensor("float16")}, probe="determinism")

FORMS = {
    "gap": (
        lambda ops, **scope: Gap(ops, reason="why", **scope),
        lambda adapter: adapter.gap(CASE) == "why",
    ),
    "convention": (
        lambda ops, **scope: Convention(ops, lambda _: {"widens": False}, "why", **scope),
        lambda adapter: adapter.reference_kwargs(CASE) == {"widens": False},
    ),
    "refusal": (
        lambda ops, **scope: Refusal("no such", "why", ops, **scope),
        lambda adapter: adapter.refusal(CASE, "ValueError: no such thing") == "why",
    ),
    "leniency": (
        lambda ops, **scope: Leniency("determinism", ops, "why", **scope),
        lambda adapter: adapter.waives(CASE, adapter.device),
    ),
}


@pytest.mark.parametrize(
    ("scope", "covers"),
    [
        ({}, True),
        ({"ops": "neg abs"}, True),
        ({"ops": ["neg", "abs"]}, True),
        ({"ops": "absolute neg"}, False),
        ({"ops": "!neg"}, True),
        ({"ops": "!abs"}, False),
        ({"devices": "cuda"}, True),
        ({"devices": "cpu"}, False),
        ({"devices": "!cpu"}, True),
        ({"devices": "!cuda"}, False),
        ({"modes": "jit"}, True),
        ({"modes": "eager"}, False),
        ({"dtypes": ("float16", "bfloat16")}, True),
        ({"dtypes": "bfloat16"}, False),
        ({"dtypes": "!float16"}, False),
        ({"when": lambda a: a.x.ndim == 1 and a.probe == "determinism"}, True),
        ({"when": lambda a: a.x.ndim == 2}, False),
        ({"when": lambda a: a.device == "cuda:1"}, True),
        ({"ops": "abs", "devices": "cuda", "modes": "jit", "dtypes": "float16"}, True),
        ({"dtypes": "float16", "when": lambda _: False}, False),
        # A condition may count on the rest of its scope.
        ({"ops": "softmax", "when": lambda a: a.dim}, False),
        ({"dtypes": "bool", "when": lambda a: a.dim}, False),
    ],
)
def test_every_form_is_matched_alike(scope, covers):
    scope = {"ops": "", **scope}
    assert CallScope(**scope).covers(CASE, "cuda:1", "jit") == covers
    for name, (make, _) in FORMS.items():
        adapter = replace(BARE, exemptions=[make(**scope)]).in_mode("jit").on("cuda:1")
        effects = [effect for effect, (_, applies) in FORMS.items() if applies(adapter)]
        assert effects == ([name] if covers else [])


@pytest.mark.parametrize(
    ("args", "dtype"),
    [
        ({"condition": tensor("bool"), "x": tensor("int8"), "other": tensor("float32")}, "int8"),
        ({"x": 2.0, "other": tensor("int8")}, "int8"),
        ({"tensors": (tensor("int8"), tensor("float32"))}, "int8"),
        ({"x": tensor("int8"), "dtype": "float32"}, "int8"),
        ({"shape": (2,), "dtype": "int8"}, "int8"),
        ({"shape": (2,), "dtype": None}, ""),
    ],
)
def test_the_dtype_that_a_scope_sees(args, dtype):
    assert leading_dtype(call_of(Case.of("any", args))) == dtype


def test_the_documented_fields_and_argument_orders():
    def is_half(call):
        return call.x.dtype == "float16"

    adapter = replace(
        BARE,
        gaps=[Gap("abs", is_half, "why")],
        conventions=[Convention("abs", lambda _: {"widens": False}, "why")],
        refusals=[Refusal("no such", "why", "abs", is_half)],
        leniencies=[Leniency("determinism", "abs", "why", is_half)],
    )
    assert all(applies(adapter) for _, applies in FORMS.values())
    assert adapter.refusal(CASE, "ValueError: something else") is None
    assert not adapter.waives(replace(CASE, probe="in-place"), "cpu")
    assert replace(adapter, gaps=()).gap(CASE) is None
    assert not any(applies(adapter.with_exemptions(())) for _, applies in FORMS.values())


def test_a_mode_adds_its_own_after_the_adapters():
    mode = Mode(build="program", exemptions=[Gap("", reason="the mode's")])
    adapter = replace(BARE, modes={"jit": mode}, exemptions=[Gap("abs", reason="the adapter's")])
    negation = Case.of("neg", CASE.args)
    assert adapter.gap(negation) is None
    assert [adapter.in_mode("jit").gap(case) for case in (CASE, negation)] == ["the adapter's", "the mode's"]


def test_a_leniency_follows_the_device_that_is_asked_about():
    adapter = replace(
        BARE, exemptions=[Leniency("determinism", "", "why", devices="!cpu", source="its docs")]
    )
    assert [adapter.waives(CASE, device) for device in ("cpu", "cuda:0", "cpu")] == [False, True, False]
    assert adapter.exemptions[0].source == "its docs"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dtypes": "flaot16", "reason": "why"}, UsageError, "Did you mean 'float16'"),
        ({"devices": "cuda:1", "reason": "why"}, ValueError, "no number as in 'cuda:1'"),
        ({"when": "why", "reason": "why"}, TypeError, "must be a function of the call"),
        ({"dtypes": "float16"}, TypeError, "needs a reason"),
    ],
)
def test_a_wrong_declaration_is_an_error(arguments, error, message):
    with pytest.raises(error, match=message):
        Gap("abs", **arguments)


@pytest.mark.parametrize("framework", registry.declared())
def test_the_scopes_of_an_adapter_name_real_ops_and_modes(framework):
    adapter = registry.adapter(framework)
    of_modes = [exemption for mode in adapter.modes.values() for exemption in mode.exemptions]
    scopes = [exemption.scope for exemption in (*adapter.all_exemptions, *of_modes)]
    assert {op for scope in scopes for op in scope.ops.named} - catalogue.ops().keys() == set()
    assert {mode for scope in scopes for mode in scope.modes.named} <= {"eager", *adapter.modes}
