"""The parts of a reproducer for a failure that takes several calls."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from textwrap import indent

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.reproducer import SHOW_BOTH
from fuzzops.core import probes
from fuzzops.core.case import Case
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Outcome
from fuzzops.corpus.script import Script
from fuzzops.reference.expectation import Expectation

ScriptOf = Callable[[Finding, Outcome, Expectation], Script]


def indented(lines: Sequence[str]) -> list[str]:
    return [indent(line, "    ") for line in lines]


def _scripts(case: Case, finding: Finding, adapter: Adapter, script_of: ScriptOf) -> Iterator[Script]:
    """The plain call, and its variant if the case has one."""
    expectation = Expectation(case, adapter.reference_kwargs(case))
    outcome = Outcome(is_sequence=expectation.is_sequence)
    has_variant = case.probe and not adapter.mode and adapter.variant(case)
    for check in ("forward", probes.VARIANTS) if has_variant else ("forward",):
        signature = finding.identity.signature._replace(op=case.op, check=check)
        identity, route = replace(finding.identity, signature=signature), finding.route
        own = replace(finding, case=case, identity=identity, route=route if case.op == finding.op else "")
        yield script_of(own, outcome, expectation)


def unchecked(
    cases: Sequence[Case], finding: Finding, adapter: Adapter, script_of: ScriptOf
) -> Iterator[str]:
    """Calls that are made only for what they leave behind, or die of."""
    for case in cases:
        for script in _scripts(case, finding, adapter, script_of):
            yield from script.unchecked()
        yield ""


def repeated(body: Sequence[str], repeats: int) -> list[str]:
    """`body` ends with an exit, or by a fault. Only what its failing run prints is shown."""
    if repeats == 1:
        return list(body)
    ending = re.fullmatch(r"raise SystemExit\(0 if (.*) else 1\)", body[-1])
    calls = body[: -len(SHOW_BOTH) - 1]
    if ending and not any("SystemExit" in line or "print(" in line for line in calls):
        report = ["print(f'in call {_repetition + 1}:')", *SHOW_BOTH, "raise SystemExit(1)"]
        return [
            f"for _repetition in range({repeats}):",
            *indented([*calls, f"if not {ending[1]}:", *indented(report)]),
        ]
    return [
        f"for _repetition in range({repeats}):",
        "    _printed = io.StringIO()",
        "    try:",
        "        with contextlib.redirect_stdout(_printed):",
        *indented(indented(indented(body))),
        "    except SystemExit as _exit:",
        "        if _exit.code:",
        "            print(f'in call {_repetition + 1}:', _printed.getvalue(), sep='\\n', end='')",
        "            raise",
    ]
