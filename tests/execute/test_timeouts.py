from pathlib import Path

import numpy as np
import pytest

from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.probes import DETERMINISM, HUGE
from fuzzops.core.target import Target
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.timeouts import COMPILE_SECONDS, Timeouts, is_compiling

# A vendor's device may compile at any call, as a user's kernel may.
VENDOR = "torch:npu"


def timeouts(name):
    target = Target.parse(name)
    return Timeouts(LiveTarget(target, target.framework, "1", Path()))


@pytest.fixture
def case(call):
    return lambda shape=(1,), op="abs", probe="": call(op, x=np.zeros(shape), probe=probe)


@pytest.mark.parametrize(
    ("target", "shape", "probe", "scale", "calls", "seconds"),
    [
        ("torch", (1,), "", 1, 1, 2),
        ("torch", (1,), "", 0.25, 1, 0.5),
        ("torch", (500, 100), "", 1, 1, 3),
        ("torch", (1,), "", 1, 201, 3),
        ("torch", (1,), HUGE, 1, 1, 1802),
        ("torch:cuda", (1,), "", 1, 1, 32),
        ("torch:cuda", (1,), "", 0.25, 1, 30.5),
    ],
)
def test_the_usual_timeout(case, target, shape, probe, scale, calls, seconds):
    assert timeouts(target).of_case(case(shape, probe=probe), scale, calls) == pytest.approx(
        seconds, abs=1e-3
    )


def test_a_mode_gets_the_time_to_build_whatever_the_scale(case):
    build = LiveTarget(Target.parse("torch/compile"), "torch", "1", Path()).adapter.mode.seconds
    assert timeouts("torch/compile").of_case(case(), 0) == pytest.approx(1.1 * build) != 0


@pytest.mark.parametrize(("target", "more"), [("torch", 0), ("torch:cuda", 0), (VENDOR, 12)])
def test_the_slowest_answer_counts_only_where_a_call_may_compile(case, target, more):
    rules = timeouts(target)
    for silence in (1, 4, 2):
        rules.answered(silence)
    assert rules.of_case(case(), 0) - timeouts(target).of_case(case(), 0) == more


@pytest.mark.parametrize(
    ("seconds", "asked", "predicted"),
    [
        ([1], {"shape": (2, 3)}, 1),
        ([1], {"shape": (1, 1)}, 1),
        ([1], {"shape": (4, 9)}, 6),
        ([1], {"shape": (1, 12)}, 4),
        ([1], {"shape": (60,)}, 10),
        ([1], {"shape": (4, 9), "op": "neg"}, 0),
        ([1, 50, 1], {"shape": (2, 3)}, 1),
        ([100], {"shape": (4, 9)}, COMPILE_SECONDS),
    ],
)
def test_small_cases_predict_large_ones(case, seconds, asked, predicted):
    rules = timeouts(VENDOR)
    for taken in seconds:
        rules.returned(case((2, 3)), Outcome(seconds=taken))
    assert rules.of_case(case(**asked), 0) - timeouts(VENDOR).of_case(case(**asked), 0) == 3 * predicted


@pytest.mark.parametrize(
    ("ran", "fault"),
    [({}, Fault("exception", "forward")), ({"probe": DETERMINISM}, None), ({"shape": 0}, None)],
)
def test_an_error_a_repeated_call_and_an_empty_one_predict_nothing(case, ran, fault):
    rules = timeouts(VENDOR)
    rules.returned(case(**ran), Outcome(seconds=9, fault=fault))
    assert rules.of_case(case(), 1) == timeouts(VENDOR).of_case(case(), 1)


@pytest.mark.parametrize(
    ("target", "usual", "is_computing", "seconds"),
    [("torch", 2, False, 0), ("torch", 2, True, 6), (VENDOR, 2, False, 10), (VENDOR, 5, True, 15)],
)
def test_an_op_gets_more_time_until_it_has_hung(case, target, usual, is_computing, seconds):
    rules = timeouts(target)
    rules.hung(case(op="neg"))
    assert rules.extended(case(), usual, is_computing) == seconds
    assert rules.extended(case(op="neg"), usual, is_computing) == 0


@pytest.mark.parametrize(
    ("file", "compiles"),
    [
        ("/usr/lib/python3.12/subprocess.py", True),
        ("<frozen importlib._bootstrap>", True),
        ("/env/triton/compiler/compiler.py", True),
        ("/env/torch/_inductor/codecache.py", True),
        ("/env/triton/runtime/interpreter.py", False),
        ("/home/me/kernels.py", False),
    ],
)
def test_a_compiler_is_known_by_its_frames(file, compiles):
    assert is_compiling(f'  File "{file}", line 7 in run') == compiles
