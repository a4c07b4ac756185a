"""What a GPU's leniencies, and a waiver or refusal of a variant, do not excuse."""

from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.adapters.exemptions import Refusal
from fuzzops.checks.judge import judge
from fuzzops.checks.registry import CHECKS
from fuzzops.core import graph
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

TORCH_ADVICE = (
    "\nCUDA kernel errors might be asynchronously reported at some other API call, so the stacktrace below"
    " might be incorrect.\nCompile with `TORCH_USE_CUDA_DSA` to enable device-side assertions."
)
PADDLE_TRAP = (
    "OSError: (External) CUDA error(719), unspecified launch failure.\n  [Hint: 'cudaErrorLaunchFailure'. An"
    " exception occurred on the device while executing a kernel. Common causes include dereferencing an"
    " invalid device pointer and accessing out of bounds shared memory.]"
)


def floats(values):
    return Tensor("float32", np.array(values, "float32"))


def verdict(case, outcome, framework="torch", device="cuda", **changes):
    adapter = replace(registry.adapter(framework), **changes)
    return judge(case, outcome, Expectation(case, {}), adapter, CHECKS, device)


@pytest.mark.parametrize(
    ("first", "later", "check"),
    [([1, 2], [1, 999], "determinism"), ([1, 999], [1, 2], "determinism"), ([1, 999], [1, 998], "forward")],
)
def test_a_repeated_result_is_held_to_the_bound(call, first, later, check):
    outcome = Outcome((floats(first),), other=Outcome((floats(later),)))
    assert verdict(call("abs", x=[1, -2], probe="determinism"), outcome).failure.check == check


@pytest.mark.parametrize(("later", "status"), [(np.nextafter(np.float32(np.e), 0), "passed"), (3, "failed")])
def test_a_repeated_gradient_is_held_to_the_bound(call, later, status):
    outputs = (floats([np.e]),)
    outcome = Outcome(outputs, {"x": outputs[0]}, other=Outcome(outputs, {"x": floats([later])}))
    assert verdict(call("exp", x=[1], upstream=(1,), probe="determinism"), outcome).status == status


@pytest.mark.parametrize(("later", "fails"), [(2, False), (3, True)])
def test_a_pack_with_a_random_op_is_held_to_the_bound(call, later, fails):
    members = call("abs", x=[1], probe="determinism"), call("dropout", x=[1], p=0.5, probe="determinism")
    pack = graph.union([graph.as_graph(member, 1) for member in members])
    outcome = Outcome((floats([1]), floats([0])), other=Outcome((floats([1]), floats([later]))))
    seen = judge(pack, outcome, Expectation(pack, {}), registry.adapter("numpy"), CHECKS)
    assert bool(seen.failure) == fails


def test_a_repetition_may_not_raise(call):
    outcome = Outcome((floats([1]),), fault=Fault("exception", "probe", "RuntimeError: the buffer is gone"))
    assert verdict(call("abs", x=[1], probe="determinism"), outcome).failure.check == "determinism"


def test_the_reproducer_of_a_variation_tests_the_bound(project):
    project.plant()
    project.write(
        "site/planted_adapter.py",
        (project.folder / "site/planted_adapter.py").read_text(),
        """
        ADAPTER = replace(
            ADAPTER,
            spellings={"neg": "planted_library.racing(x)"},
            leniencies=[Leniency("determinism", "", "it adds with atomics")],
        )
        """,
    )
    project.write(
        "site/planted_library.py",
        (project.folder / "site/planted_library.py").read_text(),
        """
        def racing(x):
            global _calls
            _calls += 1
            return np.asarray(-x + np.float32(999 if _calls % 7 == 2 and "MENDED" not in os.environ else 0))
        """,
    )
    finding, *_ = project.fuzz("--target planted --op neg --dtype float32 --check determinism", cases=60)[
        "findings"
    ]
    assert finding["title"] == "neg gives a result that varies past its bound"
    assert project.reproduce(finding).returncode == 1
    project.variables["MENDED"] = "1"
    assert project.reproduce(finding).returncode == 0


@pytest.mark.parametrize(
    ("framework", "text", "status"),
    [
        (
            "torch",
            "AcceleratorError: CUDA error: an illegal memory access was encountered" + TORCH_ADVICE,
            "failed",
        ),
        ("torch", "RuntimeError: CUDA error: misaligned address" + TORCH_ADVICE, "failed"),
        (
            "paddle",
            "OSError: (External) CUDA error(700), an illegal memory access was encountered.",
            "failed",
        ),
        ("torch", "AcceleratorError: CUDA error: device-side assert triggered" + TORCH_ADVICE, "passed"),
        ("paddle", PADDLE_TRAP, "passed"),
    ],
)
def test_a_stray_access_on_a_device_is_no_rejection(call, framework, text, status):
    case = call("index_select", x=[1], dim=0, index=[1], probe="invalid index")
    assert verdict(case, Outcome(fault=Fault("poisoned", "forward", text)), framework).status == status


@pytest.mark.parametrize("framework", ["torch", "paddle"])
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("SystemError: (Fatal) Blocking queue is killed", "failed"),
        (
            'RuntimeError: false INTERNAL ASSERT FAILED at "TensorIterator.cpp":1, please report a bug',
            "failed",
        ),
        (
            "RuntimeError: more than one element of the written-to tensor refers to a single memory location",
            "passed",
        ),
    ],
)
def test_no_waiver_or_refusal_excuses_a_crash(call, framework, text, status):
    expanded = Tensor("float32", np.ones(2, "float32"), strides=(0,))
    outcome = Outcome((floats([1, 1]),), fault=Fault("exception", "probe", text))
    for x in (expanded, [1, 1]):
        found = verdict(
            call("abs", x=x, probe="in-place"), outcome, framework, "cpu", refusals=[Refusal("", "any")]
        )
        assert found.status == status
