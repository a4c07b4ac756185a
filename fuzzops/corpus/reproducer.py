"""Writes `repro.py`, which needs only the framework and NumPy, and for a user's kernel its file."""

import re
from collections.abc import Sequence

from fuzzops.adapters.adapter import Adapter
from fuzzops.corpus import excerpts
from fuzzops.corpus.program_script import ProgramScript
from fuzzops.corpus.script import Script
from fuzzops.finding import Finding
from fuzzops.oracles.expectation import Expectation
from fuzzops.oracles.verdict import Mismatch
from fuzzops.outcome import Fault, Outcome

_STANDARD = ("atexit", "ctypes", "faulthandler", "os", "signal")


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)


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
    given = finding, adapter, outcome, expectation
    script = ProgramScript(*given, imported) if adapter.mode or finding.case.is_graph else Script(*given)
    checks = script.for_fault(cause) if isinstance(cause, Fault) else script.for_mismatch(cause)
    body = "\n".join([*script.setup(), *checks])
    of_runners, definitions = excerpts.needed(adapter.runners, body)
    body = "\n".join([*definitions, body])
    imports = ["import numpy as np", *adapter.imports.splitlines()]
    used = [f"import {name}" for name in _STANDARD if re.search(rf"(?<![\w.]){name}\.\w", body)]
    used += [line for line in imports if re.search(rf"\b{re.escape(line.split()[-1])}\b", body)]
    where = f"{finding.target.kind} with {adapter.name}" if finding.target.file else finding.target.kind
    found = f"Found by fuzzops on {where} {finding.version}. Exits with 0 once the bug is gone."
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
