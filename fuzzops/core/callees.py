"""What a case calls beneath its entry point."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Callees:
    """A probe's call, such as the `out=` form, counts as forward."""

    forward: frozenset[str] = frozenset()
    backward: frozenset[str] = frozenset()
    """Both are the framework's operators, by its own names. Empty if its adapter has no `tracer`."""
    forward_functions: frozenset[str] = frozenset()
    backward_functions: frozenset[str] = frozenset()
    """Both are the user's Python functions, the entry point included, as "norms.py:RMSNorm.forward"."""
