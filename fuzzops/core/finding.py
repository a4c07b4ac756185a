"""A finding: a failure with an identity, a severity and a smallest case."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from fuzzops.core.case import Case
from fuzzops.core.stack import Stack
from fuzzops.core.target import Target

SEVERITIES = ("crash", "wrong", "edge", "inexact")
"""The most severe first."""
STATES = ("open", "fixed", "accepted")
CONFIRMED, UNCONFIRMED, UNEXAMINED = EVIDENCE = ("confirmed", "unconfirmed", "unexamined")
"""An entry with either of the last two is provisional, and stands for every failure of its kind."""
SEVERAL_CALLS = "several calls"
MARKS = frozenset({SEVERAL_CALLS, UNCONFIRMED, UNEXAMINED})
"""What stands in a trigger where no feature of a case is known to bring the failure about."""
GRAPHS = "graphs"
"""The op that graphs are counted under."""
MOST_CALLS, MOST_REPEATS = 64, 100_000


class Signature(NamedTuple):
    """What can be seen of a failure without shrinking it."""

    op: str
    target: Target
    """The kind of target: see `Target.kind`."""
    check: str
    symptom: str


@dataclass(frozen=True)
class Identity:
    signature: Signature
    trigger: frozenset[str]
    """The features that the shrunk case still needs."""

    @property
    def id(self) -> str:
        op, target, check, symptom = self.signature
        text = json.dumps([op, str(target), check, symptom, sorted(self.trigger)])
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    @property
    def evidence(self) -> str:
        return evidence_in(self.trigger)

    def kind(self, case: Case) -> "Identity":
        """What one entry is stored for. No two graphs are alike until they have been taken apart."""
        if self.evidence == CONFIRMED or not case.is_graph:
            return self
        return replace(self, signature=self.signature._replace(op=GRAPHS))


def evidence_in(trigger: frozenset[str]) -> str:
    return next((name for name in (UNCONFIRMED, UNEXAMINED) if name in trigger), CONFIRMED)


def provisional_identity(signature: Signature, evidence: str, features: frozenset[str]) -> Identity:
    return Identity(signature, features | {evidence})


@dataclass(frozen=True)
class CallSequence:
    """The calls that a new worker must make for a case to fail: those before it, its own, and those after."""

    before: tuple[Case, ...] = ()
    repeats: int = 1
    after: tuple[Case, ...] = ()
    """In one of these the worker dies, of what the case has damaged."""

    @property
    def calls(self) -> int:
        return len(self.before) + self.repeats + len(self.after)


ALONE = CallSequence()


class Rate(NamedTuple):
    failed: int
    runs: int

    @property
    def repeats(self) -> int:
        """So many calls all pass once in twenty tries."""
        return min(math.ceil(3 * self.runs / max(self.failed, 1)), MOST_REPEATS)


class Picture(NamedTuple):
    """Where in a tensor the error lies. A row is the last axis, and a cell may stand for several elements."""

    of: str
    shape: tuple[int, ...]
    columns: int
    cells: tuple[float, ...]
    """Row by row, the largest error as a multiple of its bound. `UNBOUNDED` where it has none to go by."""
    wrong: int
    """The number of elements past their bound."""

    @property
    def worst(self) -> float:
        return max(self.cells)


UNBOUNDED = 1e9

BY_RUN, BY_USER = "run", "user"
"""Who has placed an entry in its group."""


@dataclass(frozen=True)
class Counted:
    """A finding whose group had enough members. What is kept of it lets a later run recognise it."""

    id: str
    op: str
    target: str
    check: str
    symptom: str
    trigger: tuple[str, ...] | None
    """None if it was recognised by its fingerprint, and so was never shrunk."""
    severity: str
    title: str
    dtype: str
    why: str


@dataclass(frozen=True)
class Finding:
    id: str
    identity: Identity
    severity: str
    title: str
    case: Case
    target: Target
    version: str
    """The framework's version when this was found."""
    expected: str
    actual: str
    others: Mapping[str, str] = field(default_factory=dict)
    """What the other targets of the run did with the same case."""
    route: str = ""
    call: str = ""
    """For a user's kernel, which is not there to be asked when the finding is shown; and for a program."""
    culprit: str = ""
    """The pass or level of optimisation with which the failure begins."""
    hardware: str = ""
    """The processor, or the GPU with its driver and switches."""
    sanitizer: str = ""
    """What compute-sanitizer said of the case, if it was asked."""
    shrunk: bool = True
    """False when time ran out while shrinking, so that the trigger may name more than the bug needs."""
    state: str = "open"
    fixed_in: str = ""
    reason: str = ""
    broken_in: str = ""
    """The version with which it came back after it had been fixed."""
    issue: str = ""
    """The address of its report upstream."""
    cause: str = ""
    """What is wrong, in the words of whoever has looked into it."""
    family: str = ""
    found: str = ""
    """The day, in UTC."""
    picture: Picture | None = None
    stack: Stack | None = None
    """Where the process died, or the exception was raised."""
    sequence: CallSequence = ALONE
    rate: Rate | None = None
    """For a failure that does not come with every call."""
    log: str = ""
    """For a provisional entry, the last that the worker said."""
    group: str = ""
    """The id of the first entry of its bug. Empty in that entry itself."""
    why: str = ""
    """What ties it to its group, as a sentence."""
    placed_by: str = ""
    """`BY_RUN` once a run has compared it with the other groups. No run moves one that is `BY_USER`."""
    fingerprints: frozenset[str] = frozenset()
    """What was seen of its cause. Two findings of one framework that share one are the same bug."""
    spared: frozenset[str] = frozenset()
    """The cases near its own that passed when it was placed: see `triage/nearby.py`."""
    counted: tuple[Counted, ...] = ()

    @property
    def evidence(self) -> str:
        return self.identity.evidence

    @property
    def kind(self) -> Identity:
        return self.identity.kind(self.case)

    @property
    def op(self) -> str:
        return self.identity.signature.op

    @property
    def check(self) -> str:
        return self.identity.signature.check

    def is_at_least(self, severity: str) -> bool:
        return SEVERITIES.index(self.severity) <= SEVERITIES.index(severity)

    def must_pass(self, version: str) -> bool:
        """Whether this is recorded as fixed in `version` of its framework."""
        if self.state != "fixed":
            return False
        if self.target.file and self.fixed_in == self.version:
            # The framework has not changed, so it is the kernel that was mended.
            return True
        try:
            return Version(Version(version).public) >= Version(Version(self.fixed_in).public)
        except InvalidVersion:
            return True
