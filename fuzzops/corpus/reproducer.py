"""Writes `repro.py`, which needs only the framework and NumPy, and for a user's kernel its file.

It fails by its exit status. A library that ends the process with `_exit(0)`, unlike one that calls
`exit(0)`, therefore passes for success.
"""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.finding import CONFIRMED, Finding
from fuzzops.core.outcome import EXIT_CALL, Fault, Outcome
from fuzzops.corpus import excerpts, guard_script, sequence_script
from fuzzops.corpus.program_script import ProgramScript
from fuzzops.corpus.script import Script
from fuzzops.reference.expectation import Expectation

_STANDARD = ("atexit", "contextlib", "ctypes", "faulthandler", "io", "mmap", "os", "signal", "sys")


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


def _joined(imports: Sequence[str]) -> list[str]:
    """With one line for each module that names are taken from."""
    taken: dict[str, list[str]] = {}
    for line in dict.fromkeys(imports):
        start, name = line.rsplit(" ", 1) if line.startswith("from ") and " as " not in line else (line, "")
        taken.setdefault(start, []).append(name)
    return [f"{start} {', '.join(names)}".rstrip() for start, names in taken.items()]


def _completed(body: str, adapter: Adapter, runners: Sequence[str], imports: Sequence[str] = ()) -> str:
    """`body` after the imports and the definitions that it uses."""
    of_runners, definitions = excerpts.needed(runners, body)
    body = "\n".join([*guard_script.definitions(body), *definitions, body])
    names = excerpts.names_in(ast.parse(body))
    offered = [
        *(f"import {name}" for name in _STANDARD),
        "import numpy as np",
        *adapter.imports.splitlines(),
        *imports,
    ]
    used = [line for line in offered if line.split()[-1].partition(".")[0] in names]
    return "\n".join([*_joined([*used, *of_runners]), "", body, ""])


def source(
    finding: Finding,
    outcome: Outcome,
    cause: Mismatch | Fault,
    adapter: Adapter,
    expectation: Expectation,
    preamble: Sequence[str] = (),
    imported: tuple[str, ...] = (),
    run: Callable[[str], Any] = lambda _: None,
    verbatim: bool = False,
    opening: Sequence[str] = (),
) -> str:
    """`preamble` imports what the user has named. It comes first, as it does in a worker.
    `opening` are more such lines, which may use the adapter's runners.

    `run` runs a script where the framework is, and gives what that exits with, or None. With `verbatim`, the
    reproducer has copies of a worker's helpers, and not only the lines that its case needs.
    """
    scripts: list[Script] = []

    def evaluate(body: str) -> Any:
        return run(_completed(body, adapter, adapter.runners))

    def script_of(own: Finding, outcome: Outcome, expectation: Expectation) -> Script:
        given, is_program = (own, adapter, outcome, expectation), adapter.mode or own.case.is_graph
        scripts.append(
            ProgramScript(*given, imported, evaluate, verbatim) if is_program else Script(*given, verbatim)
        )
        return scripts[-1]

    script, sequence = script_of(finding, outcome, expectation), finding.sequence
    before, after = (
        list(sequence_script.unchecked(calls, finding, adapter, script_of))
        for calls in (sequence.before, sequence.after)
    )
    checks = [
        *script.reference_lines(cause),
        *sequence_script.repeated(_checks(script, cause), sequence.repeats),
    ]
    # An earlier call may have defined another program.
    again = script.definition() if before else []
    setup = script.setup()[len(again) :]
    body = "\n".join([*opening, *setup, *before, *again, *checks, *([""] if after else []), *after]).rstrip()
    runners = list(dict.fromkeys(name for part in scripts for name in part.runners))
    where = f"{finding.target.by_name} with {adapter.name}" if finding.target.file else finding.target.kind
    found = f"Found by fuzzops on {where} {finding.version}. {_caveat(finding)}"
    whole = _completed(body, adapter, runners, [line for part in scripts for line in part.imports])
    return "\n".join([_comment(finding.title), _comment(found), *preamble, whole])
