"""A reproducer that runs in one process fits on a screen, and still makes the calls of a worker."""

import os
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks.compare import difference
from fuzzops.checks.registry import check_of
from fuzzops.core import guards
from fuzzops.core.finding import ALONE, CallSequence, Finding, Identity, Signature
from fuzzops.core.outcome import Fault, Outcome, Stray
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import reproducer, shipped
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.programs import ProgramSource
from fuzzops.reference.expectation import Expectation

LIMIT = 60
COUNT = int(os.environ.get("FUZZOPS_SCRIPT_CASES", 3))
"""Of single calls, and of graphs, for each mode."""
OPS = ("add", "relu", "matmul", "conv2d", "batch_norm", "softmax", "sum", "transpose", "layer_norm")
TARGETS = [
    Target(adapter.name, mode=mode)
    for adapter in registry.adapters()
    for mode in sorted({"eager", *adapter.modes} - {"sharded"})
]


def adapter_of(target):
    return LiveTarget(target, target.framework, "1", Path()).adapter


def exit_value(script):
    with pytest.raises(SystemExit) as request:
        exec(script, {})
    return request.value.code


def script(case, target, adapter, fault=None, sequence=ALONE, strays=None):
    expectation = Expectation(case, adapter.reference_kwargs(case))
    check = probing.name if (probing := check_of(case.probe)) else "gradient" if case.upstream else "forward"
    slot, ball = next(iter(expectation.gradients.items() if check == "gradient" else ()), (0, None))
    ball = ball or expectation.outputs[0]
    given = Tensor("float32", np.zeros(ball.shape, "float32"))
    bounded = np.isfinite(np.zeros(ball.shape) if ball.error is None else ball.error)
    mismatch = replace(difference(slot, given, given), expected=ball, wrong=bounded)
    mismatch = replace(mismatch, aspect="canaries") if strays else mismatch
    identity = Identity(Signature(case.op, target, check, "fails"), frozenset())
    finding = Finding("0", identity, "wrong", "title", case, target, "1", "", "", sequence=sequence)
    outcome = Outcome(is_sequence=expectation.is_sequence, strays=strays)
    text = reproducer.source(finding, outcome, fault or mismatch, adapter, expectation, run=exit_value)
    compile(text, "repro.py", "exec")
    return text


def drawn(live_target, nodes, count):
    """With the options, weights, dynamic axes and probes of a run. They are small, as shrunk ones are."""
    settings = Settings(OPS, 1, Path(), dtypes=("float32",))
    source = ProgramSource(live_target, settings, np.random.default_rng(1), nodes)
    cases = (fills[0] for _ in range(20 * count) for fills in source.structures(1))
    small = (case for case in cases if all(0 < tensor.size <= 64 for tensor in case.tensors.values()))
    return list(islice((case for case in small if not live_target.adapter.gap(case)), count))


def assert_short(texts):
    longest = max(texts, key=lambda text: text.count("\n"))
    assert longest.count("\n") < LIMIT, longest


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_the_calls_and_small_graphs_of_every_mode(target):
    live_target = LiveTarget(target, target.framework, "1", Path())
    cases = [*drawn(live_target, range(1, 2), COUNT), *drawn(live_target, range(2, 4), COUNT)]
    assert any(case.is_graph for case in cases)
    texts = []
    for case in cases:
        death = Fault("death", "backward" if case.upstream else "forward", "SIGSEGV")
        texts.append(script(replace(case, guard=""), target, live_target.adapter, death))
        texts.append(script(case, replace(target, device="cuda"), live_target.adapter))
    assert_short(texts)


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_guard_pages_and_sequences(target, call):
    adapter = adapter_of(target)
    case, other = call("add", x=[1.0], other=[2.0]), call("abs", x=[1.0])
    death = Fault("death", "forward", "SIGSEGV")
    assert_short(
        [
            script(replace(case, guard=guards.PAGE_AFTER), target, adapter, death),
            script(replace(case, guard=guards.PAGE_BEFORE), target, adapter),
            script(case, target, adapter, sequence=CallSequence(repeats=100)),
            script(case, target, adapter, death, CallSequence(repeats=100)),
            script(case, target, adapter, sequence=CallSequence(before=(other,))),
            script(case, target, adapter, death, CallSequence(after=(other,))),
        ]
    )


@pytest.mark.parametrize("owner", [guards.INPUT, guards.ALLOCATED])
def test_canaries_around_a_kernels_tensors(owner, call):
    adapter = replace(registry.adapter("torch"), is_kernel=True)
    case = call("layer_norm", x=[[1.0]], normalized_shape=(1,), weight=[1.0], bias=[1.0], upstream=(1,))
    strays = [Stray("backward", owner, True, None, None)]
    text = script(replace(case, guard=guards.MARGINS), Target("torch", "cuda"), adapter, strays=strays)
    # A kernel's import takes three more lines for the path, and one for its name.
    assert text.count("\n") + 4 < LIMIT, text


@pytest.mark.slow
@pytest.mark.parametrize(
    "target", [target for target in TARGETS if getattr(adapter_of(target).mode, "script", None)], ids=str
)
def test_a_modes_script_gives_the_right_answer_where_its_runner_does(target, live_target, tmp_path):
    live_target(target.framework)
    real = live_target(str(target))
    cases = [*drawn(real, range(1, 2), COUNT), *drawn(real, range(2, 4), COUNT)]
    with closing(Executor([real], ("forward", "gradient"))) as executor:
        plain = [executor.examine(replace(case, probe=""), target) for case in cases]
        right = [result.case for result in plain if result.verdict.status == "passed"]
        assert right
        for case in right:
            text, worker = (
                script(case, target, real.adapter),
                executor.workers[target].worker(case.calls[-1].op),
            )
            assert worker.run_script(case, text, tmp_path / "repro.py", 3) == ("exit", 0), text


def test_the_shipped_reproducers():
    paths = shipped.corpus().root.glob("*/*/repro.py")
    assert_short(text for text in map(Path.read_text, paths) if "/sharded" not in text.splitlines()[1])
