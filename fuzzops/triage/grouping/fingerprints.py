"""Evidence that is enough by itself. Two findings of one framework that share a fingerprint are one bug."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from fuzzops.checks import plain
from fuzzops.checks.result import Result
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.core.outcome import Fault
from fuzzops.core.probes import is_invalid
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.frames.telling import stack_of
from fuzzops.reference.expectation import Expectation, is_valid
from fuzzops.triage.grouping import answers, carry
from fuzzops.triage.grouping.needs import needs_of
from fuzzops.triage.grouping.observed import Observed

# With so many unrelated ops wrong in one way, the fault lies in what they share and not in each of them.
_LEAST_WITNESSES = 5
_WITNESS_VALUES = [[1, 2, 3], [4, 5, 6]]


def _witnesses(dtype: str, probe: str) -> Iterator[Case]:
    """A plain call of each op that takes just one tensor."""
    tensor = Tensor(dtype, dtypes.convert(np.array(_WITNESS_VALUES), dtype))
    model = Case.of("", {"x": tensor}, probe=probe)
    return filter(None, (carry.to_plain_call(model, op) for op in catalogue.ops().values()))


def of_out(result: Result) -> set[str]:
    """Those that a failure of `out=` has if it is widespread. The case need not be shrunk."""
    has_floats = catalogue.op_of(result.case).dtype_of(result.case.args) in dtypes.FORMATS
    return {
        f"in many ops, {function}" + ("" if has_floats or function == answers.DENSE_OUT else " for integers")
        for function in answers.of_out(result)
    }


def of_lazy_views(result: Result) -> set[str]:
    """A mode takes the inputs of every op in one place. The case need not be shrunk, and nothing is run."""
    case = result.case
    memory = {name: tensor.in_memory for name, tensor in case.tensors.items() if tensor.lazy}
    if not memory or result.target.mode == "eager" or not is_valid(misread := case.changed(memory)):
        return set()
    if plain.of_values(result.outcome, Expectation(misread, {}), plain.NAMES).status != "passed":
        return set()
    return {f"in the mode {result.target.mode}, a lazy view is taken for the memory that it views"}


class Fingerprinter:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._widespread = cache(self._ask_witnesses)

    def _ask_witnesses(self, target: Target, dtype: str, probe: str, fingerprint: str) -> bool:
        adapter, alike = self._executor.adapters[target], 0
        for case in _witnesses(dtype, probe):
            if case.op in adapter.spellings and not adapter.gap(case) and adapter.variant(case):
                result = self._executor.examine(case, target)
                alike += bool(result.verdict.failure and fingerprint in of_out(result))
            if alike >= _LEAST_WITNESSES:
                return True
        return False

    def _of_out(self, seen: Observed) -> Iterator[str]:
        if seen.is_slow or seen.case.is_graph or not seen.mismatch or not seen.result:
            return
        dtype = catalogue.op_of(seen.case).dtype_of(seen.case.args)
        for fingerprint in of_out(seen.result):
            dtype = dtype if "integers" in seen.needs.dtypes else "float32"
            if self._widespread(seen.target, dtype, seen.case.probe, fingerprint):
                yield fingerprint

    def of(self, seen: Observed) -> frozenset[str]:
        if seen.dies or seen.symptom.effect == "raises":
            return frozenset(_of_fault(seen))
        is_lazy = any(tensor.lazy for tensor in seen.case.tensors.values())
        if is_lazy and seen.result and seen.mismatch and (found := of_lazy_views(seen.result)):
            return frozenset(found)
        return frozenset(self._of_out(seen) if seen.finding.check == "variants" else ())


def _of_fault(seen: Observed) -> Iterator[str]:
    """One place can be reached by two mistakes, so what the call needs is a part of it."""
    finding = seen.finding
    is_compiled = finding.target.mode != "eager"
    if not seen.is_steady or not finding.shrunk or is_compiled or seen.case.is_graph:
        return
    if not (seen.frame or seen.symptom.message):
        return
    needs = sorted(seen.needs.structure) or sorted(seen.values if seen.dies else ())
    if seen.frame or (needs and not finding.target.kernel):
        yield _worded(str(seen.symptom), seen.is_in_backward, seen.frame, finding.family, needs)


def _worded(symptom: str, is_in_backward: bool, frame: str, family: str, needs: Sequence[str]) -> str:
    # A message alone may be that of a check which unrelated ops have in common.
    where = f"in {frame}" if frame else f"in the {family} family"
    stage = " in backward" if is_in_backward else ""
    return f"it {symptom}{stage}, {where}" + (f", with {' and '.join(needs)}" if needs else "")


def of_unshrunk(result: Result) -> set[str]:
    """Those that a failure may have. Which of its features it needs is not known, but it needs some."""
    case, fault = result.case, result.failure.cause
    if not isinstance(fault, Fault):
        return of_out(result) | of_lazy_views(result)
    if case.is_graph or result.target.mode != "eager":
        return set()
    frame, family = ((stack := stack_of(fault)) and stack.frame) or "", catalogue.op_of(case).family
    found = [case.probe] if is_invalid(case.probe) else sorted(needs_of(case, features(case)).structure)
    subsets = (needs for count in range(1, len(found) + 1) for needs in combinations(found, count))
    return {
        _worded(result.failure.symptom, fault.stage == "backward", frame, family, needs) for needs in subsets
    }
