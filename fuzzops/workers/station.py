"""A target whose server is up."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fuzzops import catalogue
from fuzzops.adapters import registry
from fuzzops.adapters.adapter import Adapter
from fuzzops.backend import Backend
from fuzzops.kernels import narrowing
from fuzzops.kernels.binding import Binding, adapter_of
from fuzzops.limits import COMPOSED, UNLIMITED, Limits
from fuzzops.oracles.steps import Stepwise
from fuzzops.target import Target


@dataclass(frozen=True)
class Station:
    target: Target
    framework: str
    version: str
    folder: Path
    threaded: bool = True
    """Whether the framework has started threads, which a fork lacks."""
    backend: Backend = field(default_factory=Backend)
    kernel: Binding | None = None
    has_fuzzops: bool = True
    """Whether its interpreter is the driver's."""
    is_baseline: bool = False
    is_witness: bool = False
    """Whether it is there only to show what a plainer mode does."""

    @property
    def limits(self) -> Limits:
        return self.kernel.limits if self.kernel else self.backend.limits

    @property
    def transforms(self) -> bool:
        return self.target.mode != "eager"

    @property
    def is_slow(self) -> bool:
        return bool(self.adapter.mode and self.adapter.mode.slow)

    def _narrowed(self, adapter: Adapter) -> Adapter:
        if self.kernel:
            op = catalogue.ops()[self.kernel.op]
            return narrowing.narrowed(adapter_of(self.kernel, adapter), [op], self.limits, COMPOSED)
        if not self.backend.ops and self.limits == UNLIMITED:
            return adapter
        ops = [catalogue.ops()[name] for name in catalogue.matching(self.backend.ops)]
        return narrowing.narrowed(adapter, ops, self.limits)

    @cached_property
    def adapter(self) -> Adapter:
        return Stepwise.of(self._narrowed(registry.adapter(self.framework).in_mode(self.target.mode)))

    @property
    def witness(self) -> "Station | None":
        """The next plainer mode, on the same server."""
        if not (self.transforms and self.adapter.mode):
            return None
        return replace(self, target=replace(self.target, mode=self.adapter.mode.plainer), is_witness=True)

    def __reduce__(self) -> tuple[Any, ...]:
        # The adapter holds functions, and is made again on the other side.
        return Station, tuple(getattr(self, each.name) for each in fields(self))
