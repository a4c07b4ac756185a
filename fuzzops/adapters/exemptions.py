"""Exemptions: what a framework says about calls that it does not make, or means otherwise.

All have a scope, a reason and a source. They differ in their effect, which is their class.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

from fuzzops.adapters.call_scope import CallScope, Names
from fuzzops.adapters.calls import Condition, always
from fuzzops.core.case import Case

if TYPE_CHECKING:
    from typing import Unpack


class _Keywords(TypedDict, total=False):
    devices: Names
    modes: Names
    dtypes: Names
    source: str


class Exemption:
    """`reason` is shown to the user. `source` says where the docs, a spec or the mathematics allow it."""

    form = ""
    """The name of its class in reports."""

    def __init__(
        self,
        ops: Names,
        when: Condition,
        reason: str,
        *,
        devices: Names = "",
        modes: Names = "",
        dtypes: Names = "",
        source: str = "",
    ) -> None:
        self.scope = CallScope(ops, when, devices=devices, modes=modes, dtypes=dtypes)
        self.reason, self.source = reason, source

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.reason}>"


class Gap(Exemption):
    """Calls that the framework has no way to make, or documents as undefined. They are not run."""

    form = "gap"

    def __init__(
        self, ops: Names, when: Condition = always, reason: str | None = None, **more: "Unpack[_Keywords]"
    ) -> None:
        if reason is None:
            raise TypeError("a Gap needs a reason, as in Gap(ops, when, reason) or Gap(ops, reason=...).")
        super().__init__(ops, when, reason, **more)


class ProgramGap(Exemption):
    """Whole cases that a mode cannot run, as with an option that does not suit a tensor.

    `covers` is given the case, which may be a graph, with the options of its mode.
    """

    form = "gap"

    def __init__(self, covers: Callable[[Case], object], reason: str, *, source: str) -> None:
        super().__init__("", always, reason, source=source)
        self.covers = covers


class Convention(Exemption):
    """Calls that the framework documents to mean something else than the reference's default.

    `means` is given the call, and returns the arguments of the reference that say so.
    """

    form = "convention"

    def __init__(
        self,
        ops: Names,
        means: Callable[[Any], Mapping[str, Any]],
        reason: str,
        when: Condition = always,
        **more: "Unpack[_Keywords]",
    ) -> None:
        super().__init__(ops, when, reason, **more)
        self.means = means


class Refusal(Exemption):
    """An error with which the framework says that it does not support a call."""

    form = "refusal"

    def __init__(
        self,
        pattern: str,
        reason: str,
        ops: Names = "",
        when: Condition = always,
        **more: "Unpack[_Keywords]",
    ) -> None:
        super().__init__(ops, when, reason, **more)
        self.pattern = pattern

    def explains(self, message: str) -> bool:
        return bool(re.search(self.pattern, message, re.DOTALL))


class Leniency(Exemption):
    """Calls for which the framework's documentation waives the check named `check`.

    It excuses no crash. Where `determinism` is waived, a repeated call is still held to the bound.
    """

    form = "leniency"

    def __init__(
        self, check: str, ops: Names, reason: str, when: Condition = always, **more: "Unpack[_Keywords]"
    ) -> None:
        super().__init__(ops, when, reason, **more)
        self.check = check


Form = TypeVar("Form", bound=Exemption)


class ExemptionIndex(Generic[Form]):
    """The exemptions of one form on one target by op, so that a case costs only their conditions."""

    def __init__(self, form: type[Form], exemptions: Iterable[Exemption], device: str, mode: str) -> None:
        own = [
            exemption
            for exemption in exemptions
            if isinstance(exemption, form) and exemption.scope.covers_target(device, mode)
        ]

        def admitting(op: str) -> list[Form]:
            return [exemption for exemption in own if exemption.scope.ops.admits(op)]

        named = {op for exemption in own for op in exemption.scope.ops.named}
        self._by_op = {op: admitting(op) for op in named}
        self._of_other_ops = admitting("")

    def of(self, op: str) -> Sequence[Form]:
        """In the order of their declaration. `scope.holds` is still to be asked."""
        return self._by_op.get(op, self._of_other_ops)
