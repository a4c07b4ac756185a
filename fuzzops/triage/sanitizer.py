"""Runs a case under compute-sanitizer, which names the kernel that reads or writes out of bounds."""

import re
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.outcome import Outcome
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.target_workers import TargetWorkers

# Instrumented kernels load and run many times slower.
_TIMEOUT_SCALE = 60.0
# Characters. A templated kernel's name can fill a screen.
_LONGEST = 400
_NOISE = re.compile(r"COMPUTE-SANITIZER$|ERROR SUMMARY: 0 errors|Target application returned an error")


def _first_error(log: str) -> str:
    """Each line begins with a rule of "=", and those that go on with an error are indented."""
    lines = [line.lstrip("=") for line in log.splitlines() if line.startswith("=====")]
    lines = [line for line in lines if line.strip() and not _NOISE.search(line.strip())]
    place = [line for line in lines[1:2] if line.strip().startswith("at ")]
    return " ".join(" ".join(lines[:1] + place).split())[:_LONGEST]


def verdict(log: str, has_returned: bool) -> str:
    """Only a summary of no errors, after a call that came to its end, is an all-clear."""
    if error := _first_error(log):
        return error
    if "ERROR SUMMARY: 0 errors" not in log:
        return "it ended without a summary"
    return "no memory errors" if has_returned else "no memory errors until the process was lost"


def _has_returned(outcome: Outcome | None) -> bool:
    return bool(outcome and not (outcome.fault and outcome.fault.kind in ("death", "hang")))


def report(
    program: str, live_target: LiveTarget, case: Case, interrupted: Callable[[], bool] = lambda: False
) -> str:
    """Empty where there is nothing to ask."""
    if not (program and live_target.is_on_gpu):
        return ""
    # Canaries are memory that the kernel may touch, as far as the sanitizer knows.
    case = replace(case, guard="")
    with tempfile.TemporaryDirectory(prefix="fuzzops-") as folder:
        log = Path(folder, "log")
        # Frameworks try calls of the API that are meant to fail.
        launcher = (program, "--tool", "memcheck", "--report-api-errors", "no", "--log-file", str(log))
        with closing(TargetWorkers(replace(live_target, launcher=launcher), interrupted)) as target_workers:
            try:
                target_workers.submit([case], True)
                outcome = target_workers.collect(_TIMEOUT_SCALE, 1).get(case)
            except FuzzopsError as error:
                return f"it could not be run: {error}"
            target_workers.worker(case.op).finish()
        if not log.is_file():
            return "it wrote no report"
        return verdict(log.read_text(errors="replace"), _has_returned(outcome))
