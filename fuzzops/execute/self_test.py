"""Shows that a target can be fuzzed: it computes a right answer, and a wrong one would be caught.

Without this, a GPU that cannot run kernels or a mode without its compiler would make a finding of every op.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.judge import judge
from fuzzops.checks.result import Result
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.worker_handle import Interrupted, NotStarted

# One that passes is enough, so that a bug in an op is still a finding.
_OPS = ("neg", "abs", "relu", "exp", "sqrt", "square")
# A target that has only one of these ops, and fails it, may just have a bug in it.
_FEWEST_FAILED_OPS = 2
_VALUES, _OTHER_VALUES = (1, 2, 3), (1, 2, 4)
_CHECKS = ("forward",)
# Nothing is cached yet, and the machine is at its busiest.
_TIMEOUT_SCALE = 3.0
# Each test starts a worker of its own, which on a GPU takes gigabytes of the host's memory.
_MOST_AT_ONCE = 16


class SelfTestFailed(FuzzopsError):
    """The message gives the cause and the remedy."""


def _subjects(live_target: LiveTarget) -> list[LiveTarget]:
    """What stands for a live target: the framework under a user's kernel, and each of its GPUs by itself."""
    plain = replace(
        live_target, kernel=None, is_baseline=False, backend=replace(live_target.backend, deviations=())
    )
    if plain.is_spread:
        return [replace(plain, gpus=(gpu,)) for gpu in plain.gpus]
    return [plain]


def _case(op: str, dtype: str, values: tuple[int, ...]) -> Case:
    x = Tensor(dtype, dtypes.convert(np.array(values), dtype))
    return Case.of(op, catalogue.ops()[op].completed({"x": x}))


def _pairs(live_target: LiveTarget) -> Iterator[tuple[Case, Case]]:
    """Two calls that differ in one element, of each op that the target claims to have."""
    for op in _OPS:
        for dtype in sorted(catalogue.ops()[op].dtypes, key=lambda name: name != "float32"):
            if not live_target.adapter.gap(case := _case(op, dtype, _VALUES)):
                yield case, _case(op, dtype, _OTHER_VALUES)
                break


def _remedy(live_target: LiveTarget) -> str:
    mode = live_target.adapter.mode
    if mode and mode.needs:
        return f"The mode needs {mode.needs}."
    if live_target.is_on_gpu:
        gpu = live_target.own_gpus[0]
        return f"It needs free memory on {gpu.name}, and a build of {live_target.framework} that supports it."
    if live_target.target.device != "cpu":
        return "Check the device's driver, and the module that adds the device."
    return f"Install it again with: {live_target.adapter.remedy}"


def _failure(live_target: LiveTarget, subject: str, cause: str) -> SelfTestFailed:
    cause = symptoms.headline(cause).removesuffix(".")
    return SelfTestFailed(f"{live_target.target} {subject}: {cause}. {_remedy(live_target)}")


def _cause(result: Result) -> str:
    fault, failure = result.outcome.fault, result.verdict.failure
    if fault and fault.kind in ("exception", "poisoned"):
        return fault.text
    return f"it {failure.symptom}" if failure else result.verdict.reason or "its result could not be judged"


def _misses_wrong_answer(executor: Executor, right: Result, other: Case) -> bool:
    """The target's answer to the other call is offered as its answer to the first."""
    outcome = executor.outcome(other, right.target)
    if not outcome or outcome.fault:
        return True
    adapter, expected = executor.adapters[right.target], executor.expectation(right)
    return not judge(right.case, outcome, expected, adapter, _CHECKS, right.target.device).failure


def _try(live_target: LiveTarget, executor: Executor) -> None:
    failed: list[Result] = []
    for case, other in _pairs(live_target):
        result = executor.examine(case, live_target.target, timeout_scale=_TIMEOUT_SCALE)
        if result.verdict.status == "passed":
            if _misses_wrong_answer(executor, result, other):
                cause = f"after a right result of {case.op}, other inputs gave the same or none"
                raise _failure(live_target, "would not show a wrong answer", cause)
            return
        # A vendor's device may lack any op, but the CPU and CUDA have these.
        if result.verdict.status != "unsupported" or live_target.target.device_kind in ("cpu", "cuda"):
            failed.append(result.base_result or result)
    if len(failed) >= _FEWEST_FAILED_OPS:
        ops = [result.case.op for result in failed]
        subject = f"cannot compute even {', '.join(ops[:-1])} or {ops[-1]} of three numbers"
        raise _failure(executor.workers[failed[0].target].live_target, subject, _cause(failed[0]))


def _run(live_target: LiveTarget, interrupted: Callable[[], bool]) -> None:
    with closing(Executor([live_target], _CHECKS, interrupted)) as executor:
        try:
            _try(live_target, executor)
        except NotStarted as error:
            raise _failure(live_target, "cannot start a worker", error.cause) from None


def _needs_new_interpreters(live_target: LiveTarget, interrupted: Callable[[], bool]) -> bool:
    """An import may have made the GPU useless to a fork in a way that the server cannot see."""
    try:
        _run(live_target, interrupted)
    except SelfTestFailed:
        if not (live_target.is_on_gpu and live_target.may_fork):
            raise
        _run(replace(live_target, has_started_cuda=True), interrupted)
        return True
    return False


class SelfTests:
    """They run side by side, since a mode's first compilation may take a minute."""

    def __init__(self, interrupted: Callable[[], bool] = lambda: False) -> None:
        self._interrupted, self._is_closed = interrupted, False
        self._threads = ThreadPoolExecutor(_MOST_AT_ONCE)
        self._tests: dict[object, Future[bool]] = {}

    def begin(self, live_target: LiveTarget) -> list[Future[bool]]:
        """The kernels of a file share their tests."""
        tests = []
        for subject in _subjects(live_target):
            key = subject.folder, subject.framework, subject.target.device, subject.gpus
            if key not in self._tests:
                self._tests[key] = self._threads.submit(
                    _needs_new_interpreters, subject, lambda: self._is_closed or self._interrupted()
                )
            tests.append(self._tests[key])
        return tests

    def has_ended(self, live_target: LiveTarget) -> bool:
        """One that the end of the run has cut short has not."""
        tests = self.begin(live_target)
        return all(test.done() and not isinstance(test.exception(), Interrupted) for test in tests)

    def proven(self, live_target: LiveTarget) -> LiveTarget:
        """The live target as it was seen to work. Waits for its tests, and raises `SelfTestFailed`."""
        needs = [test.result() for test in self.begin(live_target)]
        return replace(
            live_target, has_worked=True, has_started_cuda=live_target.has_started_cuda or any(needs)
        )

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(cancel_futures=True)
