"""A witness of an exemption is a case that fails once that one exemption is taken away.

They are stored in `witnesses/FRAMEWORK.jsonl`, one on each line. `find_witnesses.py` writes those files.
In place of a `case`, a line may have `needs`: the hardware without which no witness can be shown.
"""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fuzzops.adapters import registry
from fuzzops.adapters.exemptions import Exemption, Gap, ProgramGap
from fuzzops.checks.judge import judge
from fuzzops.checks.plain import UNHELD
from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.corpus import case_format

FOLDER = Path(__file__).parent / "witnesses"


class Declared(NamedTuple):
    name: str
    exemption: Exemption
    modes: list[str]
    """Those in which it holds on the CPU, the plainest first. Empty if it is only for other devices."""


def declared(framework):
    adapter, modes = registry.adapter(framework), {}
    for mode in dict.fromkeys(["eager", *adapter.modes]):
        for exemption in adapter.in_mode(mode).all_exemptions:
            held = modes.setdefault(exemption, [])
            if exemption.scope.covers_target("cpu", mode):
                held.append(mode)
    found, seen = [], Counter()
    for exemption, held in modes.items():
        ops = " ".join(sorted(exemption.scope.ops.included)[:2]) or "any op"
        seen[name := f"{type(exemption).__name__} of {ops}: {exemption.reason}"] += 1
        found.append(Declared(name if seen[name] == 1 else f"{name} ({seen[name]})", exemption, held))
    return found


def stored(framework):
    path = FOLDER / f"{framework}.jsonl"
    lines = map(json.loads, path.read_text().splitlines() if path.exists() else ())
    return {line["exemption"]: line for line in lines}


def case_of(line):
    return case_format.decode(line["case"], FOLDER)


class Trial:
    """Runs cases on one target without one of its exemptions."""

    def __init__(self, executor, live_target, exemption):
        self._executor, self._target, self._exemption = executor, live_target.target, exemption
        self._whole = live_target.adapter
        others = [other for other in self._whole.all_exemptions if other is not exemption]
        self._reduced = self._whole.with_exemptions(others)

    def concerns(self, case):
        """Whether the exemption may matter to `case`. This runs nothing."""
        try:
            if isinstance(self._exemption, (Gap, ProgramGap)):
                return self._whole.gap(case) == self._exemption.reason and not self._reduced.gap(case)
            if self._whole.gap(case):
                return False
            return case.is_graph or self._exemption.scope.covers(case, "cpu", self._target.mode)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # A condition may count on an earlier gap.
            return False

    def result(self, case):
        """It has a failure only if the case is a witness."""
        passed = Result(case, self._target, Outcome(), Verdict("passed"))
        if not self.concerns(case):
            return passed
        self._executor.adapters[self._target] = self._reduced
        try:
            result = self._executor.examine(case, self._target, timeout_scale=5)
        except Invalid:
            # A convention may count on the gap.
            return passed
        finally:
            self._executor.adapters[self._target] = self._whole
        if result.is_crash:
            self._executor.restart(self._target, case.op)
        if isinstance(self._exemption, (Gap, ProgramGap)):
            if result.verdict != UNHELD:
                return result
            unmade = Failure("forward", "cannot be made", Fault("exception", "inputs"))
            return replace(result, verdict=Verdict("failed", unmade))
        if not result.verdict.failure:
            return passed
        expected = self._executor.expected(case, self._whole.reference_kwargs(case))
        return passed if judge(case, result.outcome, expected, self._whole, CHECKS).failure else result
