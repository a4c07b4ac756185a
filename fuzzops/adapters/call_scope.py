"""Which calls a statement is about. This is the one rule by which every exemption is matched."""

from collections.abc import Iterable
from dataclasses import dataclass

from fuzzops.adapters.calls import Condition, always, call_of, leading_dtype
from fuzzops.core.case import Case
from fuzzops.core.dtypes import ALL
from fuzzops.core.errors import unknown

Names = str | Iterable[str]
"""A list, or one string with spaces between them. Empty means all, and "!cpu" all but that one."""


@dataclass(frozen=True)
class NameFilter:
    included: frozenset[str]
    excluded: frozenset[str]

    @staticmethod
    def of(names: Names) -> "NameFilter":
        listed = names.split() if isinstance(names, str) else list(names)
        return NameFilter(
            frozenset(name for name in listed if not name.startswith("!")),
            frozenset(name[1:] for name in listed if name.startswith("!")),
        )

    @property
    def named(self) -> frozenset[str]:
        """Those that it mentions. It treats all others alike."""
        return self.included | self.excluded

    def admits(self, name: str) -> bool:
        return name not in self.excluded and (not self.included or name in self.included)


class CallScope:
    """The calls that meet all of its parts.

    `devices` are kinds, such as "cuda". `modes` include "eager". `dtypes` are held against the call's
    `leading_dtype`, and `when` is asked only about calls that meet the rest.
    """

    def __init__(
        self,
        ops: Names = "",
        when: Condition = always,
        *,
        devices: Names = "",
        modes: Names = "",
        dtypes: Names = "",
    ) -> None:
        self.ops, self.devices = NameFilter.of(ops), NameFilter.of(devices)
        self.modes, self.dtypes = NameFilter.of(modes), NameFilter.of(dtypes)
        if not callable(when):
            raise TypeError(f"`when` must be a function of the call, not {when!r}.")
        if strange := self.dtypes.named.difference(ALL):
            raise unknown("dtype", min(strange), ALL)
        if numbered := [device for device in self.devices.named if ":" in device]:
            raise ValueError(f"`devices` takes kinds, such as 'cuda', and no number as in {min(numbered)!r}.")
        self.holds: Condition = when
        """Whether a call of one of its ops, on one of its targets, has one of its dtypes and meets `when`."""
        if self.dtypes.named:
            self.holds = lambda call: self.dtypes.admits(leading_dtype(call)) and when(call)

    def covers_target(self, device: str, mode: str) -> bool:
        return self.devices.admits(device.partition(":")[0]) and self.modes.admits(mode)

    def covers(self, case: Case, device: str = "cpu", mode: str = "eager") -> bool:
        if not (self.ops.admits(case.op) and self.covers_target(device, mode)):
            return False
        return bool(self.holds(call_of(case, device)))
