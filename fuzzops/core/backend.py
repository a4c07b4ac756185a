"""What the config says about a vendor's device or build."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from fuzzops.core.limits import UNLIMITED, Limits
from fuzzops.core.target import Target
from fuzzops.core.user_files import UserFile


@dataclass(frozen=True)
class Deviation:
    """Failures that the vendor knows and stands by. An empty field matches everything."""

    reason: str
    ops: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    when: frozenset[str] = frozenset()
    """Features that the case must all have."""

    @property
    def label(self) -> str:
        return f"known deviation: {self.reason}"


@dataclass(frozen=True)
class Backend:
    target: Target | None = None
    """None for every target."""
    imports: tuple[UserFile, ...] = ()
    ops: tuple[str, ...] = ()
    """Globs of the ops that it supports; all if empty."""
    limits: Limits = UNLIMITED
    deviations: tuple[Deviation, ...] = ()

    def covers(self, target: Target) -> bool:
        """A backend that names no device number or environment stands for all of them."""
        if self.target is None:
            return True
        exact = self.target.device in (target.device, target.device_kind)
        return exact and self.target.by_name == target.by_name and self.target.env in ("", target.env)


def merged(backends: Iterable[Backend], target: Target) -> Backend:
    """All that is said about `target`. Imports, deviations and the profiles for every target add up.

    Otherwise the last word counts.
    """
    whole, everywhere = Backend(), tuple[str, ...]()
    for covering in (backend for backend in backends if backend.covers(target)):
        if covering.target is None:
            everywhere += covering.limits.accuracy
        accuracy = covering.limits.accuracy or whole.limits.accuracy
        limits = replace(
            whole.limits,
            dtypes=covering.limits.dtypes or whole.limits.dtypes,
            accuracy=tuple(dict.fromkeys(everywhere + accuracy)),
        )
        imports = tuple(dict.fromkeys(whole.imports + covering.imports))
        whole = Backend(
            None, imports, covering.ops or whole.ops, limits, whole.deviations + covering.deviations
        )
    return whole
