"""A call of an ATen operator as a file has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.workloads.api_call import Blank


def _widened(value: Any, other: Any) -> Any:
    """With the ranges of both, which are alike in all else."""
    if isinstance(value, Blank) and value.range and other.range:
        ends = (*value.range, *other.range)
        return replace(value, range=(min(ends), max(ends)))
    if isinstance(value, Blank):
        return value if value.range else other
    return tuple(map(_widened, value, other)) if isinstance(value, tuple) else value


def _outline(value: Any) -> Any:
    """It keeps apart 1, 1.0 and True, and takes one NaN for another."""
    if isinstance(value, tuple):
        return tuple(map(_outline, value))
    return value if isinstance(value, Blank) else repr(value)


@dataclass(frozen=True)
class AtenCall:
    operator: str
    """As in `aten.add.Tensor`."""
    args: tuple[Any, ...]
    """A list is a tuple here, and a dtype is its name."""
    keywords: Mapping[str, Any]
    count: int = 1
    modules: Sequence[str] = ()

    @property
    def key(self) -> Any:
        """What makes it distinct."""
        return self.operator, _outline(self.args), _outline(tuple(self.keywords.items()))

    def joined(self, other: "AtenCall") -> "AtenCall":
        """With another line of the same key."""
        keywords = {name: _widened(value, other.keywords[name]) for name, value in self.keywords.items()}
        modules = tuple(dict.fromkeys((*self.modules, *other.modules)))
        return AtenCall(
            self.operator, _widened(self.args, other.args), keywords, self.count + other.count, modules
        )
