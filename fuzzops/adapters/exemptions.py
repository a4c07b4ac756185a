"""What a framework says about calls that it does not make, or means otherwise. Each has its reason."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal

from fuzzops.core.case import Case

Condition = Callable[[Any], object]
"""A test of a call. It is given the arguments as attributes, with tensors as `Tensor`, and `probe`."""


def call_of(case: Case, **more: Any) -> SimpleNamespace:
    return SimpleNamespace(**{"probe": case.probe, **more, **case.args})


def covers(ops: str, op: str) -> bool:
    return not ops or op in ops.split()


@dataclass(frozen=True)
class Gap:
    """Calls that the framework has no way to make, or documents as undefined. They are not run."""

    ops: str
    """Names, separated by spaces; every op if empty."""
    when: Condition
    reason: str


@dataclass(frozen=True)
class Convention:
    """Calls that the framework documents to mean something else than the reference's default."""

    ops: str
    means: Callable[[Any], Mapping[str, Any]]
    """From the call to the arguments of the reference that say so."""
    reason: str


@dataclass(frozen=True)
class Refusal:
    """An error with which the framework says that it does not support a call."""

    pattern: str
    reason: str
    ops: str = ""
    """Names, separated by spaces; every op if empty."""
    when: Condition = lambda _: True

    def matches(self, case: Case, message: str) -> bool:
        found = covers(self.ops, case.op) and re.search(self.pattern, message, re.DOTALL)
        return bool(found and self.when(call_of(case)))


@dataclass(frozen=True)
class Leniency:
    """Calls for which the framework's documentation waives a check.

    It excuses no crash. Where `determinism` is waived, a repeated call is still held to the bound.
    """

    check: Literal["invalid", "determinism", "variants"]
    ops: str
    """Names, separated by spaces; every op if empty."""
    reason: str
    when: Condition = lambda _: True
    """It is given `device` too."""
