"""`replay --bisect`: whether a bug is in the commit that is checked out, as `git bisect run` asks it.

What a commit may have broken is `Answer.UNKNOWN`. A mistake in the command is raised, and ends the bisection.
"""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from unittest.mock import patch

from fuzzops.core import catalogue
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Fault
from fuzzops.core.target import Target
from fuzzops.corpus.kernel_files import rehomed
from fuzzops.execute import server_pool
from fuzzops.replay.replay import Replayed, Replayer, places
from fuzzops.replay.verdict import AS_RECORDED, PASSING

# An invalid call must raise, but these say that the code which would check it is broken.
_OF_BROKEN_CODE = ("NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "SyntaxError")


class Answer(IntEnum):
    """Its value is the exit status."""

    GONE = 0
    THERE = 1
    UNKNOWN = 125


def overall(answers: Iterable[Answer]) -> Answer:
    """A commit is bad if it has any of the bugs, and good only if it has none."""
    return max(answers, key=[Answer.GONE, Answer.UNKNOWN, Answer.THERE].index)


def answer_of(replayed: Replayed) -> Answer:
    """The entry's state does not matter."""
    result = replayed.result
    if result is None or replayed.status == "skipped":
        return Answer.UNKNOWN
    if failure := result.verdict.failure:
        if failure.symptom == replayed.finding.identity.signature.symptom:
            return Answer.THERE
        # Stray memory may show in any way, but a new exception is more likely a broken commit.
        raises = isinstance(failure.cause, Fault) and failure.cause.kind == "exception"
        return Answer.THERE if replayed.status in AS_RECORDED and not raises else Answer.UNKNOWN
    fault = result.outcome.fault
    is_broken = fault and fault.text.partition(":")[0] in _OF_BROKEN_CODE
    is_gone = replayed.status in PASSING and result.verdict.status == "passed" and not is_broken
    return Answer.GONE if is_gone else Answer.UNKNOWN


@contextmanager
def without_old_bytecode() -> Iterator[None]:
    """Python takes a cached module for current if its source has the same size and the same second."""
    # Ours are imported first, from their cache.
    catalogue.ops()
    with (
        tempfile.TemporaryDirectory(prefix="fuzzops-bytecode-") as folder,
        patch.dict(os.environ, PYTHONPYCACHEPREFIX=folder),
        patch.object(sys, "pycache_prefix", folder),
    ):
        yield


def _is_of(finding: Finding, target: Target) -> bool:
    """Whether `target` names the file of the finding's kernel, which some commits may lack."""
    return bool(target.file) and rehomed(finding, [target]).target.kind.file == target.kind.file


def check(findings: Sequence[Finding], targets: Sequence[Target], named: Sequence[Target]) -> None:
    """Raise for a command that could tell nothing of any commit. `named` are the files of kernels."""
    for target in targets:
        if not any(_is_of(finding, target) for finding in findings):
            server_pool.check(target)
    for finding in findings:
        if finding.target.file and not targets and not any(_is_of(finding, target) for target in named):
            raise UsageError(
                f"{finding.id} is of a kernel whose file was not named. Add --target {finding.target.file}"
            )
        if not named and not catalogue.has(finding.case):
            raise UsageError(
                f"no installed package has the op {finding.op} of {finding.id}. Name its file with --op"
            )


def answers(
    finding: Finding, replayer: Replayer, targets: Sequence[Target]
) -> list[tuple[Answer, Target, str]]:
    """On each of `targets` that can run it, or else on its own, with what was seen."""
    others = [] if any(_is_of(finding, target) for target in targets) else targets
    try:
        live_targets = [live_target for target in others for live_target in replayer.live_targets(target)]
        replayed = [
            replayer.replay(finding, place) for place in (places(finding, live_targets) if others else [None])
        ]
    except FuzzopsError as error:
        return [(Answer.UNKNOWN, finding.target, str(error))]
    if not replayed:
        raise UsageError(
            f"no kernel of {', '.join(map(str, targets))} is for {finding.op}, the op of {finding.id}."
        )
    return [(answer_of(seen), seen.target, seen.detail or finding.title) for seen in replayed]
