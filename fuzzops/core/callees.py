"""What a case calls beneath its entry point."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Tracing = Literal["", "names", "calls"]
"""What is asked of a run. To record the calls with their arguments may change which are made."""


class InnerCall(NamedTuple):
    operator: str
    args: tuple[Any, ...]
    """The leading ones, as far as they are tensors, numbers or tuples of numbers."""
    is_in_backward: bool


@dataclass(frozen=True)
class Callees:
    """A probe's call, such as the `out=` form, counts as forward."""

    forward: frozenset[str] = frozenset()
    backward: frozenset[str] = frozenset()
    """Both are the framework's operators, by its own names. Empty if its adapter has no `tracer`."""
    forward_functions: frozenset[str] = frozenset()
    backward_functions: frozenset[str] = frozenset()
    """Both are the user's Python functions, the entry point included, as "norms.py:RMSNorm.forward"."""
    calls: tuple[InnerCall, ...] = ()
    """If these were asked for, in place of the names."""
