"""Brings a stored finding up to date: what a replay has shown of it, and a smaller case."""

import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from fuzzops.checks import symptoms
from fuzzops.checks.registry import CHECKS
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.finding import Finding
from fuzzops.core.target import Target
from fuzzops.engine.events import Found
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.replay.replay import Replayed, Replayer
from fuzzops.replay.verdict import AS_RECORDED, reads_stray_memory
from fuzzops.triage.filing import succeeding
from fuzzops.triage.picture import picture_of
from fuzzops.triage.triage import Triage


def updates(replayed: Replayed) -> tuple[dict[str, Any], str]:
    """The fields to change, and what that means or why it is not done."""
    finding, live_target, result = replayed.finding, replayed.live_target, replayed.result
    if not (live_target and result) or live_target.target.kind != finding.target.kind:
        return {}, ""
    # A kernel is mended or broken in its own file, whatever the version of its framework.
    version = "" if finding.target.file else live_target.version
    if replayed.status == "regressed":
        said = f"open again, as broken in {version}" if version else "open again"
        return {"state": "open", "fixed_in": "", "broken_in": version}, said
    if replayed.status == "reproduced" and not finding.picture and (picture := picture_of(result.failure)):
        return {"picture": picture._asdict()}, ""
    if (replayed.status, finding.state) != ("gone", "open"):
        return {}, ""
    if version == finding.version and not finding.target.file:
        if reads_stray_memory(finding):
            return {}, "left open: the version is the same, and the bug depends on what lies in memory"
        if live_target.hardware != finding.hardware:
            return {}, "left open: the version is the same, and it may have been found on other hardware"
    return {
        "state": "fixed",
        "fixed_in": version,
        "broken_in": "",
    }, f"fixed in {version}" if version else "fixed"


def shrunk(finding: Finding, replayer: Replayer, corpus: Path, seconds: float) -> tuple[Finding, str]:
    """With its reproducer. It keeps its id and its verdict. Raises if it does not fail here as it did."""
    replayed = replayer.replay(finding)
    if replayed.status not in AS_RECORDED or not (replayed.live_target and replayed.result):
        raise FuzzopsError(f"{finding.id} cannot be shrunk, since it is {replayed.status}: {replayed.detail}")
    live_targets = [replayed.live_target]
    for name in finding.others:
        with suppress(FuzzopsError):
            # An entry never chooses a file to import.
            if not (peer := Target.parse(name)).file:
                live_targets += replayer.live_targets(peer)
    events: list[object] = []
    is_strict = symptoms.parse(finding.identity.signature.symptom).is_strict
    deadline = time.monotonic() + seconds
    with closing(Executor(live_targets, CHECKS)) as executor, executor.strictly(is_strict):
        triage = Triage(executor, events.append, lambda: time.monotonic() > deadline, Settings((), 0, corpus))
        triage.shrink_again(replayed.finding, replayed.result)
    for event in events:
        if isinstance(event, Found):
            return succeeding(event.finding, finding), event.reproducer
    raise FuzzopsError(f"{finding.id} is left as it is: its smaller case did not fail again in a new worker.")
