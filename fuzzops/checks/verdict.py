"""How a case ends."""

import math
from dataclasses import dataclass
from typing import Literal

from fuzzops.core.dtypes import Array
from fuzzops.core.outcome import Fault
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball

Status = Literal["passed", "failed", "unsupported", "inconclusive"]
STATUSES: tuple[Status, ...] = ("passed", "failed", "unsupported", "inconclusive")
DECIDED: tuple[Status, ...] = ("passed", "failed")

Slot = int | str
"""A result by its position, or by the name of an input its gradient or the input itself."""


@dataclass(frozen=True)
class Mismatch:
    """A result that is not what the reference allows."""

    slot: Slot
    aspect: Literal["number", "shape", "dtype", "values", "gaps", "canaries", "accepted", "metadata", "draws"]
    """With "gaps" it is the storage around a view that was written to, and with "canaries" those.
    With "accepted" it is the result of an invalid call. With "metadata" only `words` tell."""
    expected: Ball
    actual: Tensor
    wrong: Array | None = None
    """For wrong values, where they are."""
    inexact: bool = False
    """Whether every wrong value is inside the tolerance that frameworks customarily test with."""
    excess: float = math.inf
    """The largest error, in multiples of its bound."""
    is_input: bool = False
    """Whether a slot that names an input stands for that input, and not for its gradient."""
    words: tuple[str, str] | None = None
    """What was expected and what was found, where no tensor says it."""


@dataclass(frozen=True)
class Failure:
    check: str
    symptom: str
    """What went wrong, without what varies from case to case."""
    cause: Mismatch | Fault
    route: str = ""

    @property
    def inexact(self) -> bool:
        return isinstance(self.cause, Mismatch) and self.cause.inexact

    @property
    def error_ratio(self) -> float:
        """How far past its bound it is, up to where nobody could take it for rounding."""
        return min(self.cause.excess if isinstance(self.cause, Mismatch) else math.inf, 30)

    @property
    def is_of_a_result(self) -> bool:
        """A fault or a write outside a tensor is wrong whatever another target gives."""
        return isinstance(self.cause, Mismatch) and self.cause.aspect != "canaries"

    @property
    def hangs(self) -> bool:
        return isinstance(self.cause, Fault) and self.cause.kind == "hang"

    @property
    def costs_a_worker(self) -> bool:
        return isinstance(self.cause, Fault) and self.cause.kind != "exception"


@dataclass(frozen=True)
class Verdict:
    status: Status
    failure: Failure | None = None
    reason: str = ""
    """Why the case is unsupported; or why it is no finding, although it failed."""
    leniency: str = ""
    """The reason of the one without which it would have failed, where its probe does not tell."""


PASSED = Verdict("passed")
INCONCLUSIVE = Verdict("inconclusive")
