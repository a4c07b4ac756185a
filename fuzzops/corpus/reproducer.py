"""Writes `repro.py`, which needs only the framework and NumPy, and for a user's kernel its file.

It fails by its exit status. A library that ends the process with `_exit(0)`, unlike one that calls
`exit(0)`, therefore passes for success.
"""

import re
from collections.abc import Sequence

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.finding import CONFIRMED, Finding
from fuzzops.core.outcome import EXIT_CALL, Fault, Outcome
from fuzzops.corpus import excerpts, sequence_script
from fuzzops.corpus.program_script import ProgramScript
from fuzzops.corpus.script import Script
from fuzzops.reference.expectation import Expectation

_STANDARD = ("atexit", "contextlib", "ctypes", "faulthandler", "io", "os", "signal", "sys")


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)


def _caveat(finding: Finding) -> str:
    if finding.evidence == CONFIRMED:
        return "Exits with 0 once the bug is gone."
    return "This script has not been seen to fail."


def placeholder(finding: Finding) -> str:
    """For a case that is not written as source until it has been examined."""
    message = f"This case is only in case.json. Run it with: fuzzops replay {finding.id}"
    return f"{_comment(finding.title)}\nraise SystemExit({message!r})\n"


def _checks(script: Script, cause: Mismatch | Fault) -> list[str]:
    if isinstance(cause, Mismatch):
        return list(script.for_mismatch(cause))
    if cause.text != EXIT_CALL:
        return list(script.for_fault(cause))
    return [
        "try:",
        *sequence_script.indented(list(script.for_fault(cause))),
        "except SystemExit as request:  # Its status may be 0.",
        "    print('actual:', repr(request), file=sys.stderr, flush=True)",
        "    os._exit(1)",
    ]


def source(
    finding: Finding,
    outcome: Outcome,
    cause: Mismatch | Fault,
    adapter: Adapter,
    expectation: Expectation,
    preamble: Sequence[str] = (),
    imported: tuple[str, ...] = (),
) -> str:
    """`preamble` imports what the user has named. It comes first, as it does in a worker."""

    def script_of(own: Finding, outcome: Outcome, expectation: Expectation) -> Script:
        given = own, adapter, outcome, expectation
        return ProgramScript(*given, imported) if adapter.mode or own.case.is_graph else Script(*given)

    script, sequence = script_of(finding, outcome, expectation), finding.sequence
    before, after = (
        list(sequence_script.unchecked(calls, finding, adapter, script_of))
        for calls in (sequence.before, sequence.after)
    )
    checks = sequence_script.repeated(_checks(script, cause), sequence.repeats)
    # An earlier call may have defined another program.
    again = script.definition() if before else []
    body = "\n".join([*script.setup(), *before, *again, *checks, *([""] if after else []), *after]).rstrip()
    of_runners, definitions = excerpts.needed(adapter.runners, body)
    body = "\n".join([*definitions, body])
    imports = ["import numpy as np", *adapter.imports.splitlines()]
    used = [f"import {name}" for name in _STANDARD if re.search(rf"(?<![\w.]){name}\.\w", body)]
    used += [line for line in imports if re.search(rf"\b{re.escape(line.split()[-1])}\b", body)]
    where = f"{finding.target.by_name} with {adapter.name}" if finding.target.file else finding.target.kind
    found = f"Found by fuzzops on {where} {finding.version}. {_caveat(finding)}"
    return "\n".join(
        [
            _comment(finding.title),
            _comment(found),
            *preamble,
            *dict.fromkeys([*used, *of_runners]),
            "",
            body,
            "",
        ]
    )
